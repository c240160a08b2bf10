import { sayFraction, sayNumber, sayOrdinal, sayYear, withArticle } from '../numbers.ts';
import { isAmountHere } from './identifiers.ts';
import {
  anyOf,
  DASH,
  END,
  guess,
  INNER_DOT,
  type Place,
  plain,
  type Rule,
  raw,
  SPACE,
  START,
  settled,
} from './rule.ts';
import { CURRENCIES, MEASURES, SCALES, UNITS } from './written-forms.ts';

const GROUPED = raw`(?:\d{1,3}(?:,\d{3}){1,5}|\d\d?(?:,\d\d){1,3},\d{3})(?!\d)(?:\.\d{1,20})?`;
const NUMBER = raw`(${GROUPED}|\d{1,30}(?:\.\d{1,20})?|(?<![\p{L}\d.])\.\d{1,20})`;
const SCALE = `(?:${anyOf(SCALES)}| (thousand|million|billion|trillion))`;
const CURRENCY = anyOf(CURRENCIES);
const UNIT = raw`${anyOf(UNITS)}(?![\p{L}\d]|['’]\p{L}|(?<=\P{L}\p{L})-\p{L}|(?<=x) ?[$€£\d])(?:(?<=\p{L})${INNER_DOT})?`;
const MEASURE = `(${MEASURES.join('|')})${END}`;
/** With a sign of its own, or a slash. Over five or ten it is more often a score than a fraction. */
const FRACTION = raw`([¼-¾⅐-⅞]|\d{1,3}⁄\d{1,3}|(?<![\d/])(?:1/[23468]|2/3|3/[48]|[57]/8|(?:1?[1359]|7|11)/(?:16|32)|[1-4]/5(?= of))(?![\d/]|\.\d))`;
const AMOUNT_NEXT = raw`[$€£¥₹]?\.?[\d¼-¾⅐-⅞]`;
const AMOUNT_BEFORE = raw`(?:[\d%°¼-¾⅐-⅞]|\d ?(?:°[CF]|[kKM]|${anyOf(UNITS)}))`;
const SUM_NEXT = raw`[$€£\d.,()+×*/ −-]{1,30}(?:=|is\b|equals)`;

export const AMOUNT_RULES: Rule[] = [
  settled(
    raw`${CURRENCY}${NUMBER}${DASH}${NUMBER}${SCALE}?${END}`,
    ([sign = '', least = '', most = '', short = '', long]) =>
      `${sayNumber(least)} to ${money(sign, most, SCALES.get(short) ?? long)}`,
  ),
  settled(
    `${CURRENCY}${SPACE}?${NUMBER}(?:${SCALE}${END})?`,
    ([sign = '', amount = '', short = '', long], place) =>
      money(sign, amount, SCALES.get(short) ?? long, describesNoun(place)),
  ),
  settled(`${NUMBER}${SCALE}?${SPACE}?${CURRENCY}${END}`, ([amount = '', short = '', long, sign = '']) =>
    money(sign, amount, SCALES.get(short) ?? long),
  ),
  guess(raw`${START}(\d\d?)p${END}`, ([amount = '']) => counted(amount, 'pence')),
  guess(raw`(?<=[$€£][\d.,]+ ?)(pp|pppn|pcm|pw|pa|ea)${END}${INNER_DOT}`, ([rate = '']) => RATES[rate]),
  settled(`${NUMBER}(?:st|nd|rd|th)${END}`, ([amount = '']) => sayOrdinal(amount)),

  settled(raw`(?:(\d{1,4})(?:${SPACE}|-(?=\d/))?)?${FRACTION}(?:${SPACE}?(?:${UNIT}|${MEASURE}))?`, fraction),
  guess(
    raw`(\d)['’′] ?(\d\d?)(?:["”″]|'')`,
    ([feet = '', inches = '']) => `${sayNumber(feet)} foot ${sayNumber(inches)}`,
  ),
  guess(
    raw`${NUMBER}(?:(["”])|${SPACE}?in(?:\.(?= \p{Ll})|\.(?=,)|(?=[.,)]| x |$)|(?<=\din)${END}))`,
    ([amount = '', quote], place) => {
      const isOtherwise = quote
        ? /(^|\s)["“][^"”]*$/.test(place.before)
        : /\b(check|sign|log|put|fit)/i.test(place.before);
      return isOtherwise ? undefined : counted(amount, 'inches', describesNoun(place));
    },
  ),
  guess(
    raw`(\d\d?)h ?([0-5]?\d)(?:m|min)?${END}`,
    ([hours = '', minutes = '']) =>
      `${counted(hours, 'hour|')} ${counted(String(Number(minutes)), 'minute|')}`,
  ),
  guess(raw`(\d)\*(?![\d(*])`, ([stars = '']) => `${sayNumber(stars)} star`),
  settled(`${NUMBER}(${SPACE}|-)?${UNIT}`, ([amount = '', gap, unit = ''], place) =>
    counted(amount, UNITS.get(unit), gap === '-' || describesNoun(place)),
  ),
  guess(`${NUMBER}(k|K|M|bn)${END}`, ([amount = '', scale = '']) =>
    // "4K" is a screen, and "5K" a run.
    scale === 'K' && amount.length === 1 ? undefined : `${sayNumber(amount)} ${SCALES.get(scale)}`,
  ),
  plain(raw`(?<![/\s]|^)/(?:${UNIT}|${MEASURE})`, ([unit = '', measure], { before }) =>
    /\d\S* ?\S*$/.test(before) ? `per ${measure || named(UNITS.get(unit), true)}` : undefined,
  ),
  guess(`(?<=\\bper )${UNIT}`, ([unit = '']) => named(UNITS.get(unit), true)),
  // With no number, only what can be nothing else is a unit.
  guess(
    raw`${START}(?=[µμ°]|[kcm][gml]${END}|kWh|[tT]b?sp|oz|lbs?${END}|sq\.? ft|mins|hrs|mph)${UNIT}`,
    ([unit = ''], { before }) => named(UNITS.get(unit), /\b(per|an?|one|each) $/i.test(before)),
  ),
];

