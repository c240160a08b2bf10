import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { AssetContext } from '../assets/types.ts';
import { CompereError, messageOf, usageError } from '../base/errors.ts';
import { atMost } from '../base/flow.ts';

const DOWNLOAD_MINUTES = 10;

type Context = Pick<AssetContext, 'fetch' | 'signal'>;

export const isUrl = (source: string) => /^https?:\/\//i.test(source);

/** The operator's path or URL, or the bytes of an upload. */
export type Source = string | Buffer;

export async function readSource(source: Source, megabytes: number, context: Context): Promise<Buffer> {
  if (typeof source === 'string') return readAt(source, megabytes, context);
  if (source.length > megabytes * 1e6) throw tooLarge('The file', megabytes);
  return source;
}

/** Reading stops as soon as there are too many bytes. */
async function readAt(source: string, megabytes: number, context: Context): Promise<Buffer> {
  // A link's query and password may be secrets.
  const shown = isUrl(source) ? source.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//') : source;
  const refusal = tooLarge(shown, megabytes);
  try {
    const stream = isUrl(source)
      ? await download(source, context)
      : createReadStream(source, { signal: context.signal });
    return await buffer(atMost(megabytes * 1e6, stream, () => refusal));
  } catch (cause) {
    context.signal.throwIfAborted();
    if (cause === refusal) throw cause;
    const reason = messageOf((cause instanceof Error && cause.cause) || cause).replaceAll(source, shown);
    throw new CompereError(isUrl(source) ? 'unreachable' : 'usage', `Cannot read ${shown}: ${reason}.`, {
      remedy: 'Give the path of a file, or a link that downloads one without signing in.',
      cause,
    });
  }
}

function tooLarge(name: string, megabytes: number): Error {
  return usageError(`${name} is larger than ${megabytes} MB.`, 'Make it smaller, and try again.');
}

async function download(url: string, { fetch, signal }: Context): Promise<AsyncIterable<Uint8Array>> {
  const response = await fetch(url, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_MINUTES * 60_000)]),
  });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  throw new Error(`HTTP ${response.status}`);
}
