import { sayNumber, sayOrdinal } from '../numbers.ts';
import { anyOf, END, guess, INNER_DOT, type Place, type Rule, raw, START } from './rule.ts';
import { ABBREVIATIONS, DIRECTIONS, LABELS, STREETS, TITLES } from './written-forms.ts';

/** With a capital, these open a sentence or go on with an address. They are nobody's name. */
const NO_NAME =
  /^\.?,? (A|An|The|This|That|These|Those|There|Here|It|Its|I|We|You|They|He|She|Our|Your|Their|His|Her|My|Please|Thanks?|If|When|Where|What|Which|How|Is|Are|Do|Does|Can|Could|Would|Will|Shall|Just|Let|See|Call|Come|Go|Take|Turn|Look|Ask|Bring|Use|Enter|Ring|Parking|And|But|Or|So|Then|Also|At|In|On|For|From|To|Near|Next|After|Suite|Ste|Apt|Apartment|Unit|Floor|North|South|East|West|[NS][EW])\b/;
const HOUSE_NUMBER =
  /\b\d+[A-Za-z]? (?!(?:AM|PM|[A-Z][a-z]+day)\b)([NSEW]\.? )?(\p{Lu}[\p{L}'’]+ ){1,3}$|\b\d+(st|nd|rd|th) $/u;
const AFTER_PREPOSITION =
  /\b(on|at|to|off|along|down|up|onto|of|and) (?![A-Z][a-z]+day )(\p{Lu}[\p{L}'’]+ ){1,2}$/u;
const STREET = raw`(?:${anyOf(STREETS)}|Street|Avenue|Road|Boulevard|Drive|Lane|Way)`;

const NUMERAL = '(?=[IVXL])((?:XL|L?X{0,3})(?:IX|IV|V?I{0,3}))';
const BEFORE_NUMERAL =
  /\b(chapter|part|volume|vol\.|book|act|scene|section|article|appendix|phase|stage|level|type|class|grade|title|war|bowl|schedule|tier)s? ([IVX]+(,| and| to| or) )*$/i;
const BEFORE_REGNAL =
  /\b(Henry|Edward|George|Charles|William|Elizabeth|Richard|James|Louis|Philip|Napoleon|Paul|Pius|Leo|Benedict|Ramesses|(King|Queen|Pope|Emperor|Mr\.?|Dr\.?)( \p{Lu}[\p{L}.]+){1,3}) $/u;

export const NAME_RULES: Rule[] = [
  // After a name, "Sr." is senior.
  guess(raw`(?<=\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+,? )Sr${END}${INNER_DOT}`, 'senior'),
  guess(raw`(?<=\d(?:st|nd|rd|th) )[Ff]lr?${END}${INNER_DOT}`, 'floor'),
  guess(raw`(?<=\p{L} )[Nn]o\.(?= (?:is|was|and|or|for|on)\b)`, 'number'),
  guess(
    raw`${START}([123])(?= (?:Samuel|Kings|Chronicles|Corinthians|Thessalonians|Timothy|Peter|John) \d)`,
    ([book = '']) => sayOrdinal(book),
  ),
  guess(`${START}${anyOf(STREETS)}${END}(?=(.{0,12}))${INNER_DOT}`, ([short = '', next = ''], place) =>
    isStreet(short, next, place) ? STREETS.get(short) : undefined,
  ),
  guess(
    raw`(?<=\d |\b(?:on|at) )${anyOf(DIRECTIONS)}\.?(?= (?:[\p{Lu}\d][\p{L}\d]+ ){1,2}${STREET}${END})`,
    ([short = '']) => DIRECTIONS.get(short),
  ),
  guess(raw`(?<=\b${STREET}\.?,? )(?=([NS][EW]))\2${END}`, ([, short = '']) => DIRECTIONS.get(short)),
  guess(
    raw`${START}${anyOf(TITLES)}\.?(?= (?:\p{Lu}|and Mr|& Mr|(?:de|van|von|al|el|da|di|bin)\b))`,
    ([title = '']) => TITLES.get(title),
  ),
  guess(
    raw`${START}([A-Za-z]{1,4}\.?):? ?(?=[#(+]?\d|(?<=[Rr]ef\. )[A-Z]+[-/]?\d)`,
    ([label = ''], { before }) =>
      // "5 min. 10 people" has a unit, and "Plan C. 10 people" a letter.
      /\d $/.test(before) && /min|sec/.test(label)
        ? undefined
        : label === 'C.'
          ? undefined
          : LABELS.get(label.toLowerCase()),
  ),
  guess(raw`${START}${anyOf(ABBREVIATIONS)}(?:(?<=/)|${END})${INNER_DOT}`, ([short = '']) =>
    ABBREVIATIONS.get(short),
  ),
  guess(raw`${START}${NUMERAL}${END}(?!['’]\p{Ll}\p{Ll}|['’][md])`, ([numeral = ''], place) =>
    romanNumeral(numeral, place),
  ),
];

/** "St" and "Dr" are also titles. `next` is what follows the letters. */
function isStreet(short: string, next: string, { before }: Place): boolean {
  const beforeName = /^\.? \p{Lu}/u.test(next) && !NO_NAME.test(next);
  if (!TITLES.has(short))
    return /(\p{Lu}[\p{L}'’]*|\d(st|nd|rd|th)) $/u.test(before) || (short.length > 2 && !beforeName);
  if (!beforeName)
    return short === 'St' || /(\p{Lu}\p{L}*|\d\w\w) $/u.test(before.replace(/^(The|A|Our|Your) $/, ''));
  return HOUSE_NUMBER.test(before)
    ? !/(Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w* $/.test(before)
    : short === 'St' && AFTER_PREPOSITION.test(before);
}

function romanNumeral(numeral: string, { before, after }: Place): string | undefined {
  const values = [...numeral].map((letter) => ({ I: 1, V: 5, X: 10 })[letter] ?? 50);
  const total = values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0);
  if (total === 0 || numeral === 'L' || numeral === 'XL') return undefined;
  // As in "the part I need" and "Thanks, George I will".
  const mayBePronoun = numeral === 'I' && /^ \p{Ll}/u.test(after);
  if (BEFORE_NUMERAL.test(before) && !(mayBePronoun && /\b\p{Ll}+ $/u.test(before)))
    return sayNumber(String(total));
  if (BEFORE_REGNAL.test(before) && !mayBePronoun && (numeral.length > 1 || !/^\. \p{Lu}/u.test(after))) {
    return `the ${sayOrdinal(String(total))}`;
  }
  return /^(II|III|VII|VIII)$/.test(numeral) ? sayNumber(String(total)) : undefined;
}
