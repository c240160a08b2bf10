import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { parseJson } from '../base/json.ts';
import { encodeSpeech, toSamples } from '../protocol/audio.ts';
import { Command } from '../protocol/commands.ts';
import { CLOSE, PROTOCOL } from '../protocol/events.ts';
import { type Receipt, Tracked } from '../protocol/receipts.ts';
import { refusal } from './guard.ts';
import type { Session, Sessions } from './sessions.ts';

const LARGEST_MESSAGE = 256 * 1024;
/** A client this far behind is cut off. It can reconnect and resume. */
const LARGEST_SEND_QUEUE = 16 * 1024 * 1024;
const PING_INTERVAL = 20_000;
/** More than a client keeps waiting. */
const RECEIPTS_KEPT = 64;

const receipts = new WeakMap<Session, string[]>();

/** Carries conversations over WebSockets. */
export function sockets(sessions: Sessions, knownNames: readonly string[]) {
  const server = new WebSocketServer({
    noServer: true,
    maxPayload: LARGEST_MESSAGE,
    handleProtocols: () => PROTOCOL,
  });
  return {
    upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
      const turnAway = (status: number) => {
        socket.on('error', () => {});
        socket.end(
          `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`,
        );
      };
      const [, token = '', after = '0'] =
        /^\/c\/([\w-]+)\/socket(?:\?after=(\d+))?$/.exec(request.url ?? '') ?? [];
      const session = sessions.get(token);
      const protocols = request.headers['sec-websocket-protocol']?.split(/\s*,\s*/);
      if (refusal(request.headers, knownNames, session?.sites ?? [])) turnAway(403);
      else if (!session) turnAway(404);
      else if (!protocols?.includes(PROTOCOL)) turnAway(400);
      else
        server.handleUpgrade(request, socket, head, (opened) =>
          attach(opened, socket, session, Number(after)),
        );
    },
    close(): void {
      for (const client of server.clients) client.terminate();
    },
  };
}

function attach(socket: WebSocket, wire: Duplex, session: Session, after: number): void {
  const depart = session.presence.arrive();
  const send = (data: string | Uint8Array) => {
    // A burst of events leaves as one write.
    if (!wire.writableCorked) {
      wire.cork();
      process.nextTick(() => wire.uncork());
    }
    if (socket.bufferedAmount > LARGEST_SEND_QUEUE) socket.terminate();
    else socket.send(data);
  };
  const connection = session.conversation.connect(
    {
      send: (event) => send(JSON.stringify(event)),
      sendSpeech: (frame) => send(encodeSpeech(frame)),
      close: (reason) => socket.close(CLOSE[reason], reason),
    },
    after,
  );

  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) return connection.hear(toSamples(data));
    const message = parseJson(data.toString());
    const command = Command.safeParse(message).data;
    if (!command) return socket.close(CLOSE.violation, `Not a ${PROTOCOL} command`);
    // A socket that has been replaced is not obeyed, so it must not use up a receipt.
    if (socket.readyState !== socket.OPEN) return;
    const receipt = Tracked.safeParse(message).data?.receipt;
    if (receipt === undefined) return connection.command(command);
    send(JSON.stringify({ type: 'receipt', receipt } satisfies Receipt));
    if (isFirstUse(session, receipt)) connection.command(command);
  });

  // Pings keep proxies from dropping a quiet socket, and find one that has died without a word.
  let answered = true;
  const pings = setInterval(() => {
    if (answered) socket.ping();
    else socket.terminate();
    answered = false;
  }, PING_INTERVAL);
  socket.on('pong', () => (answered = true));
  socket.on('error', () => {});
  socket.on('close', () => {
    clearInterval(pings);
    connection.leave();
    depart();
  });
}

function isFirstUse(session: Session, receipt: string): boolean {
  const used = receipts.get(session) ?? [];
  if (used.includes(receipt)) return false;
  receipts.set(session, [...used, receipt].slice(-RECEIPTS_KEPT));
  return true;
}
