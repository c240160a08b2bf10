import { z } from 'zod';
import { isObject, type JsonObject } from '../base/json.ts';
import type { PageToolEntry, WebhookEntry } from './agent.ts';
import type { Field } from './field.ts';
import { keys, nested, type Values } from './keys.ts';
import {
  isEnabled,
  POLICY_KEYS,
  readEndpoint,
  readPolicy,
  TOOL_ALIASES,
  TOOL_KEYS,
  withDistinctNames,
} from './tool-entry.ts';
import { oneOf, text, yesOrNo } from './values.ts';

/** The key beside the arguments, in each request, that says who is calling. */
export const METADATA_KEY = 'session_metadata';

const Parameter = keys(
  {
    name: text.describe('Its key in the request.'),
    description: text.describe('What the model should put in it.'),
    type: oneOf('string', 'number', 'integer', 'boolean', 'array', 'object').describe('Default string.'),
    required: yesOrNo.describe('Default true.'),
    optional: yesOrNo.describe('The opposite of required.'),
  },
  { strict: true },
);

const DECLARATION = {
  description: text.describe('What it does. The model chooses by this.'),
  parameters: nested(
    z
      .union([z.array(Parameter.schema), z.looseObject({})])
      .describe('A list, or the JSON Schema of an object.'),
  ),
};

export const Webhook = keys(
  { name: text.describe('The tool appears as webhook/NAME.'), ...DECLARATION, ...TOOL_KEYS },
  { strict: true, aliases: { ...TOOL_ALIASES, apiKey: 'api_key' } },
);

const PAGE_TOOL_KEYS = {
  name: text.describe('The tool appears as page/NAME.'),
  ...DECLARATION,
  ...POLICY_KEYS,
};
export const PageTool = keys(PAGE_TOOL_KEYS, { strict: true });

export function readWebhooks(list: Field): WebhookEntry[] {
  return readEach(list, (entry) => {
    const values = Webhook.read(entry);
    const declared = readDeclaration(entry, values);
    if (!values.url) throw entry.error('has no "url".', 'Add the URL to post its calls to.');
    return { ...declared, ...readEndpoint(values.url, values) };
  });
}

export function readPageTools(list: Field): PageToolEntry[] {
  return readEach(list, (entry) => readDeclaration(entry, PageTool.read(entry)));
}

function readEach<Entry extends PageToolEntry>(list: Field, read: (entry: Field) => Entry): Entry[] {
  const entries = list.items().filter(isEnabled);
  return withDistinctNames(entries.map((entry) => entry.holding(read(entry))));
}

function readDeclaration(entry: Field, values: Values<typeof PAGE_TOOL_KEYS>): PageToolEntry {
  if (!values.name) throw entry.error('has no "name".', 'Add the name of the tool, such as book_room.');
  if (!values.description) entry.warn('has no "description", so the model must guess when to use it.');
  return {
    name: values.name,
    description: values.description ?? '',
    ...readPolicy(values),
    parameters: readParameters(values.parameters ?? entry.holding([])),
  };
}

function readParameters(field: Field): JsonObject {
  const schema = Array.isArray(field.value) ? schemaOfList(field) : readSchema(field);
  if (Object.hasOwn(Object(schema.properties), METADATA_KEY)) {
    throw field.error(
      `includes "${METADATA_KEY}", which Compere fills in.`,
      'Rename or remove that parameter.',
    );
  }
  return schema;
}

function schemaOfList(list: Field): JsonObject {
  const parameters = withDistinctNames(
    list.items().map((item) => {
      const { name, description, type = 'string', required = true, optional = false } = Parameter.read(item);
      if (!name) throw item.error('has no "name".', 'Add the key that the webhook expects.');
      const schema = { type, ...(description && { description }), ...(type === 'array' && { items: {} }) };
      return item.holding({ name, schema, required: required && !optional });
    }),
  );
  return {
    type: 'object',
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
    additionalProperties: false,
  };
}

const TAKES_NUMBER = /^((min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/;
const TAKES_BOOLEAN = /^(additionalProperties|uniqueItems)$/;

/** Providers refuse a schema that has `"minimum": "1"`. */
export function withUnquotedKeywords(schema: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(schema), unquoted);
}

function unquoted(keyword: string, value: unknown): unknown {
  if (typeof value !== 'string' || !value.trim()) return value;
  if (TAKES_NUMBER.test(keyword) && Number.isFinite(Number(value))) return Number(value);
  return TAKES_BOOLEAN.test(keyword) ? (yesOrNo.safeParse(value).data ?? value) : value;
}

function readSchema(field: Field): JsonObject {
  const schema = field.value;
  if (isObject(schema)) {
    const impliesObject = isObject(schema.properties) || Object.keys(schema).length === 0;
    if (schema.type === 'object' || (schema.type === undefined && impliesObject)) {
      return { type: 'object', properties: {}, ...withUnquotedKeywords(schema) };
    }
  }
  throw field.error(
    'is neither a list nor the JSON Schema of an object.',
    'Write [{"name": "day", "description": "..."}], or {"type": "object", "properties": {...}}.',
  );
}
