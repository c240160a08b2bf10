import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, parseJson } from '../base/json.ts';
import { branchesOf, DEEPEST_SCHEMA, propertiesOf } from './schema-parts.ts';

/** Nobody could take these for another number, as they could `007` or `1.000`. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})(\.(\d{1,2}|\d{4,15}|\d\d[1-9]))?$/;

/**
 * Mends what a model wrote loosely, such as "2" for 2, wherever the schema leaves only one reading.
 * Anything else is left as it is, for validation to refuse.
 */
export function mendArguments(schema: JsonObject, args: JsonObject): JsonObject {
  return mend(args, schema, schema, DEEPEST_SCHEMA) as JsonObject;
}

function mend(value: unknown, schema: unknown, root: JsonObject, depth: number): unknown {
  if (!isObject(schema) || depth === 0) return value;
  const branches = branchesOf(schema, root);
  const fitting = branches.filter((branch) => allows(branch, value));
  if (fitting.length > 1) return value;
  if (fitting[0]) return mendParts(value, fitting[0], root, depth - 1);
  const [first, ...others] = branches.flatMap((branch) =>
    readingsOf(value, branch)
      .filter((reading) => allows(branch, reading))
      .slice(0, 1)
      .map((reading) => mendParts(reading, branch, root, depth - 1)),
  );
  return first !== undefined && others.every((other) => isDeepStrictEqual(other, first)) ? first : value;
}

function mendParts(value: unknown, schema: JsonObject, root: JsonObject, depth: number): unknown {
  if (Array.isArray(value)) return value.map((item) => mend(item, schema.items, root, depth));
  if (!isObject(value)) return value;
  const properties = new Map(Object.entries(propertiesOf(schema)));
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, item]) => {
      const part = properties.get(name);
      const isBlank = (item === null || item === '') && isObject(part) && !required.includes(name);
      if (isBlank && !branchesOf(part, root).some((branch) => allows(branch, item))) return [];
      return [[name, mend(item, part, root, depth)]];
    }),
  );
}

/** Whether a value is of a type that the schema takes, and among its listed values if it has any. */
function allows(schema: JsonObject, value: unknown): boolean {
  const listed = listedIn(schema);
  if (listed) return listed.some((option) => isDeepStrictEqual(option, value));
  if (schema.type === undefined || (value === null && schema.nullable === true)) return true;
  const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const types = [schema.type].flat();
  return types.includes(type) || (types.includes('integer') && Number.isInteger(value));
}

function listedIn(schema: JsonObject): unknown[] | undefined {
  return 'const' in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** What else the value may have meant, the likeliest first. */
function readingsOf(value: unknown, schema: JsonObject): unknown[] {
  if (value === null) return [];
  if (typeof value === 'number' && !PLAIN_NUMBER.test(String(value))) return [[value]];
  if (typeof value !== 'string') return typeof value === 'object' ? [[value]] : [String(value), [value]];
  const text = value.trim();
  const alike = (listedIn(schema) ?? []).filter(
    (option) => String(option).toLowerCase() === text.toLowerCase(),
  );
  if (alike.length === 1) return alike;
  if (PLAIN_NUMBER.test(text)) return [Number(text), [value]];
  if (/^(true|false)$/i.test(text)) return [text.toLowerCase() === 'true', [value]];
  if (/^[[{]/.test(text)) return [parseJson(text) ?? value];
  // "a, b" may be one item or two.
  return /^$|[,;\n]/.test(text) ? [] : [[value]];
}
