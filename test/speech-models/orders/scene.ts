import { createHash } from 'node:crypto';
import { largest, levels } from '../../../src/speech/samples.ts';

/** The benchmark compares speech and noise by their loudest frames of this size. */
const FRAME = 2048;
/** Background before the recording begins. */
export const LEAD = 16_000;

/** What a microphone picks up: a recording, in a background that goes on before and after it. */
export type Scene = (at: number) => number;

export function inQuiet(speech: Int16Array): Scene {
  return (at) => speech[at - LEAD] ?? 0;
}

/** Mixes as the benchmark's `src/mix.py` does. `seed` chooses the stretch of noise. */
export function inNoise(speech: Int16Array, noise: Int16Array, decibels: number, seed: string): Scene {
  const start = createHash('sha256').update(seed).digest().readUInt32BE() % (noise.length - speech.length);
  const loudest = (sound: Int16Array) =>
    largest(levels(sound.subarray(0, sound.length - (sound.length % FRAME)), FRAME));
  const scale =
    loudest(speech) / loudest(noise.subarray(start, start + speech.length)) / 10 ** (decibels / 20);
  const mixed = (at: number) => (speech[at] ?? 0) + scale * noise.at((start + at) % noise.length)!;
  const gain = 2 ** 14 / largest(Array.from(speech, (_, at) => mixed(at)));
  return (at) => Math.max(-32_768, Math.min(32_767, Math.round(gain * mixed(at - LEAD))));
}
