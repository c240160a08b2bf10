import { joinSamples } from '../../../base/samples.ts';
import type { JudgedFrame, Pcm } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';

const VOICED = 0.35;
/** Deepgram rounds its times to 10 ms. */
const ROUNDING = MICROPHONE_RATE / 100;
const COMPLETE = /[.?!。？！؟]$/;

/** What Deepgram made of a stretch of its stream. Places count samples from the start of the connection. */
export interface Result {
  start: number;
  end: number;
  isFinal: boolean;
  text: string;
  words: { text: string; middle: number }[];
}

/** The audio and words of one utterance. Its places are those of the present connection. */
export class Utterance {
  readonly #onWords: (text: string) => void;
  /** The audio that no final result covers yet. It is sent again if the connection drops. */
  #open: Pcm[] = [];
  #openStart: number;
  #voiceEnd: number;
  #finals = '';
  #interim: { text: string; end: number } | undefined;
  #told = '';
  end: number;

  constructor(start: number, onWords: (text: string) => void) {
    this.#openStart = this.#voiceEnd = this.end = start;
    this.#onWords = onWords;
  }

  get text(): string {
    return `${this.#finals} ${this.#interim?.text ?? ''}`.trim();
  }

  get voiceEnd(): number {
    return this.#voiceEnd;
  }

  isFinalTo(place: number): boolean {
    return this.#openStart + ROUNDING >= place;
  }

  isGuessedTo(place: number): boolean {
    return this.#interim !== undefined && this.#interim.end + ROUNDING >= place;
  }

  add({ samples, voice }: JudgedFrame): void {
    this.#open.push(samples);
    this.end += samples.length;
    if (voice >= VOICED) this.#voiceEnd = this.end;
  }

  /** Moves to the start of a new connection, and gives the audio that it has to hear. */
  restart(): Pcm[] {
    this.#voiceEnd -= this.#openStart;
    this.end -= this.#openStart;
    this.#openStart = 0;
    this.#interim = undefined;
    return this.#open;
  }

  take(result: Result): void {
    const from = this.#openStart;
    if (result.end <= from) return;
    // A result that reaches back may hold words of the utterance before.
    const own = result.words.filter(({ middle }) => result.start + ROUNDING >= from || middle >= from);
    const text = own.length === result.words.length ? result.text : own.map((word) => word.text).join(' ');

    this.#interim = result.isFinal ? undefined : { text, end: result.end };
    if (result.isFinal) {
      this.#finals = `${this.#finals} ${text}`.trim();
      this.#openStart = Math.min(result.end, this.end);
      this.#open = [joinSamples(this.#open).subarray(this.#openStart - from)];
    }
    if ((result.isFinal || COMPLETE.test(text)) && this.text !== this.#told) {
      this.#told = this.text;
      this.#onWords(this.#told);
    }
  }
}
