import { sayDigits, sayNumber, sayYear } from '../numbers.ts';
import { guess, type Place, type Rule, raw, spell } from './rule.ts';
import { ADDRESS_PARTS, SIGNS } from './written-forms.ts';

// E-mail and web addresses, file names and paths. Whoever hears one must be able to type it.

const EMAIL = /^[^@]+@[^@]+\.\p{L}{2,}$/u;
const HOST_OR_FILE = /^[^,;]*[\p{L}\d_)]\.[a-z][a-z\d]+([/?#:].*)?$|^\.[a-z]{2,}$/u;
const PATH = /^(~|\.{1,2})?\/[\p{L}.][^/]*\/|^(~|\.{1,2})\/.|^[A-Za-z]:\\|^\\\\|^[a-z]+:\/\//u;
const AROUND = /^[("'“‘[<]+|[.,;:!?)"'”’\]>]+$/g;

export const ADDRESS_RULES: Rule[] = [
  guess(raw`(\p{L}+|\d+|\S)`, ([part = ''], place) =>
    isInAddress(part, place) ? sayPart(part, place) : undefined,
  ),
];

function isInAddress(part: string, { before, after }: Place): boolean {
  const rest = part + (/^\S*/.exec(after)?.[0] ?? '');
  // What is left may be only the punctuation of the sentence.
  if (!/[\p{L}\d/\\]/u.test(rest)) return false;
  const whole = (before.slice(before.search(/\S*$/)) + rest).replace(AROUND, '');
  return EMAIL.test(whole) || HOST_OR_FILE.test(whole) || PATH.test(whole);
}

/** Undefined for an ordinary word. */
function sayPart(part: string, { before }: Place): string | undefined {
  if (/^(19|20)\d\d$/.test(part)) return sayYear(part);
  if (/^\d/.test(part)) return part.length > 2 ? sayDigits(part) : sayNumber(part);
  const known = ADDRESS_PARTS.get(part.toLowerCase()) ?? (part === '<' ? undefined : SIGNS.get(part));
  const areInitials = /^[a-z]$/i.test(part) || (/^[a-z]{2}$/.test(part) && before.endsWith('.'));
  return known ?? (areInitials ? spell(part) : undefined);
}
