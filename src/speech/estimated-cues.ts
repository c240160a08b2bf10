import type { Viseme, VisemeCue, WordCue } from '../protocol/audio.ts';
import { levels } from './samples.ts';
import { isMark, spokenWords } from './spoken-words.ts';
import { addCue, visemeOf } from './visemes.ts';

const WINDOW_SECONDS = 0.01;
/** Ordinary speech, not counting its pauses. */
const SHAPES_PER_WINDOW = 0.14;

/** A window is quiet at 26 dB below the loudest so far, and always at -54 dBFS. */
const QUIET = 0.05;
const INAUDIBLE = 64;
/** Quiet windows on end. Fewer than the first are the closure of a consonant; the second is a pause in the text. */
const GAP = 5;
const PAUSE = 14;
/** How far, in shapes, a pause in the sound may pull the estimate to a mark in the text. */
const REACH = 10;

/** For speech that outlasts its text, or whose script has no spelling rules here. */
const BABBLE: Viseme[] = ['DD', 'aa', 'nn', 'E', 'kk', 'O', 'SS', 'I'];

// biome-ignore format: a table
const SPELLINGS: Record<string, string> = {
  th: 'θ', sh: 'ʃ', ch: 'ʃ', ph: 'f', wh: 'w', ng: 'ŋ', ck: 'k', gh: '', qu: 'kw', oo: 'u', ee: 'i', ea: 'i', ou: 'au',
  ai: 'e', ay: 'e', er: 'r', tion: 'ʃən', c: 'k', j: 'ʃ', q: 'k', x: 'ks', y: 'i', u: 'ʌ',
};
const SPELLING = new RegExp([...Object.keys(SPELLINGS), '[a-z]'].join('|'), 'g');

/**
 * Cues for a voice that gives no timings. It walks through the phrase's spelling while there is sound,
 * closes the mouth when there is none, and lines pauses up with punctuation. It never looks ahead.
 */
export class CueEstimator {
  readonly #shapes: Viseme[] = [];
  /** Each word with the number of shapes up to its end. */
  readonly #words: { end: number; shapes: number }[] = [];
  readonly #marks: number[] = [];
  readonly #length: number;
  readonly #window: number;
  #position = 0;
  #loudest = 0;
  #quietFor = PAUSE;
  #shape: Viseme = 'sil';

  constructor(text: string, sampleRate: number) {
    this.#length = text.length;
    this.#window = Math.round(sampleRate * WINDOW_SECONDS);
    for (const word of spokenWords(text)) {
      if (isMark(word)) this.#marks.push(this.#shapes.length);
      else for (const shape of shapesOf(word.text)) this.#shapes.push(shape);
      this.#words.push({ end: word.end, shapes: this.#shapes.length });
    }
  }

  /** The cues for the next stretch of the phrase's sound. */
  next(samples: Int16Array, isLast: boolean): { visemes: VisemeCue[]; words: WordCue[] } {
    const visemes: VisemeCue[] = [];
    const words: WordCue[] = [];
    for (const [index, level] of levels(samples, this.#window).entries()) {
      const at = index * this.#window;
      this.#follow(level);
      addCue(visemes, this.#shape, at);
      // Words wait at a mark for its pause, since that may yet pull the estimate back.
      const voiced = Math.min(this.#position, this.#marks[0] ?? Infinity);
      while (this.#words[0] && this.#words[0].shapes <= voiced) {
        words.push({ end: this.#words[0].end, at });
        this.#words.shift();
      }
    }
    if (isLast) {
      const at = Math.max(0, samples.length - 1);
      addCue(visemes, 'sil', at);
      words.push({ end: this.#length, at });
    }
    return { visemes, words };
  }

  #follow(level: number): void {
    this.#loudest = Math.max(this.#loudest, level);
    this.#quietFor = level > Math.max(INAUDIBLE, this.#loudest * QUIET) ? 0 : this.#quietFor + 1;
    if (this.#quietFor < GAP) {
      const index = Math.floor(this.#position);
      this.#shape = this.#shapes[index] ?? BABBLE[index % BABBLE.length] ?? 'aa';
      this.#position += SHAPES_PER_WINDOW;
      if (this.#position > (this.#marks[0] ?? Infinity) + REACH) this.#marks.shift();
      return;
    }
    this.#shape = 'sil';
    if (this.#quietFor !== PAUSE) return;
    const distance = (mark: number) => Math.abs(mark - this.#position);
    const [nearest] = this.#marks
      .filter((mark) => distance(mark) <= REACH)
      .sort((a, b) => distance(a) - distance(b));
    if (nearest === undefined) return;
    this.#position = nearest;
    this.#marks.splice(0, this.#marks.indexOf(nearest) + 1);
  }
}

/** The shapes of the mouth for one word, from its spelling. */
export function shapesOf(word: string): Viseme[] {
  const letters = word
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=[aeiou][^aeiou])e$/, '')
    .replace(/([^aeiou])\1/g, '$1');
  const sounds = (letters.match(SPELLING) ?? []).map((part) => SPELLINGS[part] ?? part).join('');
  if (!sounds) return [...word].flatMap((_, index) => BABBLE.slice((index * 2) % BABBLE.length).slice(0, 2));
  return [...sounds].flatMap((sound) => visemeOf(sound) ?? []);
}
