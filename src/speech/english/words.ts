import { sayNumber } from '../numbers.ts';
import { anyOf, END, guess, INNER_DOT, plain, type Rule, raw, spell } from './rule.ts';
import { CURRENCIES, GREEK_LETTERS, SHOUTED_WORDS, SIGNS } from './written-forms.ts';

/** Ordinary words, and the signs and marks between them. */
export const WORD_RULES: Rule[] = [
  guess(raw`#(?= ?\d)`, (_, { before }) => (/\b(number|no\.) $/i.test(before) ? '' : 'number')),
  guess(raw`#(?=\p{L})`, 'hashtag'),
  guess('#', (_, { region }) => (region === 'US' ? 'pound' : 'hash')),
  guess('(★{2,10})☆{0,9}', ([stars = '']) => `${sayNumber(String(stars.length))} stars`),
  guess(raw`(?<=\p{L} )>(?= \p{Lu}\p{L})`, 'then'),
  guess(anyOf(SIGNS), ([sign = '']) => SIGNS.get(sign)),
  guess(raw`(\p{Sc})`, ([sign = '']) => CURRENCIES.get(sign)?.replace('|', 's')),
  guess(raw`(?<!\p{sc=Greek})${anyOf(GREEK_LETTERS)}(?!\p{sc=Greek})`, ([letter = '']) =>
    GREEK_LETTERS.get(letter),
  ),

  guess(raw`((?:[A-Za-z]\.){1,7}[A-Za-z])${END}${INNER_DOT}`, ([letters = '']) => spell(letters)),
  guess(raw`([A-Z])\.(?= \p{Lu})(?<!I\.)`, ([letter = '']) => spell(letter)),
  guess(raw`(?<=[\p{L}\d])\.(?=\p{Ll})`, 'dot'),
  guess(raw`([A-Z]{2,30})['’]?(s?)(?![\p{Ll}\p{M}'’]|(?![A-Z])\p{Lu})`, capitals),
  guess(
    raw`((?<=\d)[A-Za-z](?!\p{L})|(?<=\d)[A-Z]|[A-Z](?=[\d&/])|(?<=&)[A-Z]|(?<=\p{Ll} )A(?![\p{L}'’]))(?!\p{Ll})`,
    ([letter = '']) => spell(letter),
  ),
  // Capitals inside a word part it, as in "GitHub". Scripts without spaces are taken a few letters at a time.
  guess(
    raw`((?:\p{Lu}\p{M}*)?\p{Ll}[\p{Ll}\p{M}]{0,30}(?:['’]\p{Ll}{1,20})?|\p{Lu}{1,30}(?:['’]\p{L}{1,20})?|\p{L}[\p{Lo}\p{Lm}\p{M}]{0,9})`,
    ([word = '']) => word.toLowerCase(),
  ),

  plain('([,.;:?!])', ([mark]) => mark),
  plain('[…()—–\n•·]|(?<= )-+(?= )|--+', ','),
  plain(raw`\p{Sentence_Terminal}`, '.'),
  plain(raw`\p{Terminal_Punctuation}`, ','),
];

/** Longer runs keep their capitals: only a dictionary can tell "NASA" from "UCLA". */
function capitals([letters = '', plural = '']: string[]): string {
  if (SHOUTED_WORDS.has(letters)) return letters.toLowerCase() + plural;
  if (letters.length > 3) return letters + plural;
  return spell(letters).trim() + (plural && "'s");
}
