// What the trials on real footage share. docs/filmed-presenters.md says what the folder must hold.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { openFootage } from '../../src/video/build/footage.ts';
import { shrunk } from '../../src/video/build/plane.ts';
import type { Sighting } from '../../src/video/build/sightings.ts';
import { quantile } from '../../src/video/build/statistics.ts';
import { distance, mean, range, sum, weighted } from '../../src/video/drawing/numbers.ts';
import { Playhead } from '../../src/video/drawing/playhead.ts';
import { decode } from '../../src/video/ffmpeg.ts';
import { readPresenter } from '../../src/video/perform.ts';
import { base64, testApi } from '../api/support.ts';

export function footageFiles(pattern: RegExp, subfolder = ''): string[] {
  const root = process.env.COMPERE_FOOTAGE;
  if (!root) throw new Error('Set COMPERE_FOOTAGE to the folder that docs/filmed-presenters.md describes.');
  const names = readdirSync(join(root, subfolder)).filter((name) => pattern.test(name));
  return names.sort().map((name) => join(root, subfolder, name));
}

/** Seconds of processor that this process's finished children have used, with theirs. Linux only. */
function childrenCpu(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** Megabytes resident in all that this process has started. */
function childrenMemory(): number {
  const rows = String(execFileSync('ps', ['-eo', 'pid=,ppid=,rss=']))
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/ +/).map(Number));
  const below = (parent: number): number =>
    sum(rows.filter((row) => row[1] === parent).map(([id, , kilobytes]) => kilobytes! + below(id!)));
  return below(process.pid) / 1000;
}

/** Builds `sam` through the API of a server on which a conversation takes a turn each second. */
export async function buildWhileTalking(path: string) {
  const { ok, talk, host } = await testApi();
  const visitor = await talk({ tools: [] });
  const video = readFileSync(path);
  const { seconds } = await openFootage(video);
  const [started, cpuBefore] = [performance.now(), childrenCpu()];
  await ok('POST /v1/avatar/async_build_video', {
    name: 'Sam',
    video: base64(video),
    consent: 'Published for research.',
  });
  const turns: number[] = [];
  let megabytes = 0;
  let face: any;
  do {
    await sleep(1000);
    const asked = performance.now();
    await visitor.ask('Hello');
    turns.push(performance.now() - asked);
    megabytes = Math.max(megabytes, childrenMemory());
    face = await ok('GET /v1/avatar/sam');
  } while (face.status === 'BUILDING');
  expect(face.error).toBeUndefined();
  const cost = {
    'footage, s': seconds,
    'wall, s': (performance.now() - started) / 1000,
    'CPU, s': childrenCpu() - cpuBefore,
    'peak, MB': megabytes,
    'slowest turn, ms': Math.max(...turns),
  };
  return { cost, folder: join(host.home, 'avatars/sam') };
}

/** The root mean square of the acceleration from frame to frame: of the lips' outline, and of the colours around it. */
export function jitterOf(clips: Sighting[][]) {
  const jitter = (valuesOf: (sighting: Sighting) => number[]) => {
    const squares = clips.flatMap((sightings) =>
      range(2, sightings.length)
        .filter(
          (place) =>
            sightings[place]!.index === sightings[place - 2]!.index + 2 &&
            sightings[place]!.shot === sightings[place - 2]!.shot,
        )
        .flatMap((place) =>
          weighted(sightings.slice(place - 2, place + 1).map(valuesOf), [1, -2, 1]).map(
            (value) => value ** 2,
          ),
        ),
    );
    return Math.sqrt(mean(squares));
  };
  return {
    outline: jitter(({ shape }) => shape.slice(0, 40).flatMap((point) => point.slice(0, 2))),
    colours: jitter(({ colours }) => colours.flat()),
  };
}

/**
 * Changes of picture from frame to frame, in levels of brightness: where the listening loop starts again, within
 * it, and on every way between the loops.
 */
export async function stepsOf(folder: string) {
  const { film, clips } = await readPresenter(folder);
  const pictures: Float32Array[] = [];
  for await (const frame of decode('ivf', [clips])) pictures.push(shrunk(frame, 2).values);
  const step = (from: number, to: number) =>
    distance(pictures[from]!, pictures[to]!) / Math.sqrt(pictures[0]!.length);
  const playhead = new Playhead(film.clips);
  const stepsAlong = (frames: number[]) => frames.slice(1).map((frame, place) => step(frames[place]!, frame));

  const loop = [playhead.next(false).index];
  do loop.push(playhead.next(false).index);
  while (loop.at(-1) !== 0);
  const listening = stepsAlong(loop);
  // Spells of many lengths take every way between the loops.
  const walk = range(1, 24).flatMap((spell) =>
    range(0, 17 * spell).map(() => playhead.next(spell % 2 === 1)),
  );
  const steps = stepsAlong(walk.map(({ index }) => index));
  const largest = (isKey: boolean) =>
    Math.max(...steps.filter((_, place) => walk[place + 1]!.isKey === isKey));
  return {
    'listening loop, s': listening.length / film.rate,
    join: listening.at(-1)!,
    'median step': quantile(listening, 0.5),
    'p95 step': quantile(listening, 0.95),
    'largest between clips': largest(true),
    'largest within a clip': largest(false),
  };
}

export function report(title: string, figures: Record<string, number>): void {
  console.log(
    title,
    Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, +value.toPrecision(3)])),
  );
}
