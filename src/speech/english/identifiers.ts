import { createRequire } from 'node:module';
import { sayDigits, sayInGroups, sayNumber, sayYear } from '../numbers.ts';
import { anyOf, DASH, END, guess, type Place, type Rule, raw, SPACE, START, settled, spell } from './rule.ts';
import { IDENTIFIER, SIGNS, STREETS, UNITS } from './written-forms.ts';

// What identifies rather than counts is said digit by digit.

/** These name a number only when it comes straight after them. */
const NUMBERED = raw`(?:order|invoice|ticket|booking|reservation|confirmation|account|policy|case|claim|card|voucher|member(?:ship)?|tracking|serial|receipt|prescription|flight(?: [A-Z\d]{2})?|room|rm|suite|ste|apartment|apt|flat|unit|locker|box|seat|gate|platform|bay|error|form|highway|hwy|no\.|ending(?: in| with)?|ends (?:in|with))s?`;
const DIALLED = '(?:call|dial|text|ring|phone|telephone|tel|fax|mobile|cell|whatsapp|reach|press|enter)';
/** Earlier items of a list, as in "rooms 101, 102 and 103". */
const EARLIER = raw`(?:#?[A-Z]{0,3}\d+[A-Z]?(?:,? (?:and|or|to)|,|[-–]) ?)*`;

const LABELLED = new RegExp(raw`\b(?:${IDENTIFIER}|${NUMBERED})\.?:? #?${EARLIER}$`, 'i');
const ANNOUNCED = new RegExp(
  raw`\b(?:${IDENTIFIER}\b(?:[^.?!]|(?<=\b\w\w)\.){0,60}?|booking|confirmation|room|flight|no\.)(?: (?:is|are|was|be|to|as)(?: now| still)?:?|:) #?${EARLIER}$`,
  'i',
);
const TO_DIAL = new RegExp(
  raw`\b${DIALLED}\b[.:]?(?:(?: [\w.']+){0,4} (?:on|at|is|to))? [*#]?${EARLIER}$`,
  'i',
);
const AS_VERB = /(?<!\b(your|the|this|that|for|of|on|my|our) )\b(order|claim|text|call|reach|enter) $/;
const COUNTED = new RegExp(
  raw`^(?: (?!(?:was|is|has|as|this|its|plus|unless|expires|ends|works|starts|opens|gives|gets)\b)\p{Ll}+s\b| (?:people|percent|feet)|${SPACE}?${anyOf(UNITS)}${END}|${SPACE}?[$€£])`,
  'u',
);
const AMOUNT_BEFORE =
  /\b(total|answer|result|sum|product|equals|makes|gives|balance|population|price|costs?|salary|comes to|times|plus|minus|divided|multiplied|squared|about|around|over|under|nearly|than|number of)\b[^.?!]*$|[=+×*÷][^.?!]*$/i;
const VERSION_BEFORE =
  /\b(version|ver\.|release|firmware|section|clause|chapter|figure|python|node(\.js)?|ios|macos|android|ubuntu|php) $|§ ?$/i;
const STREET_NEXT = new RegExp(
  raw`^ (?![AP]M\b)(?:[\p{Lu}\d][\w.'’]* ){1,3}(?:${anyOf(STREETS)}|Street|Avenue|Road|Boulevard|Drive|Lane|Way|Place|Court|Parkway)\b`,
  'u',
);

const PASSWORD_SIGNS: Record<string, string> = {
  '!': 'exclamation mark',
  '?': 'question mark',
  '.': 'dot',
  '#': 'hash',
  $: 'dollar sign',
};

const GAP = `(?:${SPACE}|${DASH}|\\.)`;
/** The last group must not begin something else, as in "555 0199 24 hours a day". */
const GROUPS = raw`((?:\+\d{1,3}${GAP}?|1${GAP}?(?=\())?(?:\(\d{1,5}\)${GAP}?)?\d{1,20}(?:${GAP}\d{1,10}){0,7})${END}(?![:/,]\d|(?<= \d\d?) (?:hours|days|[ap]\.?m)\b)`;

