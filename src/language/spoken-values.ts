import { wordsOf } from '../base/words.ts';
import type { Field, FieldValue } from '../protocol/questions.ts';
import { readYesOrNo } from './consent.ts';
import { readText } from './form-replies.ts';
import type { Phrasebook } from './phrasebook.ts';

const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety';
const NUMBER_WORDS = new Map([
  ...UNITS.split(' ').map((word, i) => [word, i] as const),
  ...TENS.split(' ').map((word, i) => [word, 20 + 10 * i] as const),
]);
const SCALES = new Map([
  ['thousand', 1e3],
  ['million', 1e6],
]);

/** The value that a person's words give a field, or undefined if they give none or several. */
export function readValue(field: Field, text: string, book: Phrasebook): FieldValue | undefined {
  switch (field.type) {
    case 'boolean':
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : readYesOrNo(text, book);
    case 'number':
    case 'integer':
      return readNumber(text);
    case 'choice':
    case 'choices': {
      const named = optionsNamed(field, text, book);
      if (field.type === 'choices') return named.length > 0 ? named : undefined;
      return named.length === 1 ? named[0] : undefined;
    }
    case 'text':
      return readText(text, field, book);
  }
}

function optionsNamed({ options = [] }: Field, text: string, book: Phrasebook): string[] {
  const spaced = (words: string) => ` ${wordsOf(words).join(' ')} `;
  const names = options
    .flatMap(({ value, label }) => [label, value].map((name) => ({ value, name: spaced(name) })))
    .sort((a, b) => b.name.length - a.name.length);
  const named = new Set<string>();
  let rest = spaced(text);
  // Longest first, so that "extra large" does not also name "large".
  for (const { value, name } of names) {
    if (!rest.includes(name)) continue;
    named.add(value);
    rest = rest.replaceAll(name, ' ');
  }
  return book.forms.negations.some((word) => rest.includes(spaced(word))) ? [] : [...named];
}

function readNumber(text: string): number | undefined {
  const words = wordsOf(text);
  if (words.some((word) => /^(minus|negative|point|half|quarter|billion|not)$/.test(word))) return undefined;
  const numerals = text.match(/-?\d+(,\d{3})*(\.\d+)?/g) ?? [];
  const spoken = words.filter((word) => NUMBER_WORDS.has(word) || SCALES.has(word) || word === 'hundred');
  if (numerals.length === 1 && spoken.length === 0) return Number(numerals[0].replaceAll(',', ''));
  return numerals.length === 0 && spoken.length > 0 ? addUp(spoken) : undefined;
}

/** Undefined for words that are not one number, such as "two three". */
function addUp(words: string[]): number | undefined {
  let total = 0;
  let group = 0;
  for (const word of words) {
    const scale = SCALES.get(word);
    const value = NUMBER_WORDS.get(word) ?? 0;
    if (scale) {
      total += (group || 1) * scale;
      group = 0;
    } else if (word === 'hundred') group = (group || 1) * 100;
    else if (group % 100 === 0 || (group % 100 >= 20 && group % 10 === 0 && value < 10)) group += value;
    else return undefined;
  }
  return total + group;
}
