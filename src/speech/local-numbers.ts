import { anyOf } from './english/rule.ts';
import { UNITS } from './english/written-forms.ts';
import type { Reading } from './respellings.ts';

/** One language of n2words. */
interface NumberWords {
  toCardinal(value: string): string;
  toOrdinal(value: string): string;
  toCurrency(value: string): string;
}

/** Undefined leaves the match as it is written. */
type Rule = [pattern: string, say: (groups: string[], before: string) => string | undefined];

const raw = String.raw;
// biome-ignore format: a table
const CURRENCIES: Record<string, string> = {
  '€': 'EUR', $: 'USD', '£': 'GBP', '₹': 'INR', '₽': 'RUB', '₺': 'TRY', zł: 'PLN', Kč: 'CZK',
  EUR: 'EUR', USD: 'USD', GBP: 'GBP', CHF: 'CHF', JPY: 'JPY', R$: 'BRL',
};
const SIGN = `(${Object.keys(CURRENCIES).join('|').replaceAll('$', '\\$')})`;
/** The languages whose `toCurrency` counts euros. */
const IN_EUROS = /^(de-DE|el-GR|es-ES|fi-FI|fr-FR|fr-BE|hr-HR|it-IT|lt-LT|lv-LV|nl-NL|pt-PT)$/;
/** Elsewhere in the Americas, `$` is the local money. */
const OWN_DOLLAR = /^(AR|CA|CL|CO|MX|UY)$/;
const SPACE = '[ \u00a0\u202f]';
/** A number that is part of a code, a time, a range or a word is left to the voice. */
const START = raw`(?<![\p{L}\d+\-–:/$]|\d[.,'’]|\d${SPACE})`;
const END = raw`(?![\p{L}\d\-–/]|[.,:'’]\d|${SPACE}\d)`;

/** Reads nothing in a language that n2words lacks. */
export async function loadNumberReader(locale: Intl.Locale): Promise<(text: string) => Reading[]> {
  const { region, script } = new Intl.Locale(locale.language).maximize();
  // Given a script that it does not need, Intl overlooks the region.
  const brief = new Intl.Locale(locale.script === script ? `${locale.language}-${locale.region}` : locale);
  const own = [brief.baseName, locale.baseName];
  for (const name of [...own, `${locale.language}-${region}`, `${locale.language}-${script}-${region}`]) {
    const words: NumberWords | undefined = await import(`n2words/${name}`).catch(() => undefined);
    if (words) return readerOf(rulesFor(brief, words, IN_EUROS.test(name)));
  }
  return () => [];
}

/** At each place the first rule that matches is taken. */
function readerOf(rules: Rule[]): (text: string) => Reading[] {
  const patterns = rules.map(([pattern, say]) => [new RegExp(START + pattern, 'uy'), say] as const);
  return (text) => {
    const readings: Reading[] = [];
    for (let from = /\d/.test(text) ? 0 : text.length; from < text.length; from++) {
      for (const [pattern, say] of patterns) {
        pattern.lastIndex = from;
        const groups = pattern.exec(text)?.slice(1);
        if (!groups) continue;
        const to = pattern.lastIndex;
        const said = say(groups, text.slice(0, from));
        if (said) readings.push({ from, to, said });
        from = to - 1;
        break;
      }
    }
    return readings;
  };
}

