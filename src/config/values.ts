import { z } from 'zod';
import { isWebUrl } from '../base/http.ts';
import { isTimeZone } from '../base/local-time.ts';

// The kinds of value that keys take. Each error message finishes the sentence "It takes ...".

/** YAML turns an unquoted `8080` or `true` into something that is not text, but text is what was meant. */
const anyText = z.union([z.string(), z.number(), z.boolean()], 'text').transform(String);

export const text = anyText.transform((value) => value.trim());

export const texts = z.array(anyText, 'a list, such as ["one", "two"]');

export const textsByName = z.record(z.string(), anyText, 'names and their values, such as {"NAME": "value"}');

export const yesOrNo = z.union([z.boolean(), z.stringbool()], 'true or false');

/** `misleading` matches spellings that are numbers, but not the ones that were meant. */
export function numeric(expected: string, isValid: (value: number) => boolean, misleading?: RegExp) {
  return z
    .union([z.number(), z.string()], expected)
    .refine((typed) => !misleading?.test(String(typed)), expected)
    .transform(Number)
    .refine((value) => Number.isFinite(value) && isValid(value), expected);
}

/** Much of the world writes sixteen thousand as 16.000. */
export const THOUSANDS_POINT = /\.\d{3}$/;

export function wholeNumber(most: number) {
  return numeric(
    `a whole number from 1 to ${most}${most < 1000 ? '' : ', with no point or comma'}`,
    (value) => Number.isInteger(value) && value >= 1 && value <= most,
    THOUSANDS_POINT,
  );
}

export const tokenLimit = wholeNumber(10_000_000).describe('The most tokens in one reply.');

const WEB_URL = 'a URL that starts with http:// or https://';

export const webUrl = z
  .string(WEB_URL)
  .trim()
  .max(8192, { error: 'a URL of at most 8192 characters', abort: true })
  .refine(isWebUrl, { error: WEB_URL, abort: true });

export const baseUrl = webUrl
  .refine((url) => !new URL(url).username && !new URL(url).password, 'a URL with no user name or password')
  .transform((url) => url.replace(/\/+$/, ''));

const ORIGIN = 'an exact origin such as https://example.com, with no path or wildcard';

export const origin = z
  .string(ORIGIN)
  .trim()
  .refine((url) => /^https?:\/\/[^/\\?#@*\s;,'"]+\/?$/i.test(url) && URL.canParse(url), ORIGIN)
  .transform((url) => new URL(url).origin);

const COLOUR = 'a colour in quotes, such as "#1a73e8"';

export const colour = z.string(COLOUR).regex(/^#[0-9a-fA-F]{6}$/, COLOUR);

const FONT = 'font names such as "Inter, sans-serif", or the URL of a font file';

export const font = z
  .string(FONT)
  .trim()
  .refine((value) => /^[\p{L}\p{N} ,'"._-]{1,200}$/u.test(value) || isFontFile(value), FONT);

/** A style sheet, which is what font services hand out, cannot be used. */
function isFontFile(url: string): boolean {
  return webUrl.safeParse(url).success && /\.(woff2?|ttf|otf)$/i.test(new URL(url).pathname);
}

export const languageTag = text
  .transform((tag) => tag.replaceAll('_', '-'))
  .refine(isLanguageTag, 'a BCP 47 language tag, such as de or pt-BR')
  .transform((tag) => new Intl.Locale(tag).baseName);

/** By the grammar alone, "german" would be a tag too. */
function isLanguageTag(tag: string): boolean {
  try {
    return new Intl.Locale(tag).language.length <= 3;
  } catch {
    return false;
  }
}

export const timeZone = text.refine(isTimeZone, 'the name of a time zone, such as Europe/London');

export function oneOf<const Word extends string>(...words: [Word, ...Word[]]) {
  return z.enum(words, `one of ${words.join(', ')}`);
}
