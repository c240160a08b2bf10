import { createReadStream } from 'node:fs';
import type { AssetContext } from '../assets/types.ts';
import { CompereError, messageOf, usageError } from '../base/errors.ts';

const DOWNLOAD_MINUTES = 10;

type Context = Pick<AssetContext, 'fetch' | 'signal'>;

export const isUrl = (source: string) => /^https?:\/\//i.test(source);

/** The bytes of a file, or of an http or https URL. Reading stops as soon as there are too many. */
export async function readSource(source: string, megabytes: number, context: Context): Promise<Buffer> {
  // A link's query and password may be secrets.
  const shown = isUrl(source) ? source.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//') : source;
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    const stream = isUrl(source)
      ? await download(source, context)
      : createReadStream(source, { signal: context.signal });
    for await (const chunk of stream) {
      if ((size += chunk.length) > megabytes * 1e6) break;
      chunks.push(chunk);
    }
  } catch (cause) {
    context.signal.throwIfAborted();
    const reason = messageOf((cause instanceof Error && cause.cause) || cause).replaceAll(source, shown);
    throw new CompereError(isUrl(source) ? 'unreachable' : 'usage', `Cannot read ${shown}: ${reason}.`, {
      remedy: 'Give the path of a file, or a link that downloads one without signing in.',
      cause,
    });
  }
  if (size > megabytes * 1e6) {
    throw usageError(`${shown} is larger than ${megabytes} MB.`, 'Make it smaller, and try again.');
  }
  return Buffer.concat(chunks);
}

async function download(url: string, { fetch, signal }: Context): Promise<AsyncIterable<Uint8Array>> {
  const response = await fetch(url, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_MINUTES * 60_000)]),
  });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  throw new Error(`HTTP ${response.status}`);
}
