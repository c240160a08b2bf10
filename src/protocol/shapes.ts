import type { SpeechFrame, Viseme } from './audio.ts';

/** One mouth shape and when it is held, in seconds. */
export interface Shape {
  viseme: Viseme;
  start: number;
  end: number;
  /** From 0 for a murmur to 1 for a stressed vowel. */
  loudness: number;
}

export type CuedSound = Pick<SpeechFrame, 'samples' | 'sampleRate' | 'visemes'>;

const MURMUR_DB = -36;
const STRESSED_DB = -14;

/** A frame's shapes, timed from its start. Until its first cue, the shape `before` it carries on. */
export function shapesOf({ visemes, samples, sampleRate }: CuedSound, before: Viseme): Shape[] {
  const cues = [{ viseme: before, at: 0 }, ...visemes];
  return cues.flatMap(({ viseme, at }, index) => {
    const end = Math.min(cues[index + 1]?.at ?? samples.length, samples.length);
    if (end <= at) return [];
    const loudness = loudnessOf(samples.subarray(at, end));
    return { viseme, start: at / sampleRate, end: end / sampleRate, loudness };
  });
}

function loudnessOf(samples: Int16Array): number {
  const power = samples.reduce((sum, sample) => sum + (sample / 32768) ** 2, 0) / samples.length;
  return Math.max(0, Math.min(1, (10 * Math.log10(power) - MURMUR_DB) / (STRESSED_DB - MURMUR_DB)));
}
