import { isObject, type JsonObject } from '../base/json.ts';

/** References and combinations may go round in a circle. */
export const DEEPEST_SCHEMA = 32;
/** A union of unions could otherwise be walked for ever. */
export const MOST_BRANCHES = 64;

/** A schema with the part of `root` that its `$ref` points at folded in. */
export function resolved(schema: JsonObject, root: JsonObject, depth = DEEPEST_SCHEMA): JsonObject {
  const { $ref, ...rest } = schema;
  if (typeof $ref !== 'string' || !$ref.startsWith('#/') || depth === 0) return schema;
  const steps = $ref.split('/').slice(1);
  const target = steps.reduce<unknown>((part, step) => (isObject(part) ? part[step] : undefined), root);
  return isObject(target) ? { ...resolved(target, root, depth - 1), ...rest } : schema;
}

export function schemasIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

export function propertiesOf({ properties }: JsonObject): JsonObject {
  return isObject(properties) ? properties : {};
}

/** The schemas of which a value must fit one. */
export function branchesOf(given: JsonObject, root: JsonObject): JsonObject[] {
  const branches: JsonObject[] = [];
  const waiting = [given];
  for (const [count, next] of waiting.entries()) {
    if (count === MOST_BRANCHES) return [{}];
    const { anyOf, oneOf, allOf, ...rest } = resolved(next, root);
    const options = schemasIn(anyOf ?? oneOf);
    const joined = schemasIn(allOf).reduce((all, part) => merged(all, resolved(part, root)), rest);
    if (options.length > 0) waiting.push(...options.map((option) => merged(joined, resolved(option, root))));
    else branches.push(joined);
  }
  return branches;
}

function merged(one: JsonObject, other: JsonObject): JsonObject {
  const properties = { ...propertiesOf(one), ...propertiesOf(other) };
  return { ...one, ...other, properties, required: [one.required ?? [], other.required ?? []].flat() };
}
