import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CompereError, messageOf } from '../base/errors.ts';

const MAKE_ROOM = 'Free some space, or set COMPERE_CACHE to a folder on another disk.';

export function systemCode(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG', 'SQLITE_FULL'].some((code) => code === systemCode(error));
}

export function isForbidden(error: unknown): boolean {
  return ['EACCES', 'EPERM', 'EROFS', 'ENOTDIR'].some((code) => code === systemCode(error));
}

/** On the disk that holds `path`, or would. Some network disks give no size, and so have no limit here. */
export async function freeBytes(path: string): Promise<number> {
  if (!existsSync(path) && dirname(path) !== path) return freeBytes(dirname(path));
  const { bavail, blocks, bsize } = await statfs(path);
  return blocks > 0 ? bavail * bsize : Number.POSITIVE_INFINITY;
}

/** Filling the disk to find out would stop the database too, and every other program. */
export async function checkRoom(name: string, bytes: number, cache: string): Promise<void> {
  const free = await freeBytes(cache);
  if (free >= bytes) return;
  const sizes = `${Math.ceil(bytes / 1e6)} MB, and ${Math.floor(free / 1e6)} MB is free`;
  throw new CompereError('failed', `${name} needs ${sizes} in ${cache}.`, { remedy: MAKE_ROOM });
}

export function fullDisk(cache: string, cause: unknown): CompereError {
  return new CompereError('failed', `The disk that holds ${cache} is full.`, { remedy: MAKE_ROOM, cause });
}

/** Gives a failure to write to the cache its remedy, and leaves any other as it is. */
export function explainDisk(error: unknown, cache: string): unknown {
  if (isDiskFull(error)) return fullDisk(cache, error);
  if (!isForbidden(error)) return error;
  return new CompereError('failed', `Cannot write to the cache ${cache}: ${messageOf(error)}.`, {
    remedy: 'Set COMPERE_CACHE to a folder that you may write to.',
    cause: error,
  });
}
