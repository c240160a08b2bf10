import { sayDigits, sayFraction, sayNumber, sayOrdinal, sayPair, sayYear } from './numbers.ts';
import {
  ABBREVIATIONS,
  CURRENCIES,
  MONTHS,
  PERIODS,
  SCALES,
  SHOUTED_WORDS,
  SIGNS,
  TITLES,
  UNITS,
} from './written-forms.ts';

/** A word as it is said, a letter to be said by name (`"b."`), or a mark of punctuation. */
export interface SpokenWord {
  text: string;
  /** Once this is said, the written text has been voiced up to here. */
  end: number;
}

export function isMark(word: SpokenWord): boolean {
  return /^[,.;:?!]$/.test(word.text);
}

/** `say` takes the pattern's groups, with `''` for those that did not match. */
type Rule = [pattern: RegExp, say: (...groups: string[]) => string];

const raw = String.raw;
const rule = (pattern: string, say: Rule[1]): Rule => [new RegExp(pattern, 'uy'), say];

function anyOf(table: ReadonlyMap<string, string>): string {
  const longestFirst = [...table.keys()].sort((a, b) => b.length - a.length);
  return `(${longestFirst.map((key) => key.replace(/[$.*+]/g, '\\$&')).join('|')})`;
}

const END = raw`(?![\p{L}\d])`;
const NUMBER = raw`(\d{1,3}(?:,\d{3}){1,5}(?!\d)(?:\.\d{1,20})?|\d{1,30}(?:\.\d{1,20})?|(?<![\p{L}\d.])\.\d{1,20})`;
const SCALE = `(?:${anyOf(SCALES)}| (thousand|million|billion|trillion))`;
const MONTH = raw`(${MONTHS.join('|')}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?:\.(?= \d))?)`;
const DAY = '(3[01]|[12]\\d|0?[1-9])(?:st|nd|rd|th)?';
const HALF_DAY = raw` ?([aApP])\.?[mM]${END}`;
/** An abbreviation's dot, unless it also ends the sentence. */
const INNER_DOT = raw`(?:\.(?!\s*$|\s+\p{Lu}))?`;
const AMOUNT_NEXT = raw`[$€£¥₹]?\.?\d`;

/** At each place the first rule that matches is taken. */
const RULES: Rule[] = [
  rule(raw`${anyOf(TITLES)}\.?(?= \p{Lu})`, (title) => TITLES.get(title) ?? ''),
  rule(raw`${anyOf(ABBREVIATIONS)}${END}`, (short) => ABBREVIATIONS.get(short) ?? ''),
  rule(raw`(?:No\. ?|#)(?=\d)`, () => 'number'),

  rule(raw`(\d{4})-(1[0-2]|0[1-9])-${DAY}(?:T(?=\d)|${END})`, (year, month, day) => date(month, day, year)),
  rule(raw`(1[0-2]|0?[1-9])/${DAY}/(\d{4})${END}`, date),
  rule(raw`${DAY}[/.](1[0-2]|0?[1-9])[/.](\d{4})${END}`, (day, month, year) => date(month, day, year)),
  rule(raw`${MONTH} ${DAY}(?:,? (\d{4}))?${END}(?![:%]|[.,]\d)`, date),
  rule(raw`${DAY} (?:of )?${MONTH}${END}`, (day, month) => `${sayOrdinal(day)} of ${monthName(month)}`),
  rule(raw`${MONTH}(?= \d{4})`, monthName),
  rule(raw`(2[0-4]|[01]?\d):([0-5]\d)(?::[0-5]\d(?:\.\d+)?)?(?!\d)(?:${HALF_DAY}${INNER_DOT})?`, time),
  rule(raw`(1[0-2]|0?[1-9])(?:\.([0-5]\d))?${HALF_DAY}${INNER_DOT}`, time),

  rule(
    raw`((?:\+\d{1,3}[ .-]?)?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}|\+\d{1,3}(?:[ -]\d{2,4}){2,5}|\d{3}-(?!\d\d00)\d{4})${END}`,
    telephone,
  ),
  rule(raw`(\d{1,5}(?:\.\d{1,5}){2,5})`, (parts) => parts.split('.').map(sayNumber).join(' point ')),
  rule(`${anyOf(CURRENCIES)} ?${NUMBER}(?:${SCALE}${END})?`, (sign, amount, short, long) =>
    money(sign, amount, SCALES.get(short) ?? long),
  ),
  rule(raw`${NUMBER}${SCALE}? ?${anyOf(CURRENCIES)}${END}`, (amount, short, long, sign) =>
    money(sign, amount, SCALES.get(short) ?? long),
  ),
  rule(raw`${NUMBER}(?:st|nd|rd|th)${END}`, sayOrdinal),
  rule(raw`(?:(\d\d)|(?<=['’]|\b(?:the|my|your|his|her|their|early|mid|late)[ -]))(\d0)['’]?s${END}`, decade),
  rule(`${NUMBER}[ \u00a0\u202f]?${anyOf(UNITS)}(?![\\p{L}\\d]|['’-]\\p{L})`, (amount, unit) =>
    counted(amount, UNITS.get(unit)),
  ),
  rule(`${NUMBER}(k|M|bn)${END}`, (amount, scale) => `${sayNumber(amount)} ${SCALES.get(scale)}`),
  // Over five or ten it is more often a score than a fraction.
  rule(raw`(1(?=/[2-9])|2(?=/3)|3(?=/[48])|[57](?=/8))/([23468])${END}(?!/)`, sayFraction),
  rule(raw`(1[1-9]\d\d|20\d\d)${END}(?![.,]\d| (?!(?:was|is|has|as)\b)\p{Ll}+s\b| people)`, sayYear),
  rule(raw`(\d{7,})(?<!000)(?!\.?\d)`, sayDigits),
  rule(NUMBER, sayNumber),

  rule(raw`(?:(?<=[\d%])[-–:]|(?<=[\d%] )[-–] (?![\d.,]+ ?=))(?=${AMOUNT_NEXT})`, () => 'to'),
  rule(raw`(?<![\p{L}\d])[-–](?=${AMOUNT_NEXT})|(?<=\d )-(?= [\d.,]+ ?=)`, () => 'minus'),
  rule(raw`(?<=\d)x(?=\d)`, () => 'by'),
  rule(raw`(?<=\d )/(?= \d)`, () => 'divided by'),
  rule(raw`(?<=\d)/(?=\d)`, () => 'out of'),
  rule(`/${anyOf(PERIODS)}${END}`, (period) => `per ${PERIODS.get(period)}`),
  rule(anyOf(SIGNS), (sign) => SIGNS.get(sign) ?? ''),

  rule(raw`((?:[A-Za-z]\.){1,7}[A-Za-z])${END}${INNER_DOT}`, spell),
  rule(raw`([A-Z])\.(?= \p{Lu})(?<!I\.)`, spell),
  rule(raw`(?<=[\p{L}\d])\.(?=\p{Ll})`, () => 'dot'),
  rule(raw`(\p{Lu}{2,})['’]?(s?)(?![\p{Ll}\p{M}'’])`, capitals),
  rule(raw`((?<=\d)\p{Lu}|\p{Lu}(?=[\d&/])|(?<=\p{Ll} )A(?![\p{L}'’]))(?!\p{Ll})`, spell),
  // Capitals inside a word part it, as in "GitHub".
  rule(raw`((?:\p{Lu}\p{M}*)?[\p{Ll}\p{M}]+(?:['’]\p{Ll}+)?|\p{Lu}+(?:['’]\p{L}+)?|\p{Lo}+)`, (word) =>
    word.toLowerCase(),
  ),

  rule('[…()—–\n]|(?<= )-+(?= )|--+', () => ','),
  rule('([,.;:?!])', (mark) => mark),
];

