import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { ReadableStream as WebStream } from 'node:stream/web';
import type { Context } from 'hono';
import type { Clock, Ms } from '../base/clock.ts';
import type { Flow } from '../base/flow.ts';
import { repeat } from '../base/repeat.ts';
import { problem } from './problem.ts';
import type { Env } from './site.ts';

/** A browser itself opens six connections, but behind an HTTP/2 proxy it asks for every picture at once. */
const AT_ONCE = 8;
const MOST_WAITING = 256;
const STALLED: Ms = 30_000;
/** Progress shows only when a whole write has gone, so writes are small. */
const WRITE_BYTES = 2 ** 16;

/** A body that is made only as fast as the client reads it. On Node 20, `Readable.toWeb` reads far ahead. */
export function streamOf(pieces: Flow<Uint8Array>): ReadableStream {
  async function* writes() {
    for await (const piece of pieces) {
      for (let at = 0; at < piece.length; at += WRITE_BYTES) yield piece.subarray(at, at + WRITE_BYTES);
    }
  }
  return WebStream.from(writes()) as ReadableStream;
}

/** Bounds the memory that one session can hold with answers that it does not read. */
export class Downloads {
  /** For each session, the way to start each of its downloads. The first few are under way. */
  readonly #queues = new Map<string, Set<() => void>>();

  /** The turn lasts until the answer has been sent, or the client has gone. */
  async inTurn(c: Context<Env>, session: string, answer: () => Promise<Response>): Promise<Response> {
    const { incoming, outgoing } = c.env;
    const { socket } = incoming;
    const queue = this.#queues.get(session) ?? new Set();
    if (socket.destroyed || queue.size >= AT_ONCE + MOST_WAITING) {
      c.header('Retry-After', '5');
      return problem(c, 429, 'Too many downloads are under way. Please try again in a moment.');
    }
    const advance = () => {
      for (const start of [...queue].slice(0, AT_ONCE)) start();
      if (queue.size === 0) this.#queues.delete(session);
    };
    await new Promise<void>((start) => {
      const leave = () => {
        socket.off('close', leave);
        outgoing.off('close', leave);
        if (queue.delete(start)) advance();
        start();
      };
      // An answer that waits behind another on its connection is not told when that closes.
      socket.setMaxListeners(0).on('close', leave);
      outgoing.on('close', leave);
      this.#queues.set(session, queue.add(start));
      advance();
    });
    return socket.destroyed ? c.body(null, 400) : answer();
  }
}

/** Closes each connection whose client has stopped reading, whatever it asked for. */
export function dropStalledClients(http: Server, clock: Clock, signal: AbortSignal): void {
  /** How much had gone at the last look, if more was waiting then. */
  const progress = new Map<Socket, number | undefined>();
  http.on('connection', (socket) => {
    progress.set(socket, undefined);
    socket.once('close', () => progress.delete(socket));
  });
  // A WebSocket has its pings for this.
  http.on('upgrade', ({ socket }) => progress.delete(socket));
  void repeat({ clock, warn() {} }, STALLED, signal, async () => {
    for (const [socket, before] of progress) {
      const sent = socket.writableLength > 0 ? socket.bytesWritten - socket.writableLength : undefined;
      if (sent !== undefined && sent === before) socket.resetAndDestroy();
      else progress.set(socket, sent);
    }
  });
}
