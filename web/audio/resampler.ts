/** Zero crossings of the filter on each side of a sample. More is sharper and slower. */
const CROSSINGS = 16;
/** The filter's cut-off, as a share of the highest frequency that both rates can hold. */
const PASSBAND = 0.92;

/** Changes the rate of a stream with a windowed-sinc filter. The seams between pushes leave no trace. */
export class Resampler {
  readonly from: number;
  readonly #to: number;
  readonly #cutoff: number;
  readonly #reach: number;
  readonly #kernels = new Map<number, Float32Array>();
  #unread: Float32Array;
  /** How far the next output lies past an input sample, in 1/`to` of a sample, so that it never drifts. */
  #phase = 0;

  constructor(from: number, to: number) {
    this.from = from;
    this.#to = to;
    this.#cutoff = PASSBAND * Math.min(1, to / from);
    this.#reach = Math.ceil(CROSSINGS / this.#cutoff);
    this.#unread = new Float32Array(this.#reach - 1);
  }

  push(samples: ArrayLike<number>): Float32Array<ArrayBuffer> {
    const input = new Float32Array(this.#unread.length + samples.length);
    input.set(this.#unread);
    input.set(samples, this.#unread.length);
    const output = new Float32Array(Math.ceil((input.length * this.#to) / this.from));
    const width = 2 * this.#reach;
    let read = 0;
    let written = 0;
    while (read + width <= input.length) {
      const kernel = this.#kernel(this.#phase);
      let sum = 0;
      for (let tap = 0; tap < width; tap++) sum += (input[read + tap] ?? 0) * (kernel[tap] ?? 0);
      output[written++] = sum;
      this.#phase += this.from;
      read += Math.floor(this.#phase / this.#to);
      this.#phase %= this.#to;
    }
    this.#unread = input.slice(read);
    return output.subarray(0, written);
  }

  #kernel(phase: number): Float32Array {
    let kernel = this.#kernels.get(phase);
    if (!kernel) {
      kernel = new Float32Array(2 * this.#reach);
      for (let tap = 0; tap < kernel.length; tap++) {
        const distance = tap - (this.#reach - 1) - phase / this.#to;
        const angle = Math.PI * distance * this.#cutoff;
        const hann = 0.5 + 0.5 * Math.cos((Math.PI * distance) / this.#reach);
        kernel[tap] = this.#cutoff * hann * (angle === 0 ? 1 : Math.sin(angle) / angle);
      }
      this.#kernels.set(phase, kernel);
    }
    return kernel;
  }
}
