import type { JsonObject } from '../base/json.ts';
import { withLongNumbers } from './long-numbers.ts';
import { mendArguments } from './loose-arguments.ts';
import { DEEPEST_SCHEMA, propertiesOf, resolved, schemasIn } from './schema-parts.ts';
import type { ToolDefinition } from './source.ts';

const COMBINATIONS = ['allOf', 'anyOf', 'oneOf'] as const;

/** A tool as its callers see it, and the arguments that the gate adds to each of its calls. */
export interface FixedTool {
  definition: ToolDefinition;
  fixed: JsonObject;
}

/** Takes the parameters that the operator has fixed out of a tool's schema. */
export function fixArguments(definition: ToolDefinition, values: JsonObject = {}): FixedTool {
  const { inputSchema: root, inPage } = definition;
  // A tool in the page is the visitor's own, and must not be able to ask for the operator's values.
  if (inPage || Object.keys(values).length === 0) return { definition, fixed: {} };
  const found = new Set<string>();
  const without = (given: JsonObject, depth: number): JsonObject => {
    const schema = { ...resolved(given, root) };
    const isFixed = (name: unknown) => typeof name === 'string' && Object.hasOwn(values, name);
    const properties = Object.entries(propertiesOf(schema));
    const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
    for (const name of [...properties.map(([name]) => name), ...required])
      if (isFixed(name)) found.add(String(name));
    if (schema.properties)
      schema.properties = Object.fromEntries(properties.filter(([name]) => !isFixed(name)));
    if (schema.required) schema.required = required.filter((name) => !isFixed(name));
    for (const key of depth > 0 ? COMBINATIONS : []) {
      const parts = schemasIn(schema[key]);
      // Sharing the depth among the parts bounds the work on a schema that refers to itself.
      if (parts.length > 0)
        schema[key] = parts.map((part) => without(part, Math.floor((depth - 1) / parts.length)));
    }
    return schema;
  };
  const inputSchema = without(root, 8 * DEEPEST_SCHEMA);
  if (found.size === 0) return { definition, fixed: {} };
  const fixed = Object.fromEntries([...found].map((name) => [name, values[name]]));
  return {
    definition: { ...definition, inputSchema },
    fixed: withLongNumbers(root, mendArguments(root, fixed)),
  };
}

/** Drops what a caller gave for a fixed argument, in any case, since some servers read names without regard to it. */
export function withoutFixed(
  args: JsonObject,
  { inputSchema, inPage }: ToolDefinition,
  values: JsonObject = {},
): JsonObject {
  const names = new Set(Object.keys(inPage ? {} : values).map(inOneCase));
  const isOwn = (name: string) => Object.hasOwn(propertiesOf(inputSchema), name);
  return Object.fromEntries(
    Object.entries(args).filter(([name]) => isOwn(name) || !names.has(inOneCase(name))),
  );
}

function inOneCase(name: string): string {
  return name.toUpperCase().toLowerCase();
}
