import { sayDigits } from '../numbers.ts';
import { ADDRESS_RULES } from './addresses.ts';
import { AMOUNT_RULES, NUMBER_RULES } from './amounts.ts';
import { DATE_RULES } from './dates.ts';
import { CODE_RULES, IDENTIFIER_RULES } from './identifiers.ts';
import { NAME_RULES } from './names.ts';
import type { Rule } from './rule.ts';
import { WORD_RULES } from './words.ts';

/** At each place the first rule that has a reading is taken. */
const RULES: Rule[] = [
  ...ADDRESS_RULES,
  ...NAME_RULES,
  ...DATE_RULES,
  ...IDENTIFIER_RULES,
  ...AMOUNT_RULES,
  ...CODE_RULES,
  ...NUMBER_RULES,
  ...WORD_RULES,
];

/** How far a rule may look to each side. */
const REACH = 100;

/** All that may go unsaid: spaces, quotes, brackets, hyphens, accents, emoji and what cannot be seen. */
export const SILENT =
  /[\s\p{Quotation_Mark}\p{Ps}\p{Pe}\p{Pd}`´¿¡\p{M}\p{C}\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]/u;

export interface EnglishReading {
  said: string;
  /** Where this piece of the text ends. */
  end: number;
  certainty: Rule['certainty'];
}

export function regionOf(language = 'en'): string {
  return new Intl.Locale(language).maximize().region ?? 'US';
}

/** How the text that begins at `start` is said. */
export function readAt(text: string, start: number, region: string): EnglishReading {
  const before = text.slice(Math.max(0, start - REACH), start);
  for (const { pattern, say, certainty } of text[start] === ' ' ? [] : RULES) {
    pattern.lastIndex = start;
    const groups = pattern.exec(text)?.slice(1);
    const end = pattern.lastIndex;
    if (!groups || end === start) continue;
    const place = { before, after: text.slice(end, end + REACH), region };
    const said = say(
      groups.map((group) => group ?? ''),
      place,
    );
    if (said !== undefined) return { said, end, certainty };
  }
  const char = String.fromCodePoint(text.codePointAt(start) ?? 0);
  const end = start + char.length;
  return SILENT.test(char)
    ? { said: '', end, certainty: 'plain' }
    : { said: sayRare(char, region), end, certainty: 'guess' };
}

/** A sign that no rule knows is said as its plain form, as with "㎏" and "①", or at least owned up to. */
function sayRare(char: string, region: string): string {
  if (/\p{Nd}/u.test(char)) return sayDigits(String(digitValue(char)));
  const plain = char.normalize('NFKC');
  let said = '';
  for (let at = plain === char ? Infinity : 0; at < plain.length; ) {
    const reading = readAt(plain, at, region);
    said += ` ${reading.said}`;
    at = reading.end;
  }
  return /\p{L}/u.test(said) ? said : 'symbol';
}

/** Unicode keeps each script's digits together, from zero to nine. */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return (code - zero) % 10;
}
