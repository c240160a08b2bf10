import type { SpeakingStyle } from './voice.ts';

/** The text from `from` to `to` is said so. */
export interface Reading {
  from: number;
  to: number;
  said: string;
}

const IN_WORD = /[\p{L}\p{M}\p{N}]/u;
/** These scripts have no spaces, so a word of theirs may begin anywhere. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/**
 * Where a text has words to respell, in order. Case does not matter, except that an entry in capitals
 * matches only capitals. Of two entries the longer wins, and then the one in the same case.
 */
export function findRespellings(text: string, { pronunciations = {} }: SpeakingStyle): Reading[] {
  const found: (Reading & { isExact: boolean })[] = [];
  const folded = fold(text);
  for (const [written, said] of Object.entries(pronunciations)) {
    const word = fold(written);
    for (let from = -1; word && (from = folded.indexOf(word, from + 1)) >= 0; ) {
      const to = from + word.length;
      const isExact = text.slice(from, to) === written;
      if (isWithinWord(text, from) || isWithinWord(text, to)) continue;
      if (isExact || !/^[\p{Lu}\d.]+$/u.test(written)) found.push({ from, to, said, isExact });
    }
  }
  found.sort((a, b) => a.from - b.from || b.to - a.to || Number(b.isExact) - Number(a.isExact));
  const readings: Reading[] = [];
  for (const { from, to, said } of found) {
    if (from >= (readings.at(-1)?.to ?? 0)) readings.push({ from, to, said });
  }
  return readings;
}

/** Keeps every offset, which the lower case of "İ" would not. */
function fold(text: string): string {
  return text.replaceAll('İ', 'i').replaceAll('’', "'").toLowerCase();
}

function isWithinWord(text: string, at: number): boolean {
  return [text[at - 1] ?? '', text[at] ?? ''].every((char) => IN_WORD.test(char) && !UNSPACED.test(char));
}
