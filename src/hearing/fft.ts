/** Complex numbers, each as its real part and then its imaginary part. */
type Complex = Float64Array;

/** The transform of a few points of `from`, which begin at `at` and lie `gap` apart. */
type Butterfly = (from: Complex, at: number, gap: number, result: Complex) => void;

const FIFTH = (2 * Math.PI) / 5;
const [COS1, COS2, SIN1, SIN2] = [Math.cos(FIFTH), Math.cos(2 * FIFTH), Math.sin(FIFTH), Math.sin(2 * FIFTH)];

/**
 * A Stockham fast Fourier transform whose length is the product of `radices`. It overwrites its
 * input, and its result is good until the next call.
 */
export function fourierTransform(radices: (4 | 5)[]): (input: Complex) => Complex {
  const size = radices.reduce((product, radix) => product * radix, 1);
  const roots = Float64Array.from({ length: 2 * size }, (_, i) => {
    const angle = (-2 * Math.PI * (i >> 1)) / size;
    return i % 2 === 0 ? Math.cos(angle) : Math.sin(angle);
  });
  const spare = new Float64Array(2 * size);
  const points = new Float64Array(2 * 5);

  /** Splits each of the transforms that are interleaved in runs of `run` numbers into `radix` shorter ones. */
  function split(from: Complex, to: Complex, run: number, radix: number): void {
    const gap = roots.length / radix;
    for (let start = 0; start < gap; start += run) {
      for (let offset = 0; offset < run; offset += 2) {
        if (radix === 4) ofFour(from, start + offset, gap, points);
        else ofFive(from, start + offset, gap, points);
        for (let part = 0, at = radix * start + offset; part < radix; part++, at += run) {
          const real = points[2 * part] ?? 0;
          const imaginary = points[2 * part + 1] ?? 0;
          const cos = roots[part * start] ?? 0;
          const sin = roots[part * start + 1] ?? 0;
          to[at] = real * cos - imaginary * sin;
          to[at + 1] = real * sin + imaginary * cos;
        }
      }
    }
  }

  return (input) => {
    let [from, to]: [Complex, Complex] = [input, spare];
    let run = 2;
    for (const radix of radices) {
      split(from, to, run, radix);
      [from, to] = [to, from];
      run *= radix;
    }
    return from;
  };
}

// Each butterfly takes the real parts and then the imaginary. A quarter turn takes one into the other.

const ofFour: Butterfly = (from, at, gap, result) => {
  for (let own = 0, other = 1, sign = 1; own < 2; own++, other--, sign = -1) {
    const first = from[at + own] ?? 0;
    const third = from[at + 2 * gap + own] ?? 0;
    const odd = (from[at + gap + own] ?? 0) + (from[at + 3 * gap + own] ?? 0);
    const turned = sign * ((from[at + gap + other] ?? 0) - (from[at + 3 * gap + other] ?? 0));
    result[own] = first + third + odd;
    result[2 + own] = first - third + turned;
    result[4 + own] = first + third - odd;
    result[6 + own] = first - third - turned;
  }
};

const ofFive: Butterfly = (from, at, gap, result) => {
  for (let own = 0, other = 1, sign = 1; own < 2; own++, other--, sign = -1) {
    const first = from[at + own] ?? 0;
    const outer = (from[at + gap + own] ?? 0) + (from[at + 4 * gap + own] ?? 0);
    const inner = (from[at + 2 * gap + own] ?? 0) + (from[at + 3 * gap + own] ?? 0);
    const outerTurned = sign * ((from[at + gap + other] ?? 0) - (from[at + 4 * gap + other] ?? 0));
    const innerTurned = sign * ((from[at + 2 * gap + other] ?? 0) - (from[at + 3 * gap + other] ?? 0));
    const near = first + COS1 * outer + COS2 * inner;
    const far = first + COS2 * outer + COS1 * inner;
    const nearTurned = SIN1 * outerTurned + SIN2 * innerTurned;
    const farTurned = SIN2 * outerTurned - SIN1 * innerTurned;
    result[own] = first + outer + inner;
    result[2 + own] = near + nearTurned;
    result[4 + own] = far + farTurned;
    result[6 + own] = far - farTurned;
    result[8 + own] = near - nearTurned;
  }
};
