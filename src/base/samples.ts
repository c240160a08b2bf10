export function joinSamples(pieces: readonly Int16Array[]): Int16Array<ArrayBuffer> {
  const whole = new Int16Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

/** The root mean square, in the samples' own scale. */
export function levelOf(samples: Int16Array | Float32Array, from = 0, to = samples.length): number {
  const end = Math.min(to, samples.length);
  let sum = 0;
  for (let i = from; i < end; i++) sum += (samples[i] ?? 0) ** 2;
  return Math.sqrt(sum / (end - from));
}
