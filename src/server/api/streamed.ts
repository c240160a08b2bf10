import { setImmediate as breathe } from 'node:timers/promises';
import type { Context } from 'hono';
import type { Flow } from '../../base/flow.ts';
import { streamOf } from '../downloads.ts';

/** A multiple of three, so that pieces of base64 can be joined. */
const AT_ONCE = 48 * 1024;

type Pieces = Flow<string> | string[];

/** Text that is too long to be made in one go while live conversations wait. */
export function streamed(c: Context, pieces: Pieces, headers: Record<string, string>): Response {
  return c.body(streamOf(inBatches(pieces)), 200, headers);
}

export function streamedJson(c: Context, pieces: Pieces, headers = {}): Response {
  return streamed(c, pieces, { 'Content-Type': 'application/json', ...headers });
}

/** The JSON of `fields`, which must have some, with a file in base64 under one more key. */
export function* withFile(fields: object, key: string, file: Uint8Array, prefix = ''): Generator<string> {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  yield `${JSON.stringify(fields).slice(0, -1)},"${key}":"${prefix}`;
  for (let at = 0; at < bytes.length; at += AT_ONCE) yield bytes.toString('base64', at, at + AT_ONCE);
  yield '"}';
}

async function* inBatches(pieces: Pieces): Flow<Uint8Array> {
  let batch = '';
  for await (const piece of pieces) {
    batch += piece;
    if (batch.length < AT_ONCE) continue;
    yield Buffer.from(batch);
    batch = '';
    await breathe();
  }
  yield Buffer.from(batch);
}
