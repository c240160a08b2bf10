import { z } from 'zod';
import { usageError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { Profile } from '../../config/profiles.ts';
import { requestField } from '../../config/requests.ts';
import { ModelSettings } from '../../config/settings.ts';
import { mapEntries } from '../../config/write-only.ts';
import { readBy } from './openapi.ts';

/** Of keys, of servers, and of webhook tools. */
const MOST_ITEMS = 200;
/** The other spellings of an entry's keys, in lower case. */
const ALIASES = {
  url: ['server_url', 'serverurl'],
  name: ['server_label'],
  authToken: ['auth_token'],
  api_key: ['apikey'],
  llm_name: ['llmname'],
  max_llm_tokens: ['maxtokens'],
  base_url: ['azure_endpoint'],
  ...{ provider: [], headers: [], allowed_tools: [], require_approval: [], timeout: [], disabled: [] },
};
const SPELLINGS = new Map(
  Object.entries(ALIASES).flatMap(([key, others]) =>
    [key.toLowerCase(), ...others].map((other) => [other, key]),
  ),
);

/** A body with the keys of `own`, and a profile's. The config's reader checks those, by the same schemas as a file. */
export function withProfile<Shape extends z.ZodRawShape>(own: Shape, alsoRead: z.ZodType = z.object({})) {
  const body = z.looseObject(own);
  const { documents: _, ...profile } = (Profile.schema as z.ZodObject).shape;
  const described = z.looseObject({
    ...(alsoRead as z.ZodObject).shape,
    ...profile,
    chat_model_settings: ModelSettings.schema.optional(),
    ...own,
  });
  readBy.set(body, described);
  return body;
}

/** One spelling for the keys that a reader of the API looks for. */
export function tidied(body: JsonObject): JsonObject {
  // It refuses what is nested too deeply to walk.
  requestField(body);
  const tidy = renamed(body, (key) => key.toLowerCase().replace(/^colors$/, 'colours'));
  const lists = {
    keys: Object.keys(tidy),
    servers: tidy.tools,
    'webhook tools': tidy.webhooks,
    'page tools': tidy.page_tools,
  };
  for (const [items, list] of Object.entries(lists)) {
    if (Array.isArray(list) && list.length > MOST_ITEMS) {
      throw usageError(`The request has more than ${MOST_ITEMS} ${items}.`, 'Leave some out.');
    }
  }
  const spell = (key: string) => SPELLINGS.get(key.toLowerCase()) ?? key;
  for (const key of ['tools', 'webhooks', 'chat_model_settings']) {
    if (key in tidy) tidy[key] = mapEntries(tidy[key], (entry) => renamed(entry, spell));
  }
  return tidy;
}

export function withoutNulls(body: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(body).filter(([, value]) => value !== null && value !== undefined),
  );
}

/** A key keeps its spelling where the new one is taken, so that the reader can complain of the repeat. */
export function renamed(object: JsonObject, spell: (key: string) => string): JsonObject {
  const taken = new Set(Object.keys(object));
  const rename = (key: string) => {
    const name = taken.has(spell(key)) ? key : spell(key);
    taken.add(name);
    return name;
  };
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));
}
