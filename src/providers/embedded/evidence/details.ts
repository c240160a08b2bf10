import type { Evidence } from './evidence.ts';
import { numeralsIn, spokenWords, subjectTerms } from './words.ts';

const LIST_NUMBER = /^\s*\d+[.)]\s/;
/** A word with a capital that does not open the sentence, or one that is spelt like a file or an address. */
const NAME = /(?<=[\p{L}\p{N},]\s+["'“]?)\p{Lu}[\p{L}'’]+|[\p{L}\p{N}]{2,}(?:[._@/][\p{L}\p{N}]{2,})+/gu;
const NUMBER_WORD =
  /\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million)\b/gi;
const CLOCK_WORDS = new Set(['am', 'pm', 'ok']);
const ISO_DATE = /\b\d{4}-\d\d-\d\d/g;
const CLOCK_TIME = /(?<![\d:])(\d\d?):\d\d/g;

export function namesIn(text: string): string[] {
  return (text.match(NAME) ?? []).map((name) => name.replace(/['’]s?$/, ''));
}

/** The numbers, dates and names in a sentence that came from nobody and nowhere. */
export function unfoundedDetails(sentence: string, { known, steps, earlierSteps }: Evidence): string[] {
  const text = sentence.replace(LIST_NUMBER, '');
  const results = [...earlierSteps, ...steps].map((step) => step.text);
  const restated = results.flatMap(otherForms);
  const isRestated = (detail: string) => restated.includes(detail.toLowerCase());
  const isName = (term: string) => !CLOCK_WORDS.has(term) && !known.hasTerm(term);
  return [
    ...numeralsIn(text).filter((numeral) => !known.hasNumeral(numeral)),
    ...(text.match(NUMBER_WORD) ?? []).filter((word) => !known.holds(word)),
    ...namesIn(text).filter((name) => subjectTerms(name).some(isName)),
  ].filter((detail) => !isRestated(detail));
}

/** What a speaker rightly makes of a result: its dates in words, its hours by a 12-hour clock, and round numbers. */
function otherForms(result: string): string[] {
  const dates = (result.match(ISO_DATE) ?? []).flatMap((iso) => {
    const date = new Date(iso);
    if (Number.isNaN(date.getTime())) return [];
    return (['month', 'weekday'] as const).map((part) =>
      date.toLocaleDateString('en', { [part]: 'long', timeZone: 'UTC' }).toLowerCase(),
    );
  });
  const hours = [...result.matchAll(CLOCK_TIME)].map(([, hour]) => Number(hour) % 12 || 12);
  const rounded = numeralsIn(result)
    .filter((numeral) => numeral.includes('.'))
    .flatMap((numeral) => [0, 1, 2].map((places) => Number(Number(numeral).toFixed(places))));
  const numbers = [...hours, ...rounded, ...counts(result)].map(String);
  return [...dates, ...numbers, ...numbers.flatMap(spokenWords)];
}

/** How many lines a result has, and how many of them begin alike. */
function counts(result: string): number[] {
  const openings = result.split('\n').flatMap((line) => line.match(/\S+/) ?? []);
  const alike = [...new Set(openings)].map((one) => openings.filter((other) => other === one).length);
  return [openings.length, ...alike];
}
