import { Resampler } from './resampler.ts';

// The worklet's globals, which TypeScript's DOM library leaves out.
declare const sampleRate: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof Capture): void;

const FRAME_SAMPLES = 512;

/** Posts the microphone's sound as 16-bit frames at the rate asked for, until it is sent any message. */
class Capture extends AudioWorkletProcessor {
  readonly #resampler: Resampler;
  readonly #frame = new Int16Array(FRAME_SAMPLES);
  #filled = 0;
  #open = true;

  constructor({ processorOptions }: { processorOptions: { rate: number } }) {
    super();
    this.#resampler = new Resampler(sampleRate, processorOptions.rate);
    this.port.onmessage = () => {
      this.#open = false;
    };
  }

  process(inputs: Float32Array[][]): boolean {
    for (const sample of this.#resampler.push(inputs[0]?.[0] ?? [])) {
      this.#frame[this.#filled++] = Math.round(32767 * Math.max(-1, Math.min(1, sample)));
      if (this.#filled === FRAME_SAMPLES) {
        this.port.postMessage(this.#frame);
        this.#filled = 0;
      }
    }
    return this.#open;
  }
}

registerProcessor('capture', Capture);
