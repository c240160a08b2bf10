import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Clock } from '../../../base/clock.ts';
import type { Voice } from '../../../speech/voice.ts';
import type { Machine } from './machine.ts';

// A voice's pace is the time that it takes to make a second of speech, in seconds.

/** A first phrase of two seconds then waits 0.6 s, and there is room left for the other models. */
export const SLOWEST_PACE = 0.3;
/** Other models load at the same time, so a near miss is timed again. */
const NEAR_MISS = 3 * SLOWEST_PACE;
const MOST_TIMINGS = 3;
const SAMPLE = 'Good morning, and welcome. How can I help?';

const Paces = z.record(z.string(), z.number());

export async function measurePace(voice: Voice, clock: Clock, signal: AbortSignal): Promise<number> {
  let best = Infinity;
  for (let timing = 0; timing < MOST_TIMINGS; timing++) {
    const start = clock.now();
    let seconds = 0;
    for await (const { samples, sampleRate } of voice.speak(SAMPLE, signal))
      seconds += samples.length / sampleRate;
    best = Math.min(best, (clock.now() - start) / 1000 / seconds);
    if (best <= SLOWEST_PACE || best > NEAR_MISS) break;
  }
  return best;
}

export function paceFile(cache: string): string {
  return join(cache, 'kokoro-pace.json');
}

export async function knownPace(cache: string, machine: Machine): Promise<number | undefined> {
  return (await readPaces(cache))[nameOf(machine)];
}

/** A cache that cannot be written only means that the voice is timed at each start. */
export async function rememberPace(cache: string, machine: Machine, pace: number): Promise<void> {
  const paces = { ...(await readPaces(cache)), [nameOf(machine)]: pace };
  await writeFile(paceFile(cache), JSON.stringify(paces)).catch(() => {});
}

/** A cache may be copied to another machine, or shared by containers of several sizes. */
function nameOf({ processor, cores }: Machine): string {
  return `${cores} cores of ${processor}`;
}

function readPaces(cache: string): Promise<Record<string, number>> {
  return readFile(paceFile(cache), 'utf8')
    .then((text) => Paces.parse(JSON.parse(text)))
    .catch(() => ({}));
}