/** English text as a person would say it: "$7.25" is "seven dollars and twenty five cents". */
export function spokenWords(text: string): SpokenWord[] {
  const words: SpokenWord[] = [];
  for (let start = 0; start < text.length; ) {
    const { said, end } = readAt(text, start);
    const parts = said.split(/[\s-]+/).filter(Boolean);
    for (const [index, part] of parts.entries()) {
      const word = { text: part.replaceAll('’', "'"), end: index === parts.length - 1 ? end : start };
      const last = words.at(-1);
      if (!isMark(word) || (last && !isMark(last))) words.push(word);
      // Of several marks together the strongest is kept.
      else if (last) Object.assign(last, last.text === ',' ? word : { end });
    }
    start = end;
  }
  return words;
}

/** How the text that begins at `start` is said, and where that piece of it ends. */
export function readAt(text: string, start: number): { said: string; end: number } {
  for (const [pattern, say] of text[start] === ' ' ? [] : RULES) {
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (match) return { said: say(...match.slice(1).map((group) => group ?? '')), end: pattern.lastIndex };
  }
  return { said: '', end: start + 1 };
}

function spell(letters: string): string {
  return letters.toLowerCase().replaceAll('.', '').replace(/./gu, '$&. ');
}

/** Longer runs keep their capitals: only a dictionary can tell "NASA" from "UCLA". */
function capitals(letters: string, plural: string): string {
  if (SHOUTED_WORDS.has(letters)) return letters.toLowerCase() + plural;
  if (letters.length > 3) return letters + plural;
  return spell(letters).trim() + (plural && "'s");
}

function counted(amount: string, name = ''): string {
  const unit = amount === '1' ? name.replace('|', '').replace('feet', 'foot') : name.replace('|', 's');
  return `${sayNumber(amount)} ${unit}`;
}

function money(sign: string, amount: string, scale: string): string {
  const name = CURRENCIES.get(sign) ?? '';
  if (scale) return `${sayNumber(amount)} ${scale} ${name.replace('|', 's')}`;
  const [whole = '', fraction = ''] = amount.split('.');
  if (!/dollar|euro|pound/.test(name) || !/^\d\d?$/.test(fraction)) return counted(amount, name);

  const cents = String(Number(fraction.padEnd(2, '0')));
  if (cents === '0') return counted(whole || '0', name);
  const change = counted(cents, name.includes('pound') ? 'pence' : 'cent|');
  return /[1-9]/.test(whole) ? `${counted(whole, name)} and ${change}` : change;
}

/** Takes a name, its abbreviation or its number. */
function monthName(month: string): string {
  return MONTHS[Number(month) - 1] ?? MONTHS.find((name) => name.startsWith(month.slice(0, 3))) ?? month;
}

function date(month: string, day: string, year: string): string {
  return `${monthName(month)} ${sayOrdinal(day)} ${year && sayYear(year)}`;
}

function decade(century: string, tens: string): string {
  const year = century ? sayYear(century + tens) : sayNumber(tens);
  return `${year.replace(/y$/, 'ie')}s`;
}

function time(hours: string, minutes: string, half: string): string {
  const hour = Number(hours);
  const onTheHour = half ? '' : hour > 12 || hour === 0 ? 'hundred' : "o'clock";
  return `${sayNumber(String(hour))} ${sayPair(minutes || '00') || onTheHour} ${half && spell(`${half}m`)}`;
}

function telephone(number: string): string {
  const groups = number.split(/\D+/).filter(Boolean);
  return `${number.startsWith('+') ? 'plus' : ''} ${groups.map(sayDigits).join(' , ')}`;
}
