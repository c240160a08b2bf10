import { wordsOf } from '../base/words.ts';

/** No phrase, nor any name that is listened for, has more words than this. */
const LONGEST_PHRASE = 16;
const PAUSE = /[,;:.!?…。，、！？]\s|[。，、！？—…]/;

export interface Found<Meaning> {
  /** Undefined for a word that is in none of the phrases. */
  meaning: Meaning | undefined;
  words: string[];
  /** Whether a punctuation mark comes before it, and whether one falls inside it. */
  afterPause: boolean;
  hasPause: boolean;
}

const spellings = new WeakMap<readonly string[], Set<string>>();

/**
 * Reads a text as a row of known phrases. The longest is taken, so that "no problem" is not read as
 * "no". Of two as long, the meaning that is listed first is.
 */
export function phrasesIn<Meaning extends string>(
  text: string,
  known: Record<Meaning, readonly string[]>,
): Found<Meaning>[] {
  const said = text
    .split(PAUSE)
    .flatMap((part, place) => wordsOf(part).map((word, i) => ({ word, afterPause: place > 0 && i === 0 })));
  const meanings = Object.keys(known) as Meaning[];
  const found: Found<Meaning>[] = [];
  for (let at = 0; at < said.length; ) {
    const run = said.slice(at, at + LONGEST_PHRASE);
    const words = run.map(({ word }) => word);
    const lookUp = (phrase: string) => meanings.find((meaning) => spelled(known[meaning]).has(phrase));
    while (words.length > 1 && !lookUp(words.join(' '))) words.pop();
    const [afterPause = false, ...inside] = run.slice(0, words.length).map((word) => word.afterPause);
    found.push({ meaning: lookUp(words.join(' ')), words, afterPause, hasPause: inside.includes(true) });
    at += words.length;
  }
  return found;
}

/** Whether the text is one of the phrases, and no more. */
export function isOneOf(text: string, phrases: readonly string[]): boolean {
  return spelled(phrases).has(wordsOf(text).join(' '));
}

/** Whether the words are all from these phrases. */
export function isMadeOf(words: string[], phrases: readonly string[]): boolean {
  return phrasesIn(words.join(' '), { phrases }).every(({ meaning }) => meaning);
}

/** Whether the words of `part` come one after another in `whole`. */
export function isPartOf(part: string, whole: string): boolean {
  return ` ${wordsOf(whole).join(' ')} `.includes(` ${wordsOf(part).join(' ')} `);
}

function spelled(phrases: readonly string[]): Set<string> {
  const known = spellings.get(phrases) ?? new Set(phrases.map((phrase) => wordsOf(phrase).join(' ')));
  spellings.set(phrases, known);
  return known;
}
