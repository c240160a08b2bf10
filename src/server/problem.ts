import { STATUS_CODES } from 'node:http';
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { CompereError } from '../base/errors.ts';
import { NoRoom } from '../sessions/admission.ts';

export function problem(c: Context, status: ContentfulStatusCode, detail: string): Response {
  const headers = { 'Content-Type': 'application/problem+json', 'Cache-Control': 'no-store' };
  return c.body(JSON.stringify({ title: STATUS_CODES[status], status, detail }), status, headers);
}

/** The answer that anyone may be given for an error, with nothing in it of the operator's. */
export function publicProblem(c: Context, error: unknown): Response {
  if (error instanceof NoRoom) {
    c.header('Retry-After', String(Math.ceil(error.retryIn / 1000)));
    return problem(c, 429, error.message);
  }
  if (error instanceof CompereError && error.retryable) {
    c.header('Retry-After', '1');
    return problem(c, 503, 'The server cannot do this just now. Please try again in a moment.');
  }
  return problem(c, 500, "The request failed. The server's log says why.");
}
