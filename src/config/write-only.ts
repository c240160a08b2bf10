import { usageError } from '../base/errors.ts';
import { isObject, type JsonObject } from '../base/json.ts';
import { providerCalled, splitModelName } from './providers.ts';
import { requestField } from './requests.ts';
import { discreet, MASKED_KEY } from './secrets.ts';
import { Server } from './servers.ts';
import { ModelSettings } from './settings.ts';

/** What a reply shows in place of a secret. Sent back, it keeps that secret. */
const MASK = '***';
const MASKED_URL = /[=/?&#]\*\*\*/;
const ADDRESS = /(url|endpoint)$/i;
/** A webhook's arguments, variables and the words to respell may have any names, such as "Turkey". */
const ANY_NAMES = new Set(['parameters', 'pagetools', 'variables', 'pronunciations']);
/** Behind one address there may be many sites, and these headers choose among them. */
const ROUTING_HEADER = /^headers\.(.*host|forwarded)$/;

/** The keys whose values are entries with secrets of their own, and all that decides where an entry sends them. */
const DESTINATIONS = new Map([
  ['tools', toolAddress],
  ['webhooks', toolAddress],
  ['chat_model_settings', modelAddress],
]);

export function masked(definition: JsonObject): JsonObject {
  return mapValues(definition, (value, key) =>
    DESTINATIONS.has(key) ? mapEntries(value, maskedEntry) : maskedEntry({ [key]: value })[key],
  );
}

/** Puts the stored secrets back in place of masks, but only where they will go to the same address as before. */
export function unmasked(next: JsonObject, stored: JsonObject): JsonObject {
  return mapValues(next, (value, key) => {
    const destination = DESTINATIONS.get(key);
    if (!destination) return restored({ [key]: value }, [[{ [key]: stored[key] }]], key, () => '')[key];
    const before = [stored[key]].flat().filter(isObject);
    const shown = before.map((old) => JSON.stringify(maskedEntry(old)));
    return mapEntries(value, (entry, index, count) => {
      const text = JSON.stringify(entry);
      const likeliestFirst = [
        before.filter((_, at) => shown[at] === text && at === index && count === before.length),
        before.filter((_, at) => shown[at] === text),
        before.filter(({ name }) => name === entry.name),
        before,
      ];
      return restored(entry, likeliestFirst, Array.isArray(value) ? `${key}[${index}]` : key, destination);
    });
  });
}

/** All of an entry's secrets come from one stored entry, and there must be no doubt which. */
function restored(
  entry: JsonObject,
  candidates: JsonObject[][],
  label: string,
  destination: (entry: JsonObject) => string,
): JsonObject {
  if (!hiddenIn(entry).some(isMasked)) return entry;
  for (const group of candidates) {
    const fitting = group.flatMap((old) => {
      const filled = filledFrom(old, entry);
      return !hiddenIn(filled).some(isMasked) && destination(filled) === destination(old) ? [filled] : [];
    });
    if (new Set(fitting.map((filled) => JSON.stringify(filled))).size > 1) break;
    if (fitting[0]) return fitting[0];
  }
  throw usageError(
    `${label} has ${MASK} for a secret, but no one secret is stored for that address.`,
    'Give the secret itself: a stored one is never sent to a new address.',
  );
}

function filledFrom(old: JsonObject, entry: JsonObject): JsonObject {
  const known = new Map(hiddenIn(old).map((hidden) => [hidden.place, hidden]));
  return mapHidden(entry, ({ place, value }) => {
    const hidden = known.get(place);
    return hidden?.shown === value ? hidden?.value : value;
  });
}

function toolAddress(entry: JsonObject): string {
  const routing = hiddenIn(entry).filter(({ place }) => ROUTING_HEADER.test(place));
  const url = Server.peek(requestField(entry), 'url')?.[1].value;
  return JSON.stringify([url, ...routing.map(({ place, value }) => [place, value])]);
}

function modelAddress(settings: JsonObject): string {
  const read = (key: 'base_url' | 'provider' | 'llm_name') =>
    String(ModelSettings.peek(requestField(settings), key)?.[1].value ?? '').trim();
  const [url, provider, name] = [read('base_url'), read('provider'), read('llm_name')];
  if (url) return `at ${url}`;
  if (provider) return providerCalled(provider) ?? '';
  return name ? (splitModelName(name).provider ?? '') : 'openai';
}

/** A value that a reply hides, wholly or in part. */
interface Hidden {
  value: unknown;
  shown: string;
  /** Within its entry, and the same for every spelling. */
  place: string;
}

function isMasked({ value, shown }: Hidden): boolean {
  return shown === MASK ? value === MASK : MASKED_URL.test(String(value));
}

function maskedEntry(entry: JsonObject): JsonObject {
  return mapHidden(entry, ({ shown }) => shown);
}

function hiddenIn(entry: JsonObject): Hidden[] {
  const found: Hidden[] = [];
  mapHidden(entry, (hidden) => found.push(hidden));
  return found;
}

function mapHidden(entry: JsonObject, change: (hidden: Hidden) => unknown, within = ''): JsonObject {
  const holdsSecrets = within === 'headers.' || within === 'env.';
  return mapValues(entry, (value, key) => {
    const place = within + (holdsSecrets ? key : key.replaceAll('_', '')).toLowerCase();
    if (value === null || value === undefined || value === '' || ANY_NAMES.has(place)) return value;
    if (holdsSecrets || MASKED_KEY.test(key)) return change({ value, shown: MASK, place });
    if (ADDRESS.test(key) && typeof value === 'string')
      return change({ value, shown: discreet(value), place });
    return mapEntries(value, (part, index) => mapHidden(part, change, `${place}${index || ''}.`));
  });
}

/** Changes an object, or each object in a list. */
export function mapEntries(
  value: unknown,
  change: (entry: JsonObject, index: number, count: number) => JsonObject,
) {
  if (!Array.isArray(value)) return isObject(value) ? change(value, 0, 1) : value;
  return value.map((item, index) => (isObject(item) ? change(item, index, value.length) : item));
}

function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