function rulesFor(locale: Intl.Locale, words: NumberWords, countsEuros: boolean): Rule[] {
  const parts = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).formatToParts(1_234_567.5);
  const mark = (type: string) => parts.find((part) => part.type === type)?.value ?? '';
  const group = /\s/.test(mark('group')) ? SPACE : `[${mark('group').replace(/['’]/, "'’")}]`;
  const number = raw`((?:[1-9]\d{0,2}(?:${group}\d{3}){1,4}|[1-9]\d{0,5}|0)(?:[${mark('decimal')}]\d{1,6})?)`;
  const plain = (written: string) =>
    written
      .split(mark('decimal'))
      .map((digits) => digits.replace(/\D/g, ''))
      .join('.');

  /** `amount` in words, with what the locale writes around it. A lone 1 takes the gender of its noun. */
  const around = (amount: string, options: Intl.NumberFormatOptions) =>
    new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 0, useGrouping: false })
      .formatToParts(Number(amount))
      .filter(({ type }) => type !== 'decimal' && type !== 'fraction')
      .map(({ type, value }) => (type === 'integer' && amount !== '1' ? words.toCardinal(amount) : value))
      .join('');

  const money = (sign = '', written = '') => {
    const currency = CURRENCIES[sign];
    const amount = plain(written);
    if (sign === '$' && OWN_DOLLAR.test(locale.region ?? '')) return undefined;
    const [whole = '', cents = ''] = amount.split('.');
    const named = { style: 'currency', currency, currencyDisplay: 'name' } as const;
    if (cents.length > 2) return around(amount, named);
    if (currency === 'EUR' && countsEuros) return words.toCurrency(amount);
    const change = Number(cents.padEnd(2, '0'));
    return `${around(whole, named)} ${change > 0 ? words.toCardinal(String(change)) : ''}`;
  };

  /** German days take the ending that the word before them asks for. */
  const day = (digits: string, before: string) => {
    if (locale.language !== 'de') return undefined;
    const ending = /\b(am|vom|zum|dem|den|ab|bis|seit) $/i.test(before)
      ? 'n'
      : /\bder $/i.test(before)
        ? ''
        : 'r';
    return words.toOrdinal(String(Number(digits))) + ending;
  };
  const isOldYear = (digits: string) => /^1[1-9]\d\d$/.test(digits);
  const dates = new Intl.DateTimeFormat(locale, { dateStyle: 'long', timeZone: 'UTC', calendar: 'gregory' });
  const date = (year = '', month = '', digits = '', before = '') => {
    const time = new Date(Date.UTC(Number(year), Number(month) - 1, Number(digits)));
    if (time.getUTCDate() !== Number(digits) || time.getUTCMonth() !== Number(month) - 1) return undefined;
    return dates
      .format(time)
      .replace(/^(\d+)\./, (dotted) => day(digits, before) ?? dotted)
      .replace(/(?<!\S)([2-9]|\d{2,})(?!\S)/g, (part) => (isOldYear(part) ? part : words.toCardinal(part)));
  };
  const months = Array.from({ length: 12 }, (_, month) =>
    new Date(2000, month).toLocaleString(locale, { month: 'long' }),
  ).join('|');
  /** "2,5 Millionen": the money is named after the scale, which is left to the voice. */
  const notScaled = raw`(?!${SPACE}(?:[MmBb]il|Mio|Mrd))`;

  return [
    [raw`(\d{4})-(\d\d)-(\d\d)${END}`, ([y, m, d], before) => date(y, m, d, before)],
    [raw`(\d\d?)[./](\d\d?)[./](\d{4})${END}`, ([d, m, y], before) => date(y, m, d, before)],
    [raw`([1-9]|[12]\d|3[01])\.(?= (?:${months}))`, ([digits = ''], before) => day(digits, before)],
    [raw`${number}${SPACE}?${SIGN}(?![\p{L}\d])`, ([amount, sign]) => money(sign, amount)],
    [`${SIGN}${SPACE}?${number}${END}${notScaled}`, ([sign, amount]) => money(sign, amount)],
    [
      `${number}${SPACE}?%`,
      ([amount = '']) => around(plain(amount), { style: 'unit', unit: 'percent', unitDisplay: 'long' }),
    ],
    // Ordinals, units and counts that end in "one" are said by their grammar, which the voice knows better.
    // Three digits or more with no separator may be a code, a year or a number to dial.
    [
      raw`${number}${END}(?!(?<!\d{3})\. |(?<=(?<!1)1) \p{L}|${SPACE}?(?:[µμ°¼-¾⅐-⅞]|${anyOf(UNITS)}(?!\p{L})))`,
      ([amount = '']) => (/^(?![1-9]00$)\d{3,}$/.test(amount) ? undefined : words.toCardinal(plain(amount))),
    ],
  ];
}