/** These come after the codes. */
export const NUMBER_RULES: Rule[] = [
  settled(`(${GROUPED})`, ([amount = '']) => sayNumber(amount)),
  guess(raw`(\d{1,3}(?:[\u00a0\u202f]\d{3}| 000){1,4})${END}`, ([amount = '']) =>
    sayNumber(amount.replace(/\s/g, '')),
  ),
  plain(raw`(10[1-9]\d|1[1-9]\d\d|20\d\d)${END}(?![.,]\d)`, ([year = ''], place) =>
    isAmountHere(place) && !/\b(in|since|until|year) $/i.test(place.before) ? undefined : sayYear(year),
  ),
  plain(NUMBER, ([amount = '']) => sayNumber(amount)),

  plain(
    raw`(?<![\p{L}\d%°¼-¾⅐-⅞]|[\d%] (?=. ))${DASH}(?=${AMOUNT_NEXT})|(?<=[\d)] )${DASH}(?= ${SUM_NEXT})|(?<=\d)-(?=[\d.]+ ?=)`,
    'minus',
  ),
  plain(
    `(?<=${AMOUNT_BEFORE})(?:${DASH}|:)(?=${AMOUNT_NEXT})|(?<=${AMOUNT_BEFORE} )${DASH}(?= ${AMOUNT_NEXT})`,
    'to',
  ),
  guess(raw`(?<=${AMOUNT_BEFORE} ?)[x×](?= ?[$€£]?\d)`, (_, { before, after }) =>
    /^ ?[$€£]/.test(after) || IN_SUM.test(after) || /what is|what's/i.test(before) ? 'times' : 'by',
  ),
  guess(raw`(?<=[\d)\p{L}] ?)\*(?= ?[$€£(]?\d)`, (_, { before }) =>
    /\p{L}{2} $/u.test(before) ? undefined : 'times',
  ),
  guess(raw`(?<=[\d)\p{L}] ?)(?:\^|\*\*)(?= ?[-(]?\d)`, 'to the power of'),
  guess('(⁻?)([⁰¹²³⁴-⁹]{1,6})', ([minus, raised = '']) =>
    !minus && /^[²³]$/.test(raised)
      ? undefined
      : `to the power of ${minus && 'minus'} ${sayNumber(raised.normalize('NFKC'))}`,
  ),
  guess(raw`(?<=\d )/(?= \d)`, 'divided by'),
  guess(raw`(?<=\d)/(?=\d)`, (_, place) => slashBetweenNumbers(place)),
];

const IN_SUM = new RegExp(`^${SUM_NEXT}`);
const RATES: Record<string, string> = {
  pp: 'per person',
  pppn: 'per person per night',
  pcm: 'per month',
  pw: 'per week',
  pa: 'per year',
  ea: 'each',
};

function slashBetweenNumbers({ before, after }: Place): string {
  if (/^[\d.]+ ?=/.test(after)) return 'divided by';
  if (/\/\d+$/.test(before) || /^\d+\//.test(after) || /\d{4}$/.test(before)) return 'slash';
  // As in a blood pressure.
  return Number(/[\d.]+$/.exec(before)?.[0]) > Number.parseFloat(after) ? 'over' : 'out of';
}

/** As in "a $20 deposit" and "a 5 km walk", where the unit is singular. */
function describesNoun({ before, after }: Place): boolean {
  const noun = /^ (?!(?:is|was|will|of|for|to|in|on|at|and|or|from|back|per|has|have)\b)\p{L}/u;
  return /\b(an?|your|our) $/i.test(before) && noun.test(after);
}

function named(name = '', isOne = false): string {
  return isOne
    ? name.replace('|', '').replace('feet', 'foot').replace('inches', 'inch')
    : name.replace('|', 's');
}

function counted(amount: string, name?: string, isSingular = false): string {
  if (amount === '1' && name === 'pence') return 'one penny';
  return `${sayNumber(amount)} ${named(name, isSingular || amount === '1')}`;
}

function money(sign: string, amount: string, scale?: string, isSingular = false): string {
  const name = CURRENCIES.get(sign)?.replace('US', 'u. s.') ?? '';
  if (scale) return `${sayNumber(amount)} ${scale} ${named(name, isSingular)}`;
  const [whole = '', fraction = ''] = amount.split('.');
  if (!/dollar|euro|pound/.test(name) || !/^\d\d?$/.test(fraction)) return counted(amount, name, isSingular);

  const cents = String(Number(fraction.padEnd(2, '0')));
  if (cents === '0') return counted(whole || '0', name, isSingular);
  const change = counted(cents, name.includes('pound') ? 'pence' : 'cent|', isSingular);
  return /[1-9]/.test(whole) ? `${counted(whole, name, isSingular)} and ${change}` : change;
}

function fraction([whole, written = '', unit = '', measure]: string[], { before, after }: Place): string {
  const [above = '', below = ''] = written.normalize('NFKC').split(/[/⁄]/);
  const part = sayFraction(above, below);
  const name = UNITS.get(unit) ?? measure;
  if (whole) return `${sayNumber(whole)} and ${part} ${named(name)}`;
  const bare = part.replace(/^an? /, '');
  if (/\ban? $/i.test(before)) return `${bare} ${named(name, true)}`;
  if (!name) return bare === 'half' && /^ \p{L}/u.test(after) ? bare : part;
  return `${bare === 'half' ? bare : `${part} of`} ${withArticle(named(name, true))}`;
}
