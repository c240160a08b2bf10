// Builds that go on after their request has been answered. Each has a record among the store's folders, so that
// any node can report on it or stop it. A folder never changes, so each report replaces the one before.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod/mini';
import type { AssetContext } from '../assets/types.ts';
import { branch } from '../base/abort.ts';
import { CompereError, explain } from '../base/errors.ts';
import { parseJson } from '../base/json.ts';
import type { Folders } from '../store/folders.ts';
import { buildVideoFace, checkOrder, type Order } from './build.ts';

const RECORD = 'build.json';
/** In milliseconds: between reports, until a silent build counts as dead, and until a failure is forgotten. */
const REPORT_EVERY = 1000;
const DEAD_AFTER = 30_000;
const FORGOTTEN_AFTER = 3_600_000;
/** Each wants a core and up to 2 GB. */
const MOST_AT_ONCE = 2;
const INTERRUPTED = 'The server stopped during the build. Send the video again.';

const Build = z.object({
  id: z.string(),
  name: z.string(),
  startedAt: z.number(),
  reportedAt: z.number(),
  progress: z.number(),
  error: z.optional(z.string()),
});
export type Build = z.infer<typeof Build>;

/** No face's id has two hyphens together. */
const folderName = (id: string, report: number) => `${id}--${`${report}`.padStart(6, '0')}`;
const idIn = (folder: string) => folder.replace(/--\d+$/, '');

let running = 0;

/** Gives the id that the face will have. */
export async function startBuild(folders: Folders, order: Order, assets: AssetContext): Promise<string> {
  const id = await checkOrder(folders, order);
  const taken = new CompereError('conflict', `"${id}" is being built already.`, {
    remedy: 'Wait for it, or delete it.',
  });
  const earlier = (await listBuilds(folders)).find((build) => build.id === id);
  if (earlier && !earlier.error) throw taken;
  if (earlier) await dropBuild(folders, id);
  if (running >= MOST_AT_ONCE) {
    const remedy = 'Send it again when one is done.';
    throw new CompereError('conflict', `${running} presenters are being built already.`, {
      remedy,
      retryable: true,
    });
  }

  running++;
  const build: Build = {
    id,
    name: order.name.trim(),
    startedAt: Date.now(),
    reportedAt: Date.now(),
    progress: 0,
  };
  const started = report(folders, build, 0);
  started
    .then((isOurs) => (isOurs ? run(folders, order, build, assets) : undefined))
    .catch(
      (error) => assets.signal.aborted || assets.warn(`The build of "${id}" was lost. ${explain(error)}`),
    )
    .finally(() => running--);
  if (!(await started)) throw taken;
  return id;
}

async function run(folders: Folders, order: Order, build: Build, assets: AssetContext): Promise<void> {
  const work = branch(assets.signal);
  const context = {
    ...assets,
    signal: work.signal,
    warn() {},
    onProgress: (share: number) => (build.progress = share),
  };
  let isOver = false;
  const finished = buildVideoFace(folders, order, context)
    .catch((error) => (build.error = work.signal.aborted ? INTERRUPTED : explain(error)))
    .finally(() => (isOver = true));
  try {
    for (let count = 1; ; count++) {
      await Promise.race([finished, delay(REPORT_EVERY)]);
      const isLast = isOver;
      await report(folders, build, count);
      // Someone who wants the build stopped has removed its record.
      const isWanted = await folders.remove('builds', folderName(build.id, count - 1));
      if (!isWanted || (isLast && !build.error)) await folders.remove('builds', folderName(build.id, count));
      if (!isWanted || isLast) return;
    }
  } finally {
    work.abort();
    await finished;
  }
}

function report(folders: Folders, build: Build, count: number): Promise<boolean> {
  const record = JSON.stringify({ ...build, reportedAt: Date.now() });
  return folders.add('builds', folderName(build.id, count), { [RECORD]: record });
}

/** The builds that are under way, and those that failed in the last hour. */
export async function listBuilds(folders: Folders): Promise<Build[]> {
  const latest = new Map((await folders.list('builds')).map((name) => [idIn(name), name]));
  const builds: Build[] = [];
  for (const [id, name] of latest) {
    const folder = await folders.locate('builds', name);
    const text = folder && (await readFile(join(folder, RECORD), 'utf8').catch(() => undefined));
    // It has just been replaced by a later report.
    if (text === undefined && !(await folders.list('builds')).includes(name)) return listBuilds(folders);
    const { data: build } = Build.safeParse(parseJson(text ?? ''));
    const age = Date.now() - (build?.reportedAt ?? 0);
    if (!build || age > FORGOTTEN_AFTER) await dropBuild(folders, id);
    else builds.push(age > DEAD_AFTER ? { error: INTERRUPTED, ...build } : build);
  }
  return builds;
}

/** Stops a build on whichever node has it, or forgets a failed one. False if there is neither. */
export async function dropBuild(folders: Folders, id: string): Promise<boolean> {
  const records = (await folders.list('builds')).filter((name) => idIn(name) === id);
  if (records.length === 0) return false;
  for (const name of records) await folders.remove('builds', name);
  // The build may have reported again meanwhile.
  await dropBuild(folders, id);
  return true;
}
