import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';

/** The other half of `startScript`: listens on loopback and says where. */
export async function serve(onSocket: (socket: WebSocket, url: URL) => void, onRequest?: RequestListener) {
  // tsx turns these on, and they would make every stack trace dearer than it is in production.
  process.setSourceMapsEnabled(false);
  const server = createServer({ keepAliveTimeout: 120_000 }, onRequest);
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    socket.on('error', () => {});
    onSocket(socket, new URL(request.url ?? '', 'http://localhost'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  console.log(JSON.stringify({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }));
}
