import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { deferred } from '../../../base/abort.ts';

/** Fixed where it can be, since some authorization servers match the redirect's port too. */
const PREFERRED_PORT = 27_391;
const HOST = '127.0.0.1';

export interface Callback {
  url: string;
  state: string;
  /** The query of the first request that brings the right `state`. */
  received: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the browser to come back from a login. */
export async function listenForCallback(): Promise<Callback> {
  const state = randomBytes(24).toString('base64url');
  const received = deferred<URLSearchParams>();
  const server = createServer((request, response) => {
    const [path, query] = (request.url ?? '').split(/\?(.*)/);
    const params = new URLSearchParams(query);
    const ours = path === '/callback' && params.get('state') === state;
    response.writeHead(ours ? 200 : 400, { 'content-type': 'text/plain', connection: 'close' });
    if (!ours) response.end('This is not the login that Compere is waiting for.');
    else response.end('You can close this tab and return to the terminal.', () => received.resolve(params));
  });
  const listen = (port: number) => once(server.listen(port, HOST), 'listening');
  await listen(PREFERRED_PORT).catch(() => listen(0));
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/callback`,
    state,
    received: received.promise,
    close: () => server.close().closeAllConnections(),
  };
}
