import { levelOf } from '../base/samples.ts';

const FULL_SCALE = 32_768;

/** From 16 bits to the range -1 to 1. */
export function toFloats(samples: Int16Array): Float32Array {
  const floats = new Float32Array(samples);
  for (let i = 0; i < floats.length; i++) floats[i] = (floats[i] ?? 0) / FULL_SCALE;
  return floats;
}

/** From the range -1 to 1 to 16 bits. What lies outside is clipped. */
export function toIntegers(floats: Float32Array, gain = 1): Int16Array {
  return new Int16Array(floats.length).map((_, i) => {
    const sample = Math.round((floats[i] ?? 0) * gain * FULL_SCALE);
    return Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, sample));
  });
}

/** The level of each run of `size` samples. */
export function levels(samples: Int16Array | Float32Array, size: number): number[] {
  const found: number[] = [];
  for (let from = 0; from < samples.length; from += size) found.push(levelOf(samples, from, from + size));
  return found;
}

export function largest(values: Iterable<number>): number {
  let most = 0;
  for (const value of values) most = Math.max(most, Math.abs(value));
  return most;
}
