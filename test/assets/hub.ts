import { createHash, randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export const CONTENT = randomBytes(200_000);
const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
export const FILE = {
  repo: 'maker/model',
  revision: 'abc123',
  path: 'onnx/model.onnx',
  sha256: sha256(CONTENT),
  bytes: CONTENT.length,
};

export type Handler = (request: IncomingMessage, response: ServerResponse, count: number) => void;

/** Serves `CONTENT`, and honours a range. */
export const serveFile: Handler = (request, response) => {
  const from = Number(/\d+/.exec(request.headers.range ?? '') ?? 0);
  response.writeHead(from ? 206 : 200, { 'content-length': CONTENT.length - from });
  response.end(CONTENT.subarray(from));
};

/** A server on loopback for the length of one test. */
export async function listen(handler: Handler) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => handler(request, response, requests.push(request)));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
