import type { Clock, Ms } from '../../../base/clock.ts';
import { joinSamples } from '../../../base/samples.ts';
import type { Pcm } from '../../../hearing/types.ts';
import { type Batch, CONTEXT_SAMPLES, STATE_SIZE, type Verdicts } from './shapes.ts';

/** The longest that a frame waits for others. A frame in a batch of 16 costs under half as much as one alone. */
const GATHER: Ms = 12;

/** What the model needs to know of a microphone's past. */
export class Memory {
  readonly state = new Float32Array(STATE_SIZE);
  lastFrame: Pcm = new Int16Array(CONTEXT_SAMPLES);
}

interface Entry {
  memory: Memory;
  frames: Pcm[];
  resolve(voices: number[]): void;
  reject(error: unknown): void;
}

/** Gathers the frames of many microphones into single runs of the model. The busier it is, the larger they get. */
export class Batcher {
  readonly #run: (batch: Batch) => Promise<Verdicts>;
  readonly #clock: Clock;
  /** The microphones whose last frame needed the model. Only they are worth waiting for. */
  readonly #active = new Set<Memory>();
  readonly #entries: Entry[] = [];
  #cancelTimer: (() => void) | undefined;
  #isDue = false;
  #isRunning = false;

  constructor(run: (batch: Batch) => Promise<Verdicts>, clock: Clock) {
    this.#run = run;
    this.#clock = clock;
  }

  /** Judges a microphone's next frames and updates its state. One call at a time for each microphone. */
  judge(memory: Memory, frames: Pcm[]): Promise<number[]> {
    return new Promise((resolve, reject) => {
      this.#active.add(memory);
      this.#entries.push({ memory, frames, resolve, reject });
      if (this.#entries.length >= this.#active.size) void this.#send();
      else this.#cancelTimer ??= this.#clock.after(GATHER, () => void this.#send());
    });
  }

  rest(memory: Memory): void {
    this.#active.delete(memory);
  }

  async #send(): Promise<void> {
    this.#isDue = true;
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#isDue) {
      this.#cancelTimer?.();
      this.#cancelTimer = undefined;
      this.#isDue = false;
      await this.#settle(this.#entries.splice(0));
    }
    this.#isRunning = false;
  }

  async #settle(entries: Entry[]): Promise<void> {
    try {
      const { voices, states } = await this.#run(batchOf(entries));
      for (const [index, { memory, resolve }] of entries.entries()) {
        memory.state.set(states.subarray(index * STATE_SIZE, (index + 1) * STATE_SIZE));
        resolve(voices[index] ?? []);
      }
    } catch (error) {
      for (const { reject } of entries) reject(error);
    }
  }
}

export function batchOf(entries: Pick<Entry, 'memory' | 'frames'>[]): Batch {
  const states = new Float32Array(entries.length * STATE_SIZE);
  const pieces: Pcm[] = [];
  for (const [index, { memory, frames }] of entries.entries()) {
    states.set(memory.state, index * STATE_SIZE);
    pieces.push(memory.lastFrame.subarray(-CONTEXT_SAMPLES), ...frames);
  }
  return { counts: entries.map(({ frames }) => frames.length), audio: joinSamples(pieces), states };
}
