import { usageError } from '../base/errors.ts';
import { isObject, type JsonObject } from '../base/json.ts';
import { discreet } from './secrets.ts';

/** What a reply shows in place of a secret. Sent back, it keeps that secret. */
const MASK = '***';
const SECRET = /^(auth_?token|api_?key|client_?secret)$/i;
const ADDRESS = /(url|endpoint)$/i;
/** A webhook's own arguments may have any names. */
const FREE_FORM = /^parameters$/i;

/** A value that a reply hides, wholly or in part. `entry` is the server, webhook or model that it is for. */
interface Hidden {
  value: unknown;
  shown: string;
  entry: JsonObject;
  /** Within the entry. */
  place: string;
}

export function masked(definition: JsonObject): JsonObject {
  return mapHidden(definition, ({ shown }) => shown);
}

/** Puts the stored secrets back in place of masks, but only where they will go to the same address as before. */
export function unmasked(next: JsonObject, stored: JsonObject): JsonObject {
  const known: Hidden[] = [];
  mapHidden(stored, (hidden) => known.push(hidden));
  return mapHidden(next, ({ value, entry, place }) => {
    if (value !== MASK && !/=\*\*\*|\/\/\*\*\*@/.test(ADDRESS.test(place) ? String(value) : '')) return value;
    const fitting = known.filter(
      (old) => old.place === place && old.shown === value && destination(old.entry) === destination(entry),
    );
    const namesakes = fitting.length > 1 ? fitting.filter((old) => old.entry.name === entry.name) : fitting;
    if (new Set(namesakes.map((old) => old.value)).size === 1) return namesakes[0]?.value;
    throw usageError(
      `The ${place} of ${entry.name ?? 'an entry'} is masked, but none is stored for that address.`,
      'Give the secret itself: a stored one is never sent to a new address.',
    );
  });
}

/** All that decides where an entry's secrets are sent. */
function destination(entry: JsonObject): string {
  const hasProvider = Object.entries(entry).some(([key, value]) => /^provider$/i.test(key) && value);
  const parts = Object.entries(entry).flatMap(([key, value]) => {
    if (/^provider$/i.test(key) || (!hasProvider && /^llm_?name$/i.test(key))) return String(value);
    if (!ADDRESS.test(key) || !value) return [];
    const url = URL.parse(String(value));
    return url ? url.origin + url.pathname : String(value);
  });
  return JSON.stringify(parts.sort());
}

function mapHidden(definition: JsonObject, change: (hidden: Hidden) => unknown): JsonObject {
  const inObject = (object: JsonObject, entry: JsonObject, path: string[]): JsonObject =>
    Object.fromEntries(
      Object.entries(object).map(([key, value]) => [
        key,
        inValue(value, entry, [...path, key.toLowerCase()]),
      ]),
    );

  function inValue(value: unknown, entry: JsonObject, path: string[]): unknown {
    const key = path.at(-1) ?? '';
    if (value === null || value === '' || (path.length === 1 && FREE_FORM.test(key))) return value;
    if (Array.isArray(value)) return value.map((item) => (isObject(item) ? inObject(item, item, []) : item));
    if (isObject(value))
      return entry === definition ? inObject(value, value, []) : inObject(value, entry, path);
    const isSecret = SECRET.test(key) || path[0] === 'headers';
    if (!isSecret && !ADDRESS.test(key)) return value;
    return change({ value, shown: isSecret ? MASK : discreet(String(value)), entry, place: path.join('.') });
  }
  return inObject(definition, definition, []);
}
