import { deferred } from '../base/abort.ts';
import type { Ms } from '../base/clock.ts';
import { joinSamples } from '../base/samples.ts';
import type { Phrase } from './phrases.ts';
import type { SpeechChunk } from './voice.ts';

/** A phrase that has gone to the client, with positions in samples from the start of its track. */
interface Sent {
  phrase: Phrase;
  start: number;
  end: number;
  words: { at: number; end: number }[];
}

/** The speech of one reply: what has been sent, and how much of it the client says it has played. */
export class Track {
  readonly reply: number;
  readonly signal: AbortSignal;
  /** Nothing is sent before this resolves, so a draft can be voiced without being heard. */
  readonly released: Promise<void>;
  /** Set on a track that must end as soon as another has something to say. */
  giveWay: (() => void) | undefined;
  readonly #sent: Sent[] = [];
  readonly #done = deferred();
  #samples = 0;
  #played = 0;
  #sampleRate = 1;
  #complete = false;
  /** The sound that has yet to be played, with the position of each piece. */
  #unplayed: { offset: number; samples: Int16Array }[] = [];
  /** How far the person had got when they stopped hearing, unless they have been given more since. */
  #cut: { played: number; phrases: number } | undefined;

  constructor(reply: number, signal: AbortSignal, released: Promise<void>) {
    this.reply = reply;
    this.signal = signal;
    this.released = released;
  }

  /** Sent and not yet played. */
  get ahead(): Ms {
    return (1000 * (this.#samples - this.#played)) / this.#sampleRate;
  }

  get sampleRate(): number {
    return this.#sampleRate;
  }

  /** Whether its end reached nobody. */
  get isCut(): boolean {
    return this.#cut !== undefined;
  }

  /** What has not been played by now does not count as heard. */
  cut(): void {
    this.#cut ??= { played: this.#played, phrases: this.#sent.length };
  }

  /** Returns the phrase's number. One that `isDelivered` makes up for a cut, since the rest can be read. */
  addPhrase(phrase: Phrase, isDelivered: boolean): number {
    if (isDelivered) this.#cut = undefined;
    else this.cut();
    return this.#sent.push({ phrase, start: this.#samples, end: this.#samples, words: [] }) - 1;
  }

  /** Adds to the last phrase, and returns the chunk's offset. */
  addChunk({ samples, sampleRate, words }: SpeechChunk): number {
    const offset = this.#samples;
    const sent = this.#sent.at(-1);
    this.#samples += samples.length;
    this.#sampleRate = sampleRate;
    this.#unplayed.push({ offset, samples });
    if (sent) {
      sent.end = this.#samples;
      sent.words.push(...words.map(({ at, end }) => ({ at: offset + at, end })));
    }
    return offset;
  }

  /** Nothing more will be added. Resolves once it has all been played. */
  complete(): Promise<void> {
    this.#complete = true;
    this.playTo(this.#played);
    return this.#done.promise;
  }

  /** Returns the phrases and the sound that have been played since the last report. */
  playTo(samples: number): { phrases: Phrase[]; sound: Int16Array } {
    const from = this.#played;
    this.#played = Math.max(from, Math.min(samples, this.#samples));
    if (this.#complete && this.#played === this.#samples) this.#done.resolve();
    const to = this.#played;
    const pieces = this.#unplayed.map(({ offset, samples: all }) =>
      all.subarray(Math.max(0, from - offset), Math.max(0, to - offset)),
    );
    this.#unplayed = this.#unplayed.filter(({ offset, samples: all }) => offset + all.length > to);
    const sounded = this.#sent.filter(({ start, end }) => to > from && start <= to && end > from);
    return { phrases: sounded.map(({ phrase }) => phrase), sound: joinSamples(pieces) };
  }

  /** How many characters of the reply as `written` the person has heard, to the last word that was played. */
  heard(written: string): number {
    const { played, phrases } = this.#cut ?? { played: this.#played };
    const last = this.#sent.slice(0, phrases).findLast(({ start, end }) => start < played || end <= played);
    if (!last) return 0;
    const { phrase, end, words } = last;
    if (end <= played && (end === last.start || words.at(-1)?.end === phrase.text.length)) return phrase.to;

    // The caption is the written text less its markup, so its characters come in the same order.
    const voiced = phrase.text.slice(0, words.findLast(({ at }) => at < played)?.end ?? 0);
    let position = phrase.from;
    for (const [letter] of voiced.matchAll(/\S/gu)) {
      const found = written.indexOf(letter, position);
      if (found >= 0 && found < phrase.to) position = found + letter.length;
    }
    return position;
  }
}