export const IDENTIFIER_RULES: Rule[] = [
  guess(
    raw`(?<=\b[Pp]ass(?:word|phrase)(?: is:?|:) ["“']?)(?=\S*[\d_@$#])(?=\S*[A-Za-z])([!#-&*+./-9?-Z_a-z-]*[!#-&*+\d@-Z_a-z])`,
    ([password = '']) =>
      [...password]
        .map(
          (char) =>
            PASSWORD_SIGNS[char] ??
            SIGNS.get(char) ??
            (/[A-Z]/.test(char) ? 'capital ' : '') + spellOut(char),
        )
        .join(' '),
  ),
  guess(raw`${START}(?<!\.)((?:\d{1,3}\.){3}\d{1,3})${END}(?!\.\d)`, ([address = ''], { before }) =>
    VERSION_BEFORE.test(before) ? undefined : address.split('.').map(sayDigits).join(' dot '),
  ),
  settled(raw`${START}(?<!\d[.,])${GROUPS}`, ([number = ''], place) => telephone(number, place)),
  settled(raw`${START}1${DASH}(8\d\d)${DASH}(?=\d*-?\p{Lu})`, ([area = '']) => `one , ${sayDigits(area)} ,`),
  guess(raw`(?<!\p{L})x ?(\d{2,5})${END}`, ([digits = ''], { before }) =>
    /\d{3}\D\d{4},? ?$/.test(before) || (digits.length > 2 && /(^|\p{L}{3},? |[(])$/u.test(before))
      ? `extension ${sayDigits(digits)}`
      : undefined,
  ),
  guess(raw`${START}([vV]?)(\d{1,5}(?:\.\d{1,5}){0,5})(?!\d)`, ([mark, number = ''], { before, after }) => {
    const parts = number.split('.');
    const isVersion = mark
      ? mark === 'v' || parts.length > 1
      : parts.length > (VERSION_BEFORE.test(before) ? 1 : 2);
    if (!isVersion || (parts.length === 1 && /^\p{L}/u.test(after))) return undefined;
    return `${mark && !/version $/i.test(before) ? 'version' : ''} ${parts.map(sayNumber).join(' point ')}`;
  }),

  // Bank accounts, then British and Canadian postcodes, then American ones.
  guess(raw`${START}([A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)${END}`, ([code = '']) =>
    spellOut(code),
  ),
  guess(raw`${START}([A-Z]{1,2}\d[A-Z\d]? \d(?:[A-Z]{2}|[A-Z]\d))${END}`, ([code = '']) => spellOut(code)),
  guess(
    raw`${START}([A-Z]{2}),? (\d{5})(?:-(\d{4}))?${END}`,
    ([state = '', zip = '', more]) =>
      `${spell(state)} ${sayDigits(zip)} ${more && `dash ${sayDigits(more)}`}`,
  ),
  guess(raw`${START}(\d{1,5})${END}`, ([house = ''], { after }) =>
    STREET_NEXT.test(after) ? sayHouseNumber(house) : undefined,
  ),
  settled(raw`${START}(\d{3,})${END}(?![.,:]\d|[-/][A-Z])`, ([digits = ''], place) =>
    isIdentifier(place) ? sayInGroups(digits) : undefined,
  ),
  guess(
    raw`${START}((?=[A-Za-z/-]{0,12}\d)[A-Za-z\d]{1,40}(?:[-/][A-Za-z\d]{1,40}){0,8})${END}(?![.,:]\d)`,
    ([code = ''], place) =>
      /[A-Z]|\d[a-f]$/.test(code) && !/[a-z]{3}/.test(code) && isIdentifier(place)
        ? sayCode(code)
        : undefined,
  ),
  guess(raw`${START}([A-Z]{4,8})${END}`, ([code = ''], place) =>
    /reference|confirmation|locator|booking|swift/i.test(place.before) && isIdentifier(place)
      ? spell(code)
      : undefined,
  ),
];

/** These come after the amounts, so that "5GB" is not taken for a code. */
export const CODE_RULES: Rule[] = [
  guess(
    raw`${START}((?=[A-Z/-]{0,12}\d)(?=[\d/-]{0,20}[A-Z])[A-Z\d]{1,40}(?:[-/][A-Z\d]{1,40}){0,8})${END}(?![.,:]\d)`,
    ([code = '']) => sayCode(code),
  ),
  // Letters and digits that keep changing places, as in a commit's hash.
  guess(
    raw`${START}((?=(?:[A-Za-z]{0,6}\d{1,12}[A-Za-z]{1,6}\d))[A-Za-z\d]{6,64}(?:-[a-f\d]{4,12}){0,4})${END}`,
    ([code = '']) => spellOut(code),
  ),
  guess(raw`(\d{5,})(?![.,]?\d)`, ([digits = ''], place) => {
    const isAmount = digits.endsWith('000') || isAmountHere(place);
    // Five digits are a code only when they stand alone.
    return isAmount || (digits.length === 5 && place.before.trim()) ? undefined : sayInGroups(digits);
  }),
];

/** Whether the words around a number say that it counts something. */
export function isAmountHere({ before, after }: Place): boolean {
  return COUNTED.test(after) || AMOUNT_BEFORE.test(before);
}

function isIdentifier({ before, after }: Place): boolean {
  const counts = COUNTED.test(after);
  if (/#$/.test(before)) return true;
  if (LABELLED.test(before)) return !(counts && (AS_VERB.test(before) || /(,|and|or|to) $/.test(before)));
  if (counts) return false;
  return TO_DIAL.test(before) || (ANNOUNCED.test(before) && !AMOUNT_BEFORE.test(before));
}

function sayHouseNumber(digits: string): string {
  if (digits.length === 4) return sayYear(digits);
  return digits.length > 4 ? sayDigits(digits) : sayNumber(digits);
}

function telephone(number: string, place: Place): string | undefined {
  const groups = number.match(/\d+/g) ?? [];
  const { length } = groups.join('');
  if (length < 6 || /^\+?\d+\.\d+$/.test(number) || /^\d{1,3}(\s000)+$/.test(number)) return undefined;
  const sizes = groups.map((group) => group.length).join(' ');
  const isRange =
    /^\d+[-–]\d+$/.test(number) &&
    (/00$|^(19|20)\d\d\D(19|20)\d\d$/.test(number) || COUNTED.test(place.after));
  const hasShape =
    (/^\+|\(|^0/.test(number) && length >= 8) ||
    (/^\d+(-\d+){2,}$/.test(number) && length >= 8) ||
    /^(1 )?3 3 4$|^4 4 4 4$/.test(sizes) ||
    (/^\d{3}-\d{4}$/.test(number) && !isRange);
  const isNamed =
    groups.length > 1 && !isRange && !/\b(room|seat|gate)s\b/i.test(place.before) && isIdentifier(place);
  const isUnbroken = groups.length === 1 && length >= 8 && (hasShape || isIdentifier(place));
  if (!hasShape && !isNamed && !isUnbroken) return undefined;
  const isDialled = hasShape || TO_DIAL.test(place.before) || /phone|mobile|our number/i.test(place.before);
  const written = isUnbroken && isDialled ? groupedForDialling(number, place.region) : number;
  return `${number.startsWith('+') ? 'plus' : ''} ${sayInGroups(written)}`;
}

/** Each country groups its numbers in its own way. The library is loaded only for one that has no groups. */
function groupedForDialling(number: string, region: string): string {
  const phones: typeof import('libphonenumber-js/min') = createRequire(import.meta.url)(
    'libphonenumber-js/min',
  );
  const formatter = new phones.AsYouType(phones.isSupportedCountry(region) ? region : undefined);
  const grouped = formatter.input(number);
  return formatter.isPossible() ? grouped : number;
}

/** One short number is said whole, as in "B12", and a long run of capitals may be a word, as in "SAVE20". */
function sayCode(code: string): string {
  const numbers = code.match(/\d+/g) ?? [];
  if (/\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]{2}/.test(code)) return spellOut(code);
  const isShort = numbers.every((digits) => digits.length <= 2);
  return code.replace(/\d+|[A-Za-z]+|./g, (part) => {
    if (/\d/.test(part)) return ` ${isShort ? sayNumber(part) : sayInGroups(part)} `;
    if (part === '-' && isShort && numbers.length === 1) return ' ';
    return /^[A-Z]{4,}$/.test(part) ? part : spellOut(part);
  });
}

function spellOut(code: string): string {
  const joints: Record<string, string> = { ' ': ' , ', '-': ' dash ', '/': ' slash ' };
  return code.replace(
    /./g,
    (char) => joints[char] ?? (/\d/.test(char) ? `${sayDigits(char)} ` : spell(char)),
  );
}
