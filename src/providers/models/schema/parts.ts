import { unescape as unescapePercents } from 'node:querystring';
import { isObject, type JsonObject } from '../../../base/json.ts';

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function propertiesOf(schema: JsonObject): JsonObject {
  return isObject(schema.properties) ? schema.properties : {};
}

/** What it costs to read a schema's own keywords, but not its subschemas: about one for each value. */
export function weightOf(value: unknown, levels = 2): number {
  if (typeof value === 'string') return value.length >> 4;
  if (typeof value !== 'object' || !value || levels === 0) return 0;
  const parts = Array.isArray(value) ? value : [...Object.keys(value), ...Object.values(value)];
  return parts.reduce<number>((sum, part) => sum + 1 + weightOf(part, levels - 1), 0);
}

/** What a reference within the same document points to. Nothing is ever fetched. */
export function resolvePointer(root: JsonObject, reference: string): unknown {
  const [base, ...steps] = reference.split('/');
  if (base !== '#') return undefined;
  return steps.reduce<unknown>((place, step) => {
    const key = unescapeStep(step);
    return typeof place === 'object' && place && Object.hasOwn(place, key)
      ? Reflect.get(place, key)
      : undefined;
  }, root);
}

function unescapeStep(step: string): string {
  return unescapePercents(step).replaceAll('~1', '/').replaceAll('~0', '~');
}

/** A schema for values that meet both, near enough. Where they differ, the second wins. */
export function intersect(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...first, ...second };
  if (first.properties && second.properties)
    merged.properties = { ...propertiesOf(first), ...propertiesOf(second) };
  if (Array.isArray(first.required)) merged.required = [...first.required, ...listOf(second.required)];
  return merged;
}

/** One object that admits each of several: every property of any, and required only if all require it. */
export function unite(branches: JsonObject[]): JsonObject {
  const variants = new Map<string, unknown[]>();
  for (const [name, schema] of branches.flatMap((branch) => Object.entries(propertiesOf(branch)))) {
    variants.set(name, [...(variants.get(name) ?? []), schema]);
  }
  const demands = branches.map((branch) => new Set(listOf(branch.required)));
  const required = [...variants.keys()].filter((name) => demands.every((names) => names.has(name)));
  return {
    properties: Object.fromEntries([...variants].map(([name, anyOf]) => [name, { anyOf }])),
    required,
  };
}

const TYPE_NAMES = new Map(
  Object.entries({
    string: 'string',
    str: 'string',
    number: 'number',
    float: 'number',
    integer: 'integer',
    int: 'integer',
    boolean: 'boolean',
    bool: 'boolean',
    array: 'array',
    list: 'array',
    object: 'object',
    dict: 'object',
    null: 'null',
  }),
);

export function declaredTypes(schema: JsonObject): string[] {
  const names = [schema.type].flat().filter((name) => typeof name === 'string');
  return [...new Set(names.flatMap((name) => TYPE_NAMES.get(name.toLowerCase()) ?? []))];
}

/** The types that a schema's other keywords show it to mean. */
export function impliedTypes(schema: JsonObject): string[] {
  const values = allowedValues(schema);
  if (values.length > 0) return [...new Set(values.map(typeOf))];
  if (schema.properties || schema.additionalProperties) return ['object'];
  if (schema.items || schema.prefixItems) return ['array'];
  if ('minimum' in schema || 'maximum' in schema) return ['number'];
  return schema.pattern || schema.format || schema.minLength || schema.maxLength ? ['string'] : [];
}

export function allowedValues(schema: JsonObject): unknown[] {
  return schema.const === undefined ? [...new Set(listOf(schema.enum))] : [schema.const];
}

export function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

const isNumber = (value: unknown) => Number.isFinite(value);
const isCount = (value: unknown) => Number.isSafeInteger(value) && Number(value) >= 0;
const NUMBER_LIMITS = {
  minimum: isNumber,
  maximum: isNumber,
  exclusiveMinimum: isNumber,
  exclusiveMaximum: isNumber,
  multipleOf: (value: unknown) => isNumber(value) && Number(value) > 0,
};

/** The keywords that narrow each type, and the values of them that every JSON Schema provider takes. */
export const LIMITS: Record<string, Record<string, (value: unknown) => boolean>> = {
  number: NUMBER_LIMITS,
  integer: NUMBER_LIMITS,
  array: { minItems: isCount, maxItems: isCount, uniqueItems: (value) => typeof value === 'boolean' },
  string: {
    minLength: isCount,
    maxLength: isCount,
    format: (value) => typeof value === 'string',
    pattern: isPortablePattern,
  },
};

/** Servers compile patterns with their own engines, which share only anchored ones without classes or groups. */
function isPortablePattern(value: unknown): boolean {
  return (
    typeof value === 'string' &&
    /^\^(?:[\w @:,|+*?-]|\[\^?[\w .@-]+\]|\{\d+,?\d*\}|\\?\.)*\$$/.test(value) &&
    compiles(value)
  );
}

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}
