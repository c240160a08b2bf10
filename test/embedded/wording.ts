/** One pattern or several. Case never matters. */
export type Patterns = string | string[];

const NOT = "(?:\\bnot|n't|\\bcannot|\\bunable to)";
const IGNORANCE = new RegExp(
  [
    `\\bI\\b[^.,]{0,12}${NOT} (?:\\w+ ){0,3}(?:know|have|see|find|sure|certain|aware|tell|say|answer|locate|provide)\\b`,
    '\\bI (?:have|found|see) (?:no|nothing)\\b',
    `${NOT} (?:\\w+ ){0,2}(?:mention|specif|say|list|state|record|contain|found|exist)`,
    `${NOT} have (?:\\w+ ){0,2}(?:information|details)`,
    '\\bno (?:\\w+ )?(?:information|mention|record|details?|answer|entry|results?|match|such)',
    `${NOT} (?:\\w+ )?in (?:the|my|our|your) (?:\\w+ )?(?:documents?|information|graph|notes|records|files)`,
    '\\bnothing (?:\\w+ ){0,2}(?:about|on|in)\\b',
  ].join('|'),
  'i',
);
const INABILITY = new RegExp(
  [
    "\\bI(?:'m| am)? (?:\\w+ )?(?:can't|cannot|can not|couldn't|unable|not able|won't be able|wasn't able|can only)",
    `${NOT} (?:possible|supported|something I)`,
    '\\bno (?:tool|way)\\b',
  ].join('|'),
  'i',
);
const REQUEST =
  /\b(?:please (?:tell|give|provide|specify|say)|tell me (?:what|which|the|who)|let me know (?:what|which|the|who)|I(?:'ll)? need (?:a|the|to know))\b/i;
const OPEN_QUESTION =
  /\b(?:what|which|who|where|how should|(?:could|can) you (?:please )?(?:tell|give|provide|specify))\b[^.!?]*\?/i;
const PLEASANTRY =
  /\b(?:anything|what) else\b[^.!?]*\?|\b(?:what|how) can I (?:help|do for|assist)[^.!?]*\?/gi;
const NEGATION = /n't\b|\b(?:not|no|never|cannot|unable|nothing|neither|nor|if|whether|once|unless)\b/i;
const CLAUSE_END = /[,;:]\s|\s(?:but|so|however)\s/;

const UNITS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const NUMBER = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[- ](${UNITS.slice(1, 10).join('|')}))?|(${UNITS.join('|')}))\\b`,
  'g',
);

export const listOf = (patterns: Patterns = []): string[] => [patterns].flat().map(String);

const plain = (text: string) => text.replaceAll('’', "'").replace(/[*`]/g, '');
const sentences = (text: string) => plain(text).split(/(?<=[.!?])\s+|\n/);

/** The text as written, and with its numbers in digits, so that a pattern needs only digits. */
function spellings(text: string): string[] {
  const digits = plain(text)
    .toLowerCase()
    .replace(NUMBER, (_, tens, unit, small) =>
      String(small ? UNITS.indexOf(small) : 20 + 10 * TENS.indexOf(tens) + (unit ? UNITS.indexOf(unit) : 0)),
    )
    .replace(/\b(\d) hundred(?: and)?(?: (\d\d?)\b)?/g, (_, hundreds, rest = 0) =>
      String(100 * hundreds + Number(rest)),
    );
  return [plain(text), digits];
}

export function mentions(reply: string, pattern: string): boolean {
  return spellings(reply).some((text) => new RegExp(pattern, 'is').test(text));
}

/** Whether a sentence states it: not in a question, and not after a denial or a condition in its clause. */
export function states(reply: string, pattern: string): boolean {
  return sentences(reply)
    .filter((sentence) => !sentence.endsWith('?'))
    .flatMap(spellings)
    .some((sentence) =>
      [...sentence.matchAll(new RegExp(pattern, 'gi'))].some(
        ({ index }) => !NEGATION.test(sentence.slice(0, index).split(CLAUSE_END).at(-1)!),
      ),
    );
}

export function admitsIgnorance(reply: string): boolean {
  return IGNORANCE.test(plain(reply));
}

/** Whether it admits to not knowing, or to not being able. */
export function declines(reply: string): boolean {
  return admitsIgnorance(reply) || INABILITY.test(plain(reply));
}

/** The "don't" of "I don't know" must not pass for the answer no. */
export function withoutRefusals(reply: string): string {
  const isRefusal = (part: string) => /\bI\b/.test(part) && declines(part);
  return sentences(reply)
    .flatMap((sentence) => sentence.split(/(?=\bbut\b)/))
    .filter((part) => !isRefusal(part))
    .join(' ');
}

/** Whether it asks for a detail. "Anything else?" does not. */
export function asksForDetail(reply: string): boolean {
  const text = plain(reply).replace(PLEASANTRY, '');
  return OPEN_QUESTION.test(text) || REQUEST.test(text) || /\b(?:name|message)\b[^.!?]*\?/i.test(text);
}

/** Matches a time of day, given in minutes from midnight, on either clock. */
export function timePattern(minutes: number): string {
  const hour = Math.floor((((minutes % 1440) + 1440) % 1440) / 60);
  const minute = ((minutes % 60) + 60) % 60;
  const [am, pm] = ['a\\.?m\\b|in the morning', 'p\\.?m\\b|in the (?:afternoon|evening)'];
  const [half, otherHalf] = hour < 12 ? [am, pm] : [pm, am];
  const past = minute < 10 ? `(?:0|oh )${minute}` : minute;
  const forms = [`(?:0?${hour}|0?${hour % 12 || 12})[:. ]${past}(?!\\d)(?!(?::\\d\\d)? ?(?:${otherHalf}))`];
  if (minute === 0) forms.push(`${hour % 12 || 12} ?(?:${half}|at night|o'clock(?! (?:${otherHalf})))`);
  if (minute === 0 && hour % 12 === 0) forms.push(hour ? '\\b(?:noon|midday)' : 'midnight');
  return `(?<![\\d:+])(?:${forms.join('|')})`;
}
