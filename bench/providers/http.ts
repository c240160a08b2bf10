import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Ms } from '../base/time.ts';

/** A request whose body has been read. Every delay counts from `at`, when its last byte came. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  body: Buffer;
  at: Ms;
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}
