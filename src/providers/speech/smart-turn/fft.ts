/** Complex numbers, each as its real part and then its imaginary part. */
type Complex = Float64Array;

/**
 * A Stockham fast Fourier transform whose length is the product of `radices`. It overwrites its
 * input, and its result is good until the next call.
 */
export function fourierTransform(radices: number[]): (input: Complex) => Complex {
  const size = radices.reduce((product, radix) => product * radix);
  const roots = Float64Array.from({ length: 2 * size }, (_, i) => {
    const angle = (-2 * Math.PI * (i >> 1)) / size;
    return i % 2 === 0 ? Math.cos(angle) : Math.sin(angle);
  });
  const spare = new Float64Array(2 * size);

  return (input) => {
    let [from, to]: [Complex, Complex] = [input, spare];
    let length = 1;
    for (const radix of radices) {
      merge(from, to, roots, length, radix);
      [from, to] = [to, from];
      length *= radix;
    }
    return from;
  };
}

/** Joins interleaved transforms of `length` points, `radix` at a time, into longer ones. */
function merge(from: Complex, to: Complex, roots: Complex, length: number, radix: number): void {
  const end = roots.length;
  const stride = end / (length * radix);
  for (let bin = 0; bin < length * radix; bin++) {
    const source = (bin % length) * radix * stride;
    const target = bin * stride;
    for (let offset = 0; offset < stride; offset += 2) {
      let real = from[source + offset] ?? 0;
      let imaginary = from[source + offset + 1] ?? 0;
      for (let part = 1, root = target; part < radix; part++, root += target) {
        if (root >= end) root -= end;
        const at = source + part * stride + offset;
        const a = from[at] ?? 0;
        const b = from[at + 1] ?? 0;
        const c = roots[root] ?? 0;
        const d = roots[root + 1] ?? 0;
        real += a * c - b * d;
        imaginary += a * d + b * c;
      }
      to[target + offset] = real;
      to[target + offset + 1] = imaginary;
    }
  }
}
