import { phraseEnd, spokenLength } from './pauses.ts';
import { Speakable } from './speakable.ts';
import { type Reading, TextReader } from './text-reader.ts';

export interface Phrase {
  /** The caption, clean for the voice. */
  text: string;
  /** Where its first and last characters lie in all the text pushed so far. `to` is exclusive. */
  from: number;
  to: number;
}

/** Left over from the phrase before, or from markup that was taken out. */
const STRAY = /[\s,;:!?)”’»」』）】。，、！？]/;

/**
 * Cuts a reply, as it is written, into phrases for the voice: the first clause as early as a speaker
 * could pause, then whole sentences. The result does not depend on how the text is chunked.
 */
export class PhraseSplitter {
  #pushed = 0;
  #passage = new Passage(0);

  push(delta: string): Phrase[] {
    this.#pushed += delta.length;
    return this.#passage.push(delta);
  }

  /** Gives what is left. Text pushed afterwards follows a silence, so its first clause is hurried again. */
  flush(): Phrase[] {
    const rest = this.#passage.end();
    this.#passage = new Passage(this.#pushed);
    return rest;
  }
}

/** The text between two flushes. It is cleaned by one reader and cut by a second. */
class Passage {
  readonly #written = new TextReader();
  readonly #clean = new TextReader();
  /** Where each clean character was written. */
  readonly #origins: number[] = [];
  readonly #phrases: Phrase[] = [];
  readonly #cleaning: Reading;
  readonly #cutting = this.#cut();

  constructor(start: number) {
    this.#cleaning = new Speakable(this.#written, (text, offset) => {
      this.#clean.append(text);
      for (let at = 0; at < text.length; at++) this.#origins.push(start + offset + at);
    }).read();
  }

  push(delta: string): Phrase[] {
    this.#written.append(delta);
    this.#cleaning.next();
    this.#cutting.next();
    return this.#phrases.splice(0);
  }

  end(): Phrase[] {
    this.#written.end();
    this.#cleaning.next();
    this.#clean.end();
    this.#cutting.next();
    return this.#phrases.splice(0);
  }

  *#cut(): Reading {
    const clean = this.#clean;
    let ahead = 0;
    while (yield* clean.peek()) {
      if (clean.take(yield* this.#strayLength())) continue;
      const start = clean.offset;
      const raw = clean.take(yield* phraseEnd(clean, ahead)).trimEnd();
      if (!/[\p{L}\p{N}]/u.test(raw)) continue;
      const from = this.#origins[start] ?? 0;
      const to = (this.#origins[start + raw.length - 1] ?? from) + 1;
      const text = to - from > raw.length ? closeGaps(raw) : raw;
      this.#phrases.push({ text, from, to });
      ahead += spokenLength(text);
    }
  }

  *#strayLength(): Reading<number> {
    if (STRAY.test(yield* this.#clean.peek())) return 1;
    // These may also open a phrase, as in ".5" or a quotation.
    const end = yield* this.#clean.runEnd(/[."'—–]/, 0, 8);
    return /\s/.test(yield* this.#clean.peek(end)) ? end : 0;
  }
}

/** Mends the punctuation around what was taken out, as in "the map ( ) is here: ." */
function closeGaps(text: string): string {
  return text
    .replace(/ ?\( ?\)/g, '')
    .replace(/[:,]? ([.,!?])(?= |$)/g, '$1')
    .replace(/ {2,}/g, ' ')
    .trim();
}

/** The phrases of a text that is already whole. */
export function phrasesOf(text: string): Phrase[] {
  const splitter = new PhraseSplitter();
  return [...splitter.push(text), ...splitter.flush()];
}
