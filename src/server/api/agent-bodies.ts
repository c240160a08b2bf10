import { z } from 'zod';
import { isObject, type JsonObject } from '../../base/json.ts';
import { Field } from '../../config/field.ts';
import { Profile } from '../../config/profiles.ts';
import { ModelSettings } from '../../config/settings.ts';
import { readBy } from './openapi.ts';

const ENTRY_SPELLINGS: Record<string, string> = {
  server_url: 'url',
  serverurl: 'url',
  server_label: 'name',
  auth_token: 'authToken',
  authtoken: 'authToken',
};

/** A body with the keys of `own`, and a profile's. The config's reader checks those, by the same schemas as a file. */
export function withProfile<Shape extends z.ZodRawShape>(own: Shape) {
  const body = z.looseObject(own);
  const { documents: _, ...profile } = (Profile.schema as z.ZodObject).shape;
  const described = z.looseObject({
    ...profile,
    chat_model_settings: ModelSettings.schema.optional(),
    ...own,
  });
  readBy.set(body, described);
  return body;
}

/** One spelling for the keys that a reader of the API looks for, and no nulls. */
export function tidied(body: JsonObject): JsonObject {
  // It refuses what is nested too deeply to walk.
  Field.root(body, { label: 'The request', origin: 'network', folder: '', warn() {} });
  const tidy = renamed(body, (key) => key.toLowerCase());
  const spell = (key: string) => ENTRY_SPELLINGS[key.toLowerCase()] ?? key;
  if (Array.isArray(tidy.tools))
    tidy.tools = tidy.tools.map((entry) => (isObject(entry) ? renamed(entry, spell) : entry));
  return Object.fromEntries(
    Object.entries(tidy).filter(([, value]) => value !== null && value !== undefined),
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
