import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { branch } from '../base/abort.ts';
import { sleep, systemClock } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import { explainDisk, systemCode } from './disk.ts';
import type { AssetContext, Task } from './types.ts';

/** A lock whose owner has not touched it for this long was left by a process that died. */
const STALE_LOCK = 10_000;
const LOCK_POLL = 200;

/** The locks that this process is after or holds. Waiting for ourselves is nothing to tell the user. */
const wanted: string[] = [];

/**
 * Makes the file or folder `target` once, however many processes ask. `make` fills `draft`, which
 * may hold what an interrupted run left, and `target` appears only when it is whole.
 */
export async function makeOnce(
  target: string,
  context: AssetContext,
  make: (draft: string, signal: AbortSignal) => Promise<void>,
): Promise<string> {
  if (existsSync(target)) return target;
  const work = branch(context.signal);
  wanted.push(target);
  try {
    await mkdir(dirname(target), { recursive: true });
    const release = await takeLock(target, context, work);
    try {
      if (existsSync(target)) return target;
      await make(`${target}.part`, work.signal);
      work.signal.throwIfAborted();
      await rename(`${target}.part`, target);
      return target;
    } finally {
      // This fails only if the lock was lost, and that has aborted the work already.
      await release().catch(() => {});
    }
  } catch (error) {
    work.signal.throwIfAborted();
    throw explainDisk(error, context.cache);
  } finally {
    wanted.splice(wanted.indexOf(target), 1);
    work.abort();
  }
}

async function takeLock(target: string, context: AssetContext, work: AbortController) {
  const onCompromised = (cause: Error) => {
    const message = `Another process took over the download of ${basename(target)}.`;
    work.abort(new CompereError('failed', message, { remedy: 'Run the command again.', cause }));
  };
  let waiting: Task | undefined;
  try {
    for (;;) {
      try {
        return await lock(target, { realpath: false, stale: STALE_LOCK, onCompromised });
      } catch (error) {
        if (systemCode(error) !== 'ELOCKED') throw error;
      }
      const isOurs = wanted.indexOf(target) !== wanted.lastIndexOf(target);
      if (!isOurs) waiting ??= context.task(`Waiting for another download of ${basename(target)}`);
      await sleep(systemClock, LOCK_POLL, work.signal);
    }
  } finally {
    waiting?.end();
  }
}
