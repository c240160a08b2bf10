import { isObject } from '../base/json.ts';

/** Shorter values, such as "true" or a port, are ordinary words more often than secrets. */
const SHORTEST_SECRET = 8;

/** Blanks credentials, as they are and as JSON or a URL would spell them, out of every string in `value`. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  const spellings = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  return spellings.length > 0 ? (blank(value, [...new Set(spellings)]) as T) : value;
}

function blank(value: unknown, spellings: string[]): unknown {
  if (typeof value === 'string') {
    return spellings.reduce((text, secret) => text.replaceAll(secret, '[hidden]'), value);
  }
  if (Array.isArray(value)) return value.map((item) => blank(item, spellings));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map((entry) => blank(entry, spellings) as [string, unknown]),
  );
}
