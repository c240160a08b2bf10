// How Moonshine, which writes English, may spell what is expected.
import type { Expectation } from '../../../hearing/types.ts';
import { sayNumber } from '../../../speech/numbers.ts';

const NUMBERS = new Map(Array.from({ length: 100 }, (_, n) => [plain(sayNumber(String(n))), String(n)]));
const NUMBER_WORD = new RegExp(`\\b(?:${[...NUMBERS.keys()].reverse().join('|')})\\b`, 'g');
/** Before another word, nobody sounds this ending: "iced tea", "mashed potatoes". */
const SILENT_ENDING = /(?<=[aeiouy][a-z]{0,3}[^aeioudt ])ed(?= )/;

/** In lower case, with no accents, and with one space for whatever parts two words. */
export function plain(text: string): string {
  return text
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

export function spellingsOf(phrase: string): string[] {
  const written = plain(phrase);
  const inNumerals = written.replace(NUMBER_WORD, (word) => NUMBERS.get(word) ?? word);
  const inWords = written.replace(/\b\d{1,3}\b/g, (numeral) => plain(sayNumber(numeral)));
  // Were only "whole milk" favoured, "no milk" could be heard as that.
  const refused = written.replace(/^\S+ (?=\S+$)/, 'no ');
  return [...new Set([written, inNumerals, inWords, refused, ...withoutEnding(written)])];
}

/** The words of which a bare answer to the presenter's question is made. */
export function answerWords({ number }: Expectation): string[] {
  if (!number) return [];
  const words = [...NUMBERS.keys()].filter((word) => !word.includes(' '));
  return [...words, 'hundred', 'thousand', ...(number.digits ? ['oh', 'double'] : [])];
}

/** Puts back the silent endings of the phrases in a text, unless it is another phrase as it stands. */
export function respelled(text: string, phrases: readonly string[]): string {
  const known = new Set(phrases.map(plain));
  let result = text;
  for (const phrase of phrases) {
    for (const heard of withoutEnding(plain(phrase))) {
      if (known.has(heard)) continue;
      result = result.replace(new RegExp(`\\b${heard.replaceAll(' ', '[ -]')}\\b`, 'gi'), () => phrase);
    }
  }
  return result;
}

function withoutEnding(written: string): string[] {
  return SILENT_ENDING.test(written) ? ['e', ''].map((rest) => written.replace(SILENT_ENDING, rest)) : [];
}
