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

/** The root mean square of each run of `size` samples, in the samples' own scale. */
export function levels(samples: Int16Array | Float32Array, size: number): number[] {
  return Array.from({ length: Math.ceil(samples.length / size) }, (_, index) => {
    const run = samples.subarray(index * size, (index + 1) * size);
    let sum = 0;
    for (const sample of run) sum += sample * sample;
    return Math.sqrt(sum / run.length);
  });
}

export function largest(values: Iterable<number>): number {
  let most = 0;
  for (const value of values) most = Math.max(most, Math.abs(value));
  return most;
}

/** The resampling filter is a windowed sinc with this many lobes on each side, tabulated in fine steps. */
const LOBES = 16;
const STEPS = 512;
/** The share of the lower rate's range that is kept, leaving room for the filter's slope. */
const PASSBAND = 0.95;

export function resample(input: Float32Array, from: number, to: number): Float32Array {
  if (from === to) return input;
  const filter = new Float32Array(LOBES * STEPS + 1).map((_, step) => {
    const angle = (Math.PI * step) / STEPS;
    return step === 0 ? 1 : (Math.sin(angle) / angle) * (0.5 + 0.5 * Math.cos(angle / LOBES));
  });
  const scale = Math.min(1, to / from) * PASSBAND;
  return new Float32Array(Math.round((input.length * to) / from)).map((_, index) => {
    const centre = (index * from) / to;
    const last = Math.min(input.length - 1, centre + LOBES / scale);
    let sum = 0;
    for (let i = Math.max(0, Math.ceil(centre - LOBES / scale)); i <= last; i++) {
      sum += (input[i] ?? 0) * (filter[Math.round(Math.abs(i - centre) * scale * STEPS)] ?? 0);
    }
    return sum * scale;
  });
}
