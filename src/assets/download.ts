import { existsSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { branch, onAbort } from '../base/abort.ts';
import { sleep, systemClock } from '../base/clock.ts';
import { CompereError, messageOf } from '../base/errors.ts';
import { makeOnce } from './cache.ts';
import { checkRoom } from './disk.ts';
import { cachePath, findPinned, sha256Of, sizeOf } from './pinned.ts';
import type { AssetContext, HubFile, Task } from './types.ts';

/** A connection that is silent for this long is given up. */
const STALL = 60_000;
/** The waits before each new try. A try that brings more of the file starts the list again. */
const RETRY_DELAYS = [250, 1000];

/** The path of `file` in the user's folder or the cache, if it is there. Uses no network. */
export function cachedHubFile(file: HubFile, context: AssetContext): Promise<string | undefined> {
  return findPinned(file, file.repo, context);
}

/** The path of `file`, downloaded if need be. An interrupted download goes on where it stopped. */
export async function hubFile(file: HubFile, context: AssetContext): Promise<string> {
  const found = await cachedHubFile(file, context);
  if (found) return found;
  const target = cachePath(file, context);
  // A cached file of another size was damaged after it was checked.
  if (existsSync(target) && (await sizeOf(target)) !== file.bytes) await rm(target, { force: true });

  return makeOnce(target, context, async (draft, signal) => {
    const scoped = { ...context, signal };
    const resumed = (await sizeOf(draft)) > 0;
    if (await downloadAndCheck(file, draft, scoped)) return;
    // The fault may lie in the part that an earlier run left.
    if (resumed && (await downloadAndCheck(file, draft, scoped))) return;
    throw new CompereError('failed', `${nameOf(file)} arrived with the wrong content and was discarded.`, {
      remedy: `Try again. If it recurs, something between here and ${context.hub.url} alters downloads.`,
    });
  });
}

async function downloadAndCheck(file: HubFile, draft: string, context: AssetContext): Promise<boolean> {
  // The bar appears with the first bytes, so that a refusal shows none.
  let task: Task | undefined;
  const report = (done: number) => {
    task ??= context.task(`Downloading ${basename(file.path)}`, file.bytes);
    task.update(done);
  };
  const stopListening = onAbort(context.signal, () => {
    if (task)
      context.warn(`${basename(file.path)} is incomplete. The next run goes on where this one stopped.`);
  });
  try {
    await download(file, draft, context, report);
    if ((await sha256Of(draft, context.signal)) === file.sha256) return true;
    await rm(draft);
    return false;
  } finally {
    stopListening();
    task?.end();
  }
}

async function download(file: HubFile, draft: string, context: AssetContext, report: Task['update']) {
  let most = await sizeOf(draft);
  let delays = [...RETRY_DELAYS];
  while (most < file.bytes) {
    try {
      return await transfer(file, draft, context, report);
    } catch (error) {
      context.signal.throwIfAborted();
      const size = await sizeOf(draft);
      if (size > most) [most, delays] = [size, [...RETRY_DELAYS]];
      const delay = delays.shift();
      if (!(error instanceof CompereError && error.retryable) || delay === undefined) throw error;
      await sleep(systemClock, delay, context.signal);
    }
  }
}

/** One request, for the part of the file that `draft` lacks. */
async function transfer(file: HubFile, draft: string, context: AssetContext, report: Task['update']) {
  const request = branch(context.signal);
  const fromNetwork = <T>(step: Promise<T>): Promise<T> => {
    const cancel = systemClock.after(STALL, () => request.abort(new Error('no data came for a minute')));
    return step.finally(cancel).catch((cause) => Promise.reject(unreachable(file, context, cause)));
  };
  try {
    const have = await sizeOf(draft);
    const response = await fromNetwork(ask(file, have, context, request.signal));
    if (!response.ok || !response.body) throw statusError(file, context, response.status);

    let done = response.status === 206 ? have : 0;
    await checkRoom(nameOf(file), file.bytes - have, context.cache);
    const reader = response.body.getReader();
    const output = await open(draft, done > 0 ? 'a' : 'w');
    try {
      // Reading stops past the pinned size, so that a wrong server cannot fill the disk.
      while (done <= file.bytes) {
        const { value } = await fromNetwork(reader.read());
        if (!value) break;
        await output.appendFile(value);
        done += value.length;
        report(Math.min(done, file.bytes));
      }
    } finally {
      await output.close();
    }
  } finally {
    request.abort();
  }
}

/** Fetch drops `authorization` when a redirect leaves the origin, so only the hub sees the token. */
function ask(file: HubFile, from: number, { hub, fetch }: AssetContext, signal: AbortSignal) {
  const headers = new Headers({ 'accept-encoding': 'identity' });
  if (hub.token) headers.set('authorization', `Bearer ${hub.token}`);
  if (from > 0) headers.set('range', `bytes=${from}-`);
  return fetch(`${hub.url}/${file.repo}/resolve/${file.revision}/${file.path}`, { headers, signal });
}

function statusError(file: HubFile, context: AssetContext, status: number): CompereError {
  if (![401, 403, 404].includes(status)) return unreachable(file, context, `HTTP ${status}`);
  return new CompereError('refused', `${context.hub.url} refused ${nameOf(file)} (HTTP ${status}).`, {
    remedy: 'Check HF_TOKEN and HF_ENDPOINT, or put the file in a folder named by COMPERE_MODELS.',
  });
}

function unreachable(file: HubFile, context: AssetContext, cause: unknown): CompereError {
  const reason = messageOf((cause instanceof Error && cause.cause) || cause) || messageOf(cause);
  const message = `Could not download ${nameOf(file)} from ${context.hub.url}: ${reason}.`;
  return new CompereError('unreachable', message, {
    remedy: 'Check the network and try again, or put the file in a folder named by COMPERE_MODELS.',
    retryable: true,
    cause,
  });
}

function nameOf(file: HubFile): string {
  return `${file.repo}/${file.path}`;
}
