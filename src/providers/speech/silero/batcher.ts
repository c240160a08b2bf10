import type { Clock } from '../../../base/clock.ts';
import { type Batch, STATE_SIZE, type Verdicts, WINDOW_SAMPLES } from './shapes.ts';

/** The longest that a frame waits for others. A frame in a batch of 16 costs under half as much as one alone. */
const GATHER = 12;

/** What the model needs of one microphone. */
export class Microphone {
  readonly window = new Int16Array(WINDOW_SAMPLES);
  readonly state = [new Float32Array(STATE_SIZE), new Float32Array(STATE_SIZE)];
}

interface Entry {
  microphone: Microphone;
  resolve(voice: number): void;
  reject(error: unknown): void;
}

/** Gathers the frames of many microphones into single runs of the model. */
export class Batcher {
  readonly #run: (batch: Batch) => Promise<Verdicts>;
  readonly #clock: Clock;
  /** The microphones whose last frame needed the model. Only they are worth waiting for. */
  readonly #active = new Set<Microphone>();
  #entries: Entry[] = [];
  #cancelTimer: (() => void) | undefined;

  constructor(run: (batch: Batch) => Promise<Verdicts>, clock: Clock) {
    this.#run = run;
    this.#clock = clock;
  }

  /** Judges the microphone's window and updates its state. One call at a time for each microphone. */
  judge(microphone: Microphone): Promise<number> {
    return new Promise((resolve, reject) => {
      this.#active.add(microphone);
      this.#entries.push({ microphone, resolve, reject });
      if (this.#entries.length >= this.#active.size) void this.#send();
      else this.#cancelTimer ??= this.#clock.after(GATHER, () => void this.#send());
    });
  }

  rest(microphone: Microphone): void {
    this.#active.delete(microphone);
  }

  async #send(): Promise<void> {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    const entries = this.#entries;
    this.#entries = [];
    const stateAt = (layer: number, index: number) => (layer * entries.length + index) * STATE_SIZE;

    const batch = emptyBatch(entries.length);
    for (const [index, { microphone }] of entries.entries()) {
      batch.windows.set(microphone.window, index * WINDOW_SAMPLES);
      for (const [layer, state] of microphone.state.entries()) batch.states.set(state, stateAt(layer, index));
    }
    try {
      const { voices, states } = await this.#run(batch);
      for (const [index, { microphone, resolve }] of entries.entries()) {
        for (const [layer, state] of microphone.state.entries()) {
          state.set(states.subarray(stateAt(layer, index), stateAt(layer, index + 1)));
        }
        resolve(voices[index] ?? 0);
      }
    } catch (error) {
      for (const { reject } of entries) reject(error);
    }
  }
}

export function emptyBatch(microphones: number): Batch {
  return {
    windows: new Int16Array(microphones * WINDOW_SAMPLES),
    states: new Float32Array(2 * microphones * STATE_SIZE),
  };
}
