/** The filter is a windowed sinc with this many lobes on each side. */
const LOBES = 16;
/** It is tabulated for this many positions between two samples. */
const PHASES = 256;
/** The share of the lower rate's range that is kept, leaving room for the filter's slope. */
const PASSBAND = 0.95;

/** Gives `count` samples from `start` on, with silence where the sound has none. */
export type Excerpt = (start: number, count: number) => Float32Array;

/** The same sound at another rate. Only what is asked for is read, so a long sound is never held whole. */
export function resampled(input: Excerpt, from: number, to: number): Excerpt {
  if (from === to) return input;
  const scale = Math.min(1, to / from) * PASSBAND;
  const reach = Math.ceil(LOBES / scale);
  const taps = 2 * reach;
  const filters = new Float32Array((PHASES + 1) * taps).map((_, at) => {
    const distance = (at % taps) + 1 - reach - Math.floor(at / taps) / PHASES;
    return scale * windowedSinc(distance * scale);
  });

  return (start, count) => {
    const first = Math.floor((start * from) / to);
    const samples = input(first + 1 - reach, Math.ceil((count * from) / to) + taps + 1);
    const output = new Float32Array(count);
    for (let i = 0; i < count; i++) {
      const position = ((start + i) * from) / to - first;
      const at = Math.floor(position);
      output[i] = dot(samples, at, filters, Math.round((position - at) * PHASES) * taps, taps);
    }
    return output;
  };
}

/** A short sound that is held whole, at another rate. */
export function resampledWhole(sound: Float32Array, from: number, to: number): Float32Array {
  const excerpt: Excerpt = (start, count) =>
    Float32Array.from({ length: count }, (_, i) => sound[start + i] ?? 0);
  return resampled(excerpt, from, to)(0, Math.round((sound.length * to) / from));
}

function windowedSinc(lobes: number): number {
  if (Math.abs(lobes) >= LOBES) return 0;
  const angle = Math.PI * lobes;
  return angle === 0 ? 1 : (Math.sin(angle) / angle) * (0.5 + 0.5 * Math.cos(angle / LOBES));
}

function dot(a: Float32Array, inA: number, b: Float32Array, inB: number, length: number): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += (a[inA + i] ?? 0) * (b[inB + i] ?? 0);
  return sum;
}
