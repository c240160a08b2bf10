import { sayNumber, sayOrdinal, sayPair, sayYear } from '../numbers.ts';
import {
  anyOf,
  DASH,
  END,
  guess,
  INNER_DOT,
  type Place,
  type Rule,
  raw,
  SPACE,
  START,
  settled,
  spell,
} from './rule.ts';
import { MONTHS, WEEKDAYS } from './written-forms.ts';

const SHORT_MONTH = '(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)';
const MONTH = raw`(${MONTHS.join('|')}|${SHORT_MONTH}(?:\.(?= \d))?)`;
const DAY = '(3[01]|[12]\\d|0?[1-9])(?:st|nd|rd|th)?';
const YEAR = raw`(?:,? ((?:1[5-9]|2[01])\d\d))?`;
const HALF_DAY = raw`${SPACE}?([aApP])\.?[mM]${END}${INNER_DOT}`;
const NOT_A_TIME = raw`(?![:%]|[.,]\d|${SPACE}?[aApP]\.?[mM]${END})`;
const DAY_OR_MONTH = `(?:${anyOf(WEEKDAYS)}|${SHORT_MONTH}|\\w+day|${MONTHS.join('|')})`;

/** Elsewhere the day is written first. */
const MONTH_FIRST = /^(US|CA|PH)$/;
const BEFORE_DATE =
  /\b(on|by|until|till|from|due|before|after|since|through|dated?|starts?|starting|ends?|ending|closed|expires?|(date|birthday|deadline|appointment) is|\w+day|mon|tues?|wed|thu(rs)?|fri|sat|sun)[.,:]? $|\d\/\d\d? ?(to|and|or|[-–]) ?$/i;
