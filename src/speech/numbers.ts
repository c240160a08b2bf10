import { toCardinal, toOrdinal } from 'n2words/en-US';

/** A longer run of digits is a code, not an amount. */
const LONGEST_AMOUNT = 15;
/** A listener can hold this many digits without a pause. */
const LONGEST_GROUP = 6;

export function sayDigits(digits: string): string {
  return [...digits.replace(/\D/g, '')].map((digit) => toCardinal(digit)).join(' ');
}

/** Digit by digit, with a pause wherever the writer left a gap, and within a long run. */
export function sayInGroups(written: string): string {
  const runs = written.match(/\d+/g) ?? [];
  const split = (run: string) => run.match(run.length % 4 === 0 ? /.{4}/g : /.{4}$|.{2,3}/g) ?? [];
  return runs
    .flatMap((run) => (run.length > LONGEST_GROUP ? split(run) : run))
    .map(sayDigits)
    .join(' , ');
}

/** Takes digits, with or without commas and a decimal point. */
export function sayNumber(written: string): string {
  const [whole = '', fraction] = written.replaceAll(',', '').split('.');
  const isCode = whole.length > LONGEST_AMOUNT || /^0\d/.test(whole);
  const said = isCode ? sayDigits(whole) : whole && toCardinal(whole);
  return fraction ? `${said} point ${sayDigits(fraction)}` : said;
}

export function sayOrdinal(written: string): string {
  const number = Number(written.replaceAll(',', ''));
  return number > 0 && Number.isSafeInteger(number) ? toOrdinal(number) : sayNumber(written);
}

/** Four digits, in pairs where people say them so. */
export function sayYear(year: string): string {
  if (/^\d00\d$|^0/.test(year)) return sayNumber(year);
  return `${sayNumber(year.slice(0, 2))} ${sayPair(year.slice(2)) || 'hundred'}`;
}

/** The second half of a year or a time: "oh five", "thirty", or nothing for "00". */
export function sayPair(digits: string): string {
  if (digits === '00') return '';
  return digits.startsWith('0') ? `oh ${sayNumber(digits.slice(1))}` : sayNumber(digits);
}

/** "A third", "three quarters". */
export function sayFraction(above: string, below: string): string {
  const part = { 2: 'half', 4: 'quarter' }[below] ?? sayOrdinal(below);
  return above === '1' ? withArticle(part) : `${sayNumber(above)} ${part.replace('half', 'halve')}s`;
}

export function withArticle(noun: string): string {
  return `${/^([aei]|o(?!ne)|hour)/i.test(noun) ? 'an' : 'a'} ${noun}`;
}
