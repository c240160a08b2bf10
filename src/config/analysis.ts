import { z } from 'zod';
import { isObject, type JsonObject } from '../base/json.ts';
import type { AnalysisRequest } from './agent.ts';
import type { Field } from './field.ts';
import { keys, nested } from './keys.ts';
import { yesOrNo } from './values.ts';
import { withUnquotedKeywords } from './webhooks.ts';

const MOST_FIELDS = 30;
const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const EXAMPLE = 'Write {"type": "boolean", "description": "They asked to be called"}.';

export const Analysis = keys(
  {
    summary: yesOrNo.describe('Has the model write a summary. Default true.'),
    fields: nested(
      z.record(z.string(), z.looseObject({})).describe('What to find out, by name, each as a JSON Schema.'),
    ),
  },
  { strict: true },
);

export function readAnalysis(field: Field): AnalysisRequest | undefined {
  if (typeof field.value === 'boolean') return field.value ? { summary: true, fields: {} } : undefined;
  const { summary = true, fields } = Analysis.read(field);
  const entries = fields?.entries() ?? [];
  if (fields && entries.length > MOST_FIELDS)
    throw fields.error(`has more than ${MOST_FIELDS} fields.`, 'Remove some.');
  if (!summary && entries.length === 0) return undefined;
  return { summary, fields: Object.fromEntries(entries.map(([name, child]) => [name, readSchema(child)])) };
}

function readSchema(field: Field): JsonObject {
  if (!isObject(field.value)) throw field.error('is not a JSON Schema.', EXAMPLE);
  const schema = withUnquotedKeywords(field.value);
  if (![schema.type ?? []].flat().every((type) => TYPES.includes(String(type))))
    throw field.at('type').error('is not a type.', `It takes ${TYPES.slice(0, -1).join(', ')}.`);
  return schema;
}
