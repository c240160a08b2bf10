import { isObject } from './json.ts';

const HIDDEN = '[hidden]';
/** A shorter secret may be part of an ordinary word or number, so it is blanked only where it stands alone. */
const UNMISTAKABLE = 8;

/** Blanks credentials, as they are and as JSON or a URL would spell them, out of every string in `value`. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  const spellings = new Set(secrets.filter(Boolean).flatMap(spellingsOf));
  if (spellings.size === 0) return value;
  const longestFirst = [...spellings].sort((one, other) => other.length - one.length);
  return blank(value, new RegExp(longestFirst.map(patternFor).join('|'), 'g'), spellings) as T;
}

/** For a message about a server: it also loses the login and the query of every URL in it. */
export function redactMessage(text: string, secrets: readonly string[]): string {
  return redact(text, secrets)
    .replace(/(:\/\/)[^\s/]*@/g, '$1')
    .replace(/(\/[^\s?"'/]*)\?[^\s"']+/g, '$1');
}

function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inForm = String(new URLSearchParams({ '': secret })).slice(1);
  return [
    secret,
    inJson,
    inJson.replaceAll('/', '\\/'),
    inForm,
    encodeURIComponent(Buffer.from(secret).toString()),
  ];
}

function patternFor(spelling: string): string {
  const literal = spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // An escape, such as `\n` or `%3D`, ends in a letter or digit but is not part of the word that follows.
  const start = String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2})`;
  return spelling.length >= UNMISTAKABLE ? literal : String.raw`${start}${literal}(?![A-Za-z\d])`;
}

function blank(value: unknown, pattern: RegExp, spellings: Set<string>): unknown {
  if (typeof value === 'string') return value.replace(pattern, HIDDEN);
  if (typeof value === 'number') return spellings.has(String(value)) ? HIDDEN : value;
  if (Array.isArray(value)) return value.map((item) => blank(item, pattern, spellings));
  if (!isObject(value)) return value;
  // A weak password such as "text" must not break the shape of a result, whose keys and types are short words.
  const isShape = (key: string) => key.length < 2 * UNMISTAKABLE && /^[a-z]+$/i.test(key);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      isShape(key) ? key : key.replace(pattern, HIDDEN),
      key === 'type' && isShape(String(item)) ? item : blank(item, pattern, spellings),
    ]),
  );
}
