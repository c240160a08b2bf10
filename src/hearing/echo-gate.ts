import { levelOf } from '../base/samples.ts';
import { frames, type Pcm } from './types.ts';

/** A person must be this much louder than the echo, which is 5 dB. */
const MARGIN = 1.8;
/** The echo's level is forgotten by half in about five seconds of the presenter's speech. */
const DECAY = 0.5 ** (1 / frames(5000));
/** Sound counts towards that level only after this long, so that the start of a word cannot raise it. */
const DELAY = frames(256);

/**
 * For rooms where the browser does not cancel the presenter's voice. Once an echo has been recognised
 * by its sound, this follows how loud it is, and only louder sounds can start an utterance.
 */
export class EchoGate {
  #level = 0;
  #levels: number[] = [];

  /** These frames turned out to be the presenter's own voice. */
  learn(echo: readonly Pcm[]): void {
    this.#level = Math.max(this.#level, ...echo.map((frame) => levelOf(frame)));
    this.#levels = [];
  }

  /** For each frame that is heard while the presenter sounds and nobody has the floor. */
  isEcho(samples: Pcm): boolean {
    if (this.#level === 0) return false;
    const level = levelOf(samples);
    if (level > MARGIN * this.#level) {
      this.#levels = [];
      return false;
    }
    const earlier = this.#levels.push(level) > DELAY ? this.#levels.shift() : undefined;
    this.#level = Math.max(this.#level * DECAY, earlier ?? 0);
    return true;
  }
}
