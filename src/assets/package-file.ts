import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { CompereError, explain } from '../base/errors.ts';
import { makeOnce } from './cache.ts';
import { cachedHubFile, hubFile } from './download.ts';
import { cachePath, findPinned, type PinnedFile, sha256Of } from './pinned.ts';
import type { AssetContext, HubFile } from './types.ts';

/** A model that its makers ship inside a package. `path` is its place in the archive. */
export interface PackageFile extends PinnedFile {
  project: string;
  version: string;
}

export interface Archive {
  tool: 'pip' | 'npm';
  /** Downloads the package into `folder` and gives the file's bytes: none if it has no such file of that size. */
  read(file: PackageFile, folder: string, signal: AbortSignal): Promise<Uint8Array>;
}

/** The path of `file`, taken from its package if need be. Nothing is installed, and none of its code runs. */
export async function fromPackage(
  archive: Archive,
  file: PackageFile,
  context: AssetContext,
): Promise<string> {
  const found = await findPinned(file, file.project, context);
  if (found) return found;

  return makeOnce(cachePath(file, context), context, async (draft, signal) => {
    const task = context.task(`Downloading ${basename(file.path)} with ${archive.tool}`);
    const folder = `${draft}.package`;
    try {
      await mkdir(folder, { recursive: true });
      await writeFile(draft, await archive.read(file, folder, signal));
      if ((await sha256Of(draft, signal)) === file.sha256) return;
      const message = `${file.project} ${file.version} does not hold the pinned ${file.path}.`;
      throw new CompereError('failed', message, {
        remedy: `Check which package index ${archive.tool} is set to use.`,
      });
    } finally {
      task.end();
      await rm(folder, { recursive: true, force: true });
    }
  });
}

/** From the hub or, if that answers but does not give the pinned file, from the makers' own package. */
export async function fromHubOrPackage(
  onHub: HubFile,
  archive: Archive,
  file: PackageFile,
  context: AssetContext,
): Promise<string> {
  const cached = (await cachedHubFile(onHub, context)) ?? (await findPinned(file, file.project, context));
  if (cached) return cached;
  try {
    return await hubFile(onHub, context);
  } catch (refusal) {
    if (!(refusal instanceof CompereError) || refusal.code === 'unreachable') throw refusal;
    return fromPackage(archive, file, context).catch((cause) => {
      context.signal.throwIfAborted();
      throw new CompereError(refusal.code, refusal.message, { remedy: explain(cause), cause });
    });
  }
}

export function noSuchTool(tool: Archive['tool'], purpose: string, file: PackageFile): CompereError {
  return new CompereError('failed', `Could not ${purpose}, because ${tool} was not found.`, {
    remedy: `Install ${tool}, or put ${basename(file.path)} from that package in a folder named by COMPERE_MODELS.`,
  });
}
