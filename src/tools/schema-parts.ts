import { isObject, type JsonObject } from '../base/json.ts';

/** References and combinations may go round in a circle. */
export const DEEPEST_SCHEMA = 32;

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
