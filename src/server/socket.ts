import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { CompereError, explain } from '../base/errors.ts';
import { hasMoreValuesThan, parseJson } from '../base/json.ts';
import type { ClientPlace } from '../conversation/connection.ts';
import { encodeSpeech, toSamples } from '../protocol/audio.ts';
import { Command } from '../protocol/commands.ts';
import { CLOSE, PROTOCOL } from '../protocol/events.ts';
import { type Receipt, Tracked } from '../protocol/receipts.ts';
import type { LiveSession } from '../sessions/live-session.ts';
import { refusal } from './guard.ts';
import { batchingReplay } from './replay-batches.ts';
import type { Site } from './site.ts';

const SOCKET_PATH =
  /^\/c\/([\w-]+)\/socket(?:\?after=(\d{1,9})(?:&played=(\d{1,9})-(\d{1,12}))?(&batched)?)?$/;
const LARGEST_MESSAGE = 256 * 1024;
const MOST_VALUES = 2000;
/** A connection may replay a whole log, so it counts as this many bytes sent. */
const CONNECTING = 100 * 1024;
/** A client this far behind is cut off. It can reconnect and resume. */
const LARGEST_SEND_QUEUE = 4 * 1024 * 1024;
const PING_INTERVAL = 20_000;
/** WebSocket's own code for "service restart", after which a client reconnects. */
const CODES = { ...CLOSE, moved: 1012 };

/** Carries conversations over WebSockets. */
export function sockets({ node, knownNames, rates }: Site) {
  const server = new WebSocketServer({
    noServer: true,
    maxPayload: LARGEST_MESSAGE,
    handleProtocols: () => PROTOCOL,
  });

  /** The session on this node, or the HTTP status to refuse with. */
  async function reach(request: IncomingMessage, token: string): Promise<LiveSession | number> {
    const session = await node.sessions.byToken(token);
    const isRefused = refusal(request.headers, knownNames, session?.sites ?? []);
    if (isRefused || !session) return rates.count(request, 'wrong') > 0 ? 429 : isRefused ? 403 : 404;
    if (!request.headers['sec-websocket-protocol']?.split(/\s*,\s*/).includes(PROTOCOL)) return 400;
    const live = await node.moves.join(session.id);
    if (!live) return 404;
    return live.takeFrame(CONNECTING) ? live : 429;
  }

  return {
    async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
      socket.on('error', () => {});
      const [, token = '', after = '0', reply, samples, batched] = SOCKET_PATH.exec(request.url ?? '') ?? [];
      const place = {
        after: +after,
        played: reply && samples ? { reply: +reply, samples: +samples } : undefined,
      };
      const live = await reach(request, token).catch((error) => {
        const isExpected = error instanceof CompereError && (error.retryable || error.code === 'refused');
        if (!isExpected) node.runtime.warn(explain(error));
        return 503;
      });
      if (typeof live !== 'number') {
        return server.handleUpgrade(request, socket, head, (opened) =>
          attach(opened, socket, live, place, batched !== undefined),
        );
      }
      const answer = `HTTP/1.1 ${live} ${STATUS_CODES[live]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`;
      socket.end(answer, () => socket.destroy());
    },
    close(): void {
      for (const client of server.clients) client.terminate();
    },
  };
}

function attach(
  socket: WebSocket,
  wire: Duplex,
  live: LiveSession,
  place: ClientPlace,
  isBatched: boolean,
): void {
  socket.on('error', () => {});
  // It ended or moved just now. The client's next try finds out which.
  if (live.conversation.isOver) return socket.close(CODES.moved);

  const send = (data: string | Uint8Array) => {
    // A burst of events leaves as one write.
    if (!wire.writableCorked) {
      wire.cork();
      setImmediate(() => wire.uncork());
    }
    if (socket.bufferedAmount > LARGEST_SEND_QUEUE) socket.terminate();
    else socket.send(data);
  };
  const connection = live.connect(
    {
      send: isBatched ? batchingReplay(send) : (event) => send(JSON.stringify(event)),
      sendSpeech: (frame) => send(encodeSpeech(frame)),
      // An empty write is called back once all before it has gone, or the socket has.
      drained: () => (wire.writableNeedDrain ? new Promise((resolve) => wire.write('', resolve)) : undefined),
      close(reason) {
        socket.close(CODES[reason], reason);
        // A server that is stopping destroys the socket next.
        wire.uncork();
      },
    },
    place,
  );

  const isTooFast = (data: Buffer) => {
    const isOver = !live.takeFrame(data.length);
    if (isOver) socket.terminate();
    return isOver;
  };
  socket.on('ping', isTooFast);
  socket.on('message', async (data: Buffer, isBinary) => {
    if (isTooFast(data) || socket.readyState !== socket.OPEN) return;
    if (isBinary) return connection.hear(toSamples(data));
    const message = parseJson(data.toString());
    const command = hasMoreValuesThan(MOST_VALUES, message) ? undefined : Command.safeParse(message).data;
    if (!command) return socket.close(CLOSE.violation, `Not a ${PROTOCOL} command`);
    const receipt = Tracked.safeParse(message).data?.receipt;
    if (receipt === undefined) connection.command(command);
    else if (await connection.deliver(command, receipt))
      send(JSON.stringify({ type: 'receipt', receipt } satisfies Receipt));
  });

  // Pings keep proxies from dropping a quiet socket, and find one that has died without a word.
  let answered = true;
  const pings = setInterval(() => {
    if (answered) socket.ping();
    else socket.terminate();
    answered = false;
  }, PING_INTERVAL);
  socket.on('pong', (data) => (answered = !isTooFast(data)));
  socket.on('close', () => {
    clearInterval(pings);
    connection.leave();
  });
}
