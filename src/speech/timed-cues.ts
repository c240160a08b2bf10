import type { VisemeCue, WordCue } from '../protocol/audio.ts';
import { shapesOf } from './estimated-cues.ts';
import { isMark, spokenWords } from './spoken-words.ts';
import { addCue } from './visemes.ts';

/** `start` and `end` count samples from the start of the phrase. */
export interface TimedCharacter {
  text: string;
  start: number;
  end: number;
}

const IN_WORD = /^[\p{L}\p{M}\p{N}'’]/u;
const PAUSE = /^[,.;:?!…—，。、？！]/;
/** These scripts have no spaces, so each character moves the caption on. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Cues for a voice that tells when it says each character. The timings may run ahead of the sound. */
export class TimedCues {
  readonly #text: string;
  readonly #visemes: VisemeCue[] = [];
  readonly #words: WordCue[] = [];
  /** How much of the text has been timed, and how many samples have been given their cues. */
  #timed = 0;
  #played = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** Takes the characters of the text itself, give or take spaces. */
  addWritten(characters: TimedCharacter[]): void {
    for (const { text, end: at } of characters) {
      if (text.trim() === '') continue;
      while (/\s/.test(this.#text[this.#timed] ?? '')) this.#timed++;
      const end = (this.#timed = Math.min(this.#timed + text.length, this.#text.length));
      if (UNSPACED.test(text) || !/\S/.test(this.#text[end] ?? '')) this.#words.push({ end, at });
    }
  }

  /** Takes the characters as they are said, which may be spelt out or in another script. */
  addSpoken(characters: TimedCharacter[]): void {
    let word: TimedCharacter[] = [];
    for (const character of characters) {
      if (IN_WORD.test(character.text)) word.push(character);
      else {
        this.#shape(word);
        word = [];
        if (PAUSE.test(character.text)) this.#visemes.push({ viseme: 'sil', at: character.start });
      }
    }
    this.#shape(word);
  }

  /** The cues for the next stretch of the phrase's sound. */
  next(samples: Int16Array, isLast: boolean): { visemes: VisemeCue[]; words: WordCue[] } {
    const visemes: VisemeCue[] = [];
    for (const { viseme, at } of this.#due(this.#visemes, samples.length)) addCue(visemes, viseme, at);
    const words = this.#due(this.#words, samples.length);
    this.#played += samples.length;
    if (isLast) {
      addCue(visemes, 'sil', samples.length - 1);
      words.push({ end: this.#text.length, at: samples.length - 1 });
    }
    return { visemes, words };
  }

  /** Spreads a word's shapes over its letters. */
  #shape(letters: TimedCharacter[]): void {
    const said = spokenWords(letters.map(({ text }) => text).join('')).filter((word) => !isMark(word));
    const shapes = said.flatMap(({ text }) => shapesOf(text));
    for (const [index, viseme] of shapes.entries()) {
      const place = (index * letters.length) / shapes.length;
      const { start = 0, end = 0 } = letters[Math.floor(place)] ?? {};
      this.#visemes.push({ viseme, at: Math.round(start + (place % 1) * (end - start)) });
    }
  }

  /** Takes the cues that fall within the next `length` samples, placed in them and never going back. */
  #due<Cue extends { at: number }>(cues: Cue[], length: number): Cue[] {
    const later = cues.findIndex(({ at }) => at >= this.#played + length);
    let at = 0;
    return cues.splice(0, later < 0 ? cues.length : later).map((cue) => {
      at = Math.max(at, cue.at - this.#played);
      return { ...cue, at };
    });
  }
}
