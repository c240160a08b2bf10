import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { AssetContext, HubFile } from './types.ts';

/** A model file known by its content, wherever it comes from. */
export type PinnedFile = Pick<HubFile, 'path' | 'sha256' | 'bytes'>;

/** The hash is in the path and only checked files are moved there, so none is hashed twice. */
export function cachePath(file: PinnedFile, context: AssetContext): string {
  return join(context.cache, 'models', file.sha256.slice(0, 16), basename(file.path));
}

/** Looks in the user's folder, under `source` and then at its top, and then in the cache. */
export async function findPinned(
  file: PinnedFile,
  source: string,
  context: AssetContext,
): Promise<string | undefined> {
  const folder = context.modelsFolder;
  const offered = folder ? [join(folder, source, file.path), join(folder, basename(file.path))] : [];
  for (const path of offered.filter(existsSync)) {
    if (await isGenuine(path, file, context)) return path;
    context.warn(`${path} is not the file that Compere needs (SHA-256 ${file.sha256}), so it is not used.`);
  }
  const cached = cachePath(file, context);
  return (await sizeOf(cached)) === file.bytes ? cached : undefined;
}

/** Hashes a file of the user's once, and again only when it changes. */
async function isGenuine(path: string, file: PinnedFile, context: AssetContext): Promise<boolean> {
  const { size, ctimeMs } = await stat(path);
  if (size !== file.bytes) return false;
  const name = createHash('sha256').update([path, ctimeMs, file.sha256].join('\n')).digest('hex');
  const receipt = join(context.cache, 'checked', name);
  if (existsSync(receipt)) return true;
  if ((await sha256Of(path, context.signal)) !== file.sha256) return false;
  // With a read-only cache the file is simply hashed again next time.
  await mkdir(dirname(receipt), { recursive: true })
    .then(() => writeFile(receipt, ''))
    .catch(() => {});
  return true;
}

export async function sha256Of(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash, { signal });
  return hash.digest('hex');
}

/** Zero if there is no such file. */
export function sizeOf(path: string): Promise<number> {
  return stat(path).then(
    ({ size }) => size,
    () => 0,
  );
}
