import { onAbort } from '../../../base/abort.ts';
import { frames, type Pcm, type Watcher } from '../../../hearing/types.ts';
import { type Batcher, Memory } from './batcher.ts';
import { SilenceGate } from './gate.ts';

/** A microphone that has fallen behind sends this many frames at once, so it catches up however slow the trip. */
const MOST_AT_ONCE = frames(256);
/** A client that sends faster than this backlog drains loses the excess. */
const MAX_BACKLOG = frames(30_000);

/** Judges one microphone's frames in order: the silent ones on the spot, and the others by the model. */
export class Microphone {
  readonly #batcher: Batcher;
  readonly #watcher: Watcher;
  readonly #gate = new SilenceGate();
  readonly #memory = new Memory();
  readonly #backlog: Pcm[] = [];
  #isWaiting = false;

  constructor(batcher: Batcher, watcher: Watcher) {
    this.#batcher = batcher;
    this.#watcher = watcher;
    onAbort(watcher.signal, () => batcher.rest(this.#memory));
  }

  push(samples: Pcm): void {
    if (this.#backlog.length < MAX_BACKLOG) this.#backlog.push(samples);
    this.#advance();
  }

  #advance(): void {
    while (!this.#isWaiting && !this.#watcher.signal.aborted) {
      const samples = this.#backlog.shift();
      if (!samples) return;
      if (this.#gate.isSilent(samples)) {
        this.#batcher.rest(this.#memory);
        this.#give(samples, 0);
      } else void this.#askModel([samples, ...this.#backlog.splice(0, MOST_AT_ONCE - 1)]);
    }
  }

  async #askModel(asked: Pcm[]): Promise<void> {
    this.#isWaiting = true;
    try {
      const voices = await this.#batcher.judge(this.#memory, asked);
      for (const [index, samples] of asked.entries()) {
        // The gate has seen only the first, and must follow them all.
        if (index > 0) this.#gate.isSilent(samples);
        this.#give(samples, voices[index] ?? 0);
      }
    } catch (error) {
      // It stays waiting, so that a broken model is reported once and not for each frame.
      this.#batcher.rest(this.#memory);
      return this.#watcher.onError(error);
    }
    this.#isWaiting = false;
    this.#advance();
  }

  #give(samples: Pcm, voice: number): void {
    this.#gate.heard(voice);
    this.#memory.lastFrame = samples;
    this.#watcher.onFrame({ samples, voice });
  }
}