const BEFORE_SCORE = /\b(scor\w+|rat(ed|ings?)|gave|got|marks?|page|step|question|passed|grade)\b[^.,]*$/i;
const AFTER_SHARE = /^ (of|stars?|points?|marks?|cups?|tsp|tbsp|inch|miles?|hours?|\p{Ll}+ed)\b/u;
const BEFORE_EXPIRY = /\b(exp(ir\w+|\.)?|valid (thru|through|until))( date)?( is| in)?:? $/i;
const BEFORE_VERSE =
  /\b(Genesis|Exodus|Leviticus|Numbers|Deuteronomy|Joshua|Judges|Ruth|Samuel|Kings|Job|Psalms?|Proverbs|Ecclesiastes|Isaiah|Jeremiah|Ezekiel|Daniel|Matthew|Mark|Luke|John|Acts|Romans|Corinthians|Galatians|Ephesians|Philippians|Colossians|Thessalonians|Timothy|Hebrews|James|Peter|Revelation|Surah?|Qur'?an|[Cc]hapter) $/;

export const DATE_RULES: Rule[] = [
  guess(raw`${START}(UTC|GMT)(?=[-+−]\d)`, ([zone = '']) => spell(zone)),
  settled(
    raw`(\d{4})([-/.])(1[0-2]|0[1-9])\2${DAY}(T(?=\d\d:)|${END})`,
    ([year = '', , month = '', day = '', time], place) => `${date(month, day, year, place)} ${time && 'at'}`,
  ),
  settled(
    raw`(?<!\d[-/.])(\d\d?)([-/.])(\d\d?)\2((?:19|2[01])\d\d|(?<=/)\d\d)${END}(?![-/.]\d)`,
    ([one = '', , other = '', year = ''], place) => numericDate(one, other, year, place),
  ),
  guess(raw`(1[0-2]|0[1-9])/(20[2-9]\d|[2-9]\d)${END}(?!/)`, ([month = '', year = ''], { before }) => {
    const isExpiry =
      year.length === 4 || (BEFORE_EXPIRY.test(before) && (Number(year) > 31 || /card/i.test(before)));
    return isExpiry ? `${monthName(month)} ${sayYear(year.padStart(4, '20'))}` : undefined;
  }),
  guess(raw`(?<![\d/])(\d\d?)/(\d\d?)${END}(?!/|\.\d)`, ([one = '', other = ''], place) =>
    isShortDate(one, other, place) ? numericDate(one, other, '', place) : undefined,
  ),
  settled(
    `${START}${MONTH} ${DAY}(?:${DASH}${DAY})?${YEAR}${END}${NOT_A_TIME}`,
    ([month = '', day = '', last, year]) =>
      `${monthName(month)} ${sayOrdinal(day)} ${last && `to ${sayOrdinal(last)}`} ${year && sayYear(year)}`,
  ),
  settled(
    `${DAY}(?: ?${DASH} ?${DAY})? (?:of )?${MONTH}${YEAR}${END}`,
    ([day = '', last, month = '', year], place) =>
      `${the(place)} ${sayOrdinal(day)} ${last && `to the ${sayOrdinal(last)}`} of ${monthName(month)} ${year && sayYear(year)}`,
  ),
  guess(raw`${START}(${SHORT_MONTH})${END}${INNER_DOT}`, ([month = ''], place) =>
    // These are names and words too.
    /Jan|Mar|Jun/.test(month) && !isInCalendar(place) ? undefined : monthName(month),
  ),
  guess(`${START}${anyOf(WEEKDAYS)}${END}${INNER_DOT}`, ([day = ''], place) =>
    /Sat|Sun|Wed/.test(day) && !isInCalendar(place) ? undefined : WEEKDAYS.get(day),
  ),
  guess(raw`(?<=${DAY_OR_MONTH}\.? ?)${DASH}(?= ?${DAY_OR_MONTH})`, 'to'),
  guess(
    raw`(?:(\d\d)|(?<=['’]|\b(?:the|my|your|his|her|their|early|mid|late)[ -]))(\d0)['’]?s${END}`,
    decade,
  ),

  guess(
    raw`(\d{1,3}):([1-9]\d{0,2})${END}(?!${HALF_DAY})`,
    ([chapter = '', verse = ''], { before, after }) =>
      BEFORE_VERSE.test(before)
        ? `${sayNumber(chapter)} ${/^[-–]\d/.test(after) ? 'verses' : 'verse'} ${sayNumber(verse)}`
        : undefined,
  ),
  guess(
    raw`(?<=UTC|GMT|:\d\d:\d\d(?:\.\d+)?)([-+−])(\d\d?)(?::?([0-5]\d))?${END}(?!:)`,
    ([sign, hours, minutes]) =>
      `${sign === '+' ? 'plus' : 'minus'} ${sayNumber(String(Number(hours)))} ${sayPair(minutes || '00')}`,
  ),
  guess(raw`(?<=:\d\d(?:\.\d+)?)Z${END}`, spell('UTC')),
  guess(
    raw`${START}(Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/([A-Z][a-z]+(?:_[A-Z][a-z]+)*)`,
    ([area, city = '']) => `${area} , ${city.replaceAll('_', ' ')}`,
  ),
  settled(raw`(2[0-4]|[01]?\d):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?!\d)(?:${HALF_DAY})?`, time),
  settled(raw`(1[0-2]|0?[1-9])(?:\.([0-5]\d))?()${HALF_DAY}`, time),
  guess(raw`(2[0-3]|[01]?\d)\.([0-5]\d)()()${END}(?!\.\d)`, (groups, place) =>
    isDottedTime(place) ? time(groups) : undefined,
  ),
  settled(raw`(?<=\d${SPACE}?[aApP]\.?[mM]\.? ?|noon ?)${DASH}(?= ?(?:\d|noon|midnight))`, 'to'),
];

/** Whether "12/25" is a date, and not a score or a fraction. */
function isShortDate(one: string, other: string, { before, after }: Place): boolean {
  if (AFTER_SHARE.test(after) && !/^0/.test(one)) return false;
  if (BEFORE_DATE.test(before)) return !/ by $/.test(before) || !/^[13]\/[234]$/.test(`${one}/${other}`);
  if (BEFORE_SCORE.test(before)) return false;
  const isShare = Number(one) <= Number(other) && /^([2-8]|10|16|20)$/.test(other);
  return !isShare || /^0/.test(one);
}

/** As in "at 9.30" and "9.30-17.00", which is how Britain writes a time. */
function isDottedTime({ before, after, region }: Place): boolean {
  if (/^ ?(to|[-–]) ?\d\d?[.:]\d\d ?[ap]\.?m/i.test(after)) return true;
  const isAmount = /^ ?(%|[$€£]|(each|per|a|pounds?|euros?|dollars?|\p{L}{1,2}(?<!on|to|in|or))\b)/u.test(
    after,
  );
  return (
    !MONTH_FIRST.test(region) &&
    !isAmount &&
    /\b(at|until|till|from) (\d\d?\.\d\d ?(to|[-–]) ?)?$/i.test(before)
  );
}

const NEAR_CALENDAR_BEFORE = new RegExp(
  raw`(\b(on|every|until|to)|${DAY_OR_MONTH}\.? ?(,|and|or|[-–/&])) ?$`,
);
const NEAR_CALENDAR_AFTER = new RegExp(raw`^(,? \d|:| ?(,|to|and|or|[-–/&])? ?${DAY_OR_MONTH}\b)`);

function isInCalendar({ before, after }: Place): boolean {
  const isName = /\bto $/.test(before) && !new RegExp(raw`${DAY_OR_MONTH}\.? to $`).test(before);
  return (NEAR_CALENDAR_BEFORE.test(before) && !isName) || NEAR_CALENDAR_AFTER.test(after);
}

/** Takes a name, its abbreviation or its number. */
function monthName(month: string): string {
  return MONTHS[Number(month) - 1] ?? MONTHS.find((name) => name.startsWith(month.slice(0, 3))) ?? month;
}

/** The region's order, or the other one if only that makes a date. */
function numericDate(one: string, other: string, year: string, place: Place): string | undefined {
  const orders = [
    [one, other],
    [other, one],
  ];
  if (!MONTH_FIRST.test(place.region)) orders.reverse();
  const isDate = ([month, day]: string[]) =>
    MONTHS[Number(month) - 1] && Number(day) >= 1 && Number(day) <= 31;
  const [month, day] = orders.find(isDate) ?? [];
  return month && day && date(month, day, year, place);
}

function date(month: string, day: string, year: string, place: Place): string {
  const saidYear = year.length === 2 ? sayPair(year) || 'two thousand' : year && sayYear(year);
  return MONTH_FIRST.test(place.region)
    ? `${monthName(month)} ${sayOrdinal(day)} ${saidYear}`
    : `${the(place)} ${sayOrdinal(day)} of ${monthName(month)} ${saidYear}`;
}

function the({ before }: Place): string {
  return /\b(the|your|our|my) $/i.test(before) ? '' : 'the';
}

function decade([century, tens = '']: string[]): string {
  const year = century ? sayYear(century + tens) : sayNumber(tens);
  return `${year.replace(/y$/, 'ie')}s`;
}

function time([hours, minutes, seconds, half]: string[]): string {
  const hour = Number(hours);
  const onTheHour = half ? '' : hour > 12 ? 'hundred' : "o'clock";
  const past = sayPair(minutes || '00');
  const clock = hour === 0 && !past && !half ? 'midnight' : `${sayNumber(String(hour))} ${past || onTheHour}`;
  const count = (seconds ?? '').replace(/^0/, '');
  const exactly = Number(count) > 0 ? `and ${sayNumber(count)} second${count === '1' ? '' : 's'}` : '';
  return `${clock} ${half && spell(`${half}m`)} ${exactly}`;
}
