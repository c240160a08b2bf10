import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Worker } from 'node:worker_threads';
import { atMost, type Flow } from '../../base/flow.ts';
import { hasMoreValuesThan, parseJson } from '../../base/json.ts';
import { packageFile } from '../../base/package.ts';
import type { Endpoint } from './endpoint.ts';
import { parseUpload, type Upload } from './upload.ts';

/** Parsing this much takes a few milliseconds. A larger upload gets a thread of its own. */
const USUAL_BYTES = 1e6;
/** Base64 takes four bytes for three, and may be wrapped in lines. */
const ENCODED = 1.4;
const MOST_VALUES = 50_000;

export class TooLarge extends Error {}

/** Undefined if it is not JSON. A file in it is decoded. */
export async function readBody(request: IncomingMessage, file: Endpoint['file']): Promise<unknown> {
  const chunks = limited(request, file?.megabytes);
  if (!file) return parseBounded((await text(chunks)) || '{}');
  const isSmall = Number(request.headers['content-length']) <= USUAL_BYTES;
  const upload = isSmall ? parseUpload(await text(chunks), file.key) : await inThread(chunks, file.key);
  return upload && { ...upload.fields, [file.key]: upload.file && Buffer.from(upload.file) };
}

/** Undefined if it is not JSON. */
export function parseBounded(json: string): unknown {
  const value = parseJson(json);
  if (!hasMoreValuesThan(MOST_VALUES, value)) return value;
  throw new TooLarge(`This may have ${MOST_VALUES} values. Send something smaller.`);
}

function limited(request: IncomingMessage, fileMegabytes: number | undefined): Flow<Uint8Array> {
  const most = fileMegabytes ? fileMegabytes * 1e6 * ENCODED : USUAL_BYTES;
  const tooLarge = () =>
    new TooLarge(`This may be ${fileMegabytes ?? USUAL_BYTES / 1e6} MB. Send something smaller.`);
  if (Number(request.headers['content-length']) > most) throw tooLarge();
  // The socket must stay open for the refusal.
  return atMost(most, request.iterator({ destroyOnReturn: false }), tooLarge);
}

async function inThread(chunks: Flow<Uint8Array>, key: string): Promise<Upload | undefined> {
  const worker = new Worker(packageFile('dist/server/api/upload-thread.js'), {
    stdin: true,
    workerData: key,
  });
  try {
    const [[upload]] = await Promise.all([
      once(worker, 'message'),
      worker.stdin && pipeline(chunks, worker.stdin),
    ]);
    return upload;
  } finally {
    void worker.terminate();
  }
}
