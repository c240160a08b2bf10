import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { openFootage } from '../../src/video/build/footage.ts';
import type { Sighting } from '../../src/video/build/sightings.ts';
import { cheapest } from '../../src/video/build/statistics.ts';
import { crop } from '../../src/video/drawing/bitmap.ts';
import { clamp, distance, range } from '../../src/video/drawing/numbers.ts';
import { bytesOf, ffmpeg, fromBitmaps } from '../../src/video/ffmpeg.ts';

/** A still is a square of this many spans of the eyes, at this many pixels. */
const [SPANS, PIXELS] = [2.4, 512];

export interface Still {
  kind: 'real' | 'made';
  png: Buffer;
}

/**
 * Evenly spaced made sightings, and the real ones whose heads are posed like the made ones in between.
 * A presenter keeps to the calm part of its footage, and a judge must not be able to go by that.
 */
export function chooseStills(made: Sighting[], real: Sighting[], count: number) {
  const spaced = (offset: number) =>
    range(0, count).map((step) => made[Math.floor(((step + offset) * made.length) / count)]!);
  const posture = ({ pose }: Sighting) => pose.turn.flat();
  const unused = new Set(real);
  for (const like of spaced(0.75))
    unused.delete(cheapest(unused, (other) => distance(posture(other), posture(like)))!);
  return { made: spaced(0.25), real: real.filter((sighting) => !unused.has(sighting)) };
}

/** Close-ups of the face. Real and made ones are cut and scaled alike. */
export async function stillsOf(path: string, wanted: Sighting[], kind: Still['kind']) {
  const footage = await openFootage(readFileSync(path));
  const stills: Still[] = [];
  for await (const frame of footage.closeUps(
    wanted.map(({ index }) => index),
    { ...footage, left: 0, top: 0 },
    footage,
  )) {
    const { pose } = wanted[stills.length]!;
    const side = Math.round(SPANS * pose.scale);
    const start = (middle: number, room: number) => Math.round(clamp(middle - side / 2, 0, room - side));
    const [left, top] = [
      start(pose.origin[0]!, frame.width),
      start(pose.origin[1]! + 0.25 * pose.scale, frame.height),
    ];
    const face = crop(frame, { left, top, width: side, height: side });
    const png = [
      '-vf',
      `scale=${PIXELS}:${PIXELS}:flags=lanczos`,
      '-pix_fmt',
      'rgb24',
      '-c:v',
      'png',
      '-f',
      'image2pipe',
      'pipe:1',
    ];
    stills.push({ kind, png: await buffer(ffmpeg([...fromBitmaps(face, 1), ...png], [bytesOf(face)])) });
  }
  return stills;
}

/** Writes the stills, shuffled, to `stills/` for a judge, and the answers beside that. */
export function writeBlindSet(stills: Still[], folder: string): void {
  const hash = ({ png }: Still) => createHash('sha256').update(png).digest('hex');
  const shuffled = stills.toSorted((a, b) => hash(a).localeCompare(hash(b)));
  const name = (index: number) => `${index + 1}`.padStart(2, '0');
  mkdirSync(join(folder, 'stills'), { recursive: true });
  for (const [index, { png }] of shuffled.entries())
    writeFileSync(join(folder, `stills/${name(index)}.png`), png);
  writeFileSync(
    join(folder, 'answers.txt'),
    shuffled.map(({ kind }, index) => `${name(index)} ${kind}\n`).join(''),
  );
}

/** The share of a judge's lines, each such as `07 made`, that agree with the answers. */
export function shareRight(folder: string): number {
  const lines = (file: string) => readFileSync(join(folder, file), 'utf8').trim().split('\n');
  const verdicts = lines('verdicts.txt');
  return (
    lines('answers.txt').filter((answer) => verdicts.includes(answer)).length / lines('answers.txt').length
  );
}
