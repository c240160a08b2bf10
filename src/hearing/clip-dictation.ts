import { joinSamples } from '../base/samples.ts';
import {
  type Dictation,
  type Expectation,
  frames,
  type JudgedFrame,
  type Pcm,
  type Recognizer,
  STILL_VOICED,
} from './types.ts';

const LONG_CLIP = frames(6000);
const CLEAR_SILENCE = frames(288);

/**
 * Dictation on a recogniser that takes whole clips. Each pause has the utterance heard again from its
 * start, so that no word is cut in two. A long one is closed off at a clear pause, to bound that work.
 */
export class ClipDictation implements Dictation {
  readonly #recognizer: Recognizer;
  readonly #expectation: Expectation | undefined;
  readonly #earlier: string[] = [];
  #clip: Pcm[] = [];
  /** The words of the open clip, if there has been no voice since they were asked for. */
  #latest: { text?: string } | undefined;
  #silentFrames = 0;

  constructor(recognizer: Recognizer, expectation?: Expectation) {
    this.#recognizer = recognizer;
    this.#expectation = expectation;
  }

  push({ samples, voice }: JudgedFrame): void {
    if (voice >= STILL_VOICED) {
      const text = this.#latest?.text;
      if (text && this.#silentFrames >= CLEAR_SILENCE && this.#clip.length > LONG_CLIP) {
        this.#earlier.push(text);
        this.#clip = this.#clip.slice(-CLEAR_SILENCE);
      }
      this.#latest = undefined;
    }
    this.#silentFrames = voice >= STILL_VOICED ? 0 : this.#silentFrames + 1;
    this.#clip.push(samples);
  }

  async words(signal: AbortSignal): Promise<string> {
    const latest: { text?: string } = (this.#latest = {});
    latest.text = await this.#recognizer.transcribe(joinSamples(this.#clip), signal, this.#expectation);
    return [...this.#earlier, latest.text].join(' ').trim();
  }

  end(): void {}
}
