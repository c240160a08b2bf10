import { isObject, type JsonObject } from '../../../base/json.ts';
import { propertyAlias, wellFormed } from '../names.ts';
import type { Quirks } from '../types.ts';
import {
  allowedValues,
  declaredTypes,
  impliedTypes,
  intersect,
  LIMITS,
  listOf,
  propertiesOf,
  resolvePointer,
  typeOf,
  unite,
  weightOf,
} from './parts.ts';

/** Nesting is cut at the first of these depths at which the schema fits the limits of size. */
const DEPTHS = [12, 8, 5, 3, 2, 1];
const MOST_STEPS = 2000;
/** References can have one large definition read again and again. */
const MOST_WEIGHT = 200_000;
const MOST_CHARACTERS = 30_000;
const MOST_ENUM_VALUES = 500;
const LONGEST_DESCRIPTION = 2000;
/** How often a definition is unfolded along one path, and how many references and unions may nest. */
const MOST_REPEATS = 2;
const MOST_INDIRECTIONS = 40;

class TooLarge extends Error {}

type SchemaQuirks = Pick<Quirks, 'schemaStyle' | 'plainPropertyNames'>;

export interface RepairedSchema {
  schema: JsonObject;
  /** Aliases of the property names that the provider would reject, by original name. */
  renamed: Map<string, string>;
  /** What the tool's author may want to know. */
  repairs: Set<string>;
}

/**
 * Rewrites a tool's schema in the subset that a provider accepts, or gives undefined if that cannot be
 * done. The result only guides the model: the gate checks arguments against the original.
 */
export function repairSchema(original: JsonObject, quirks: SchemaQuirks): RepairedSchema | undefined {
  for (const depth of DEPTHS) {
    const repair = new Repair(original, quirks, depth);
    try {
      const schema = repair.root();
      if (!schema) return undefined;
      const { renamed, repairs } = repair;
      if (JSON.stringify(schema).length <= MOST_CHARACTERS) return { schema, renamed, repairs };
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }
  return undefined;
}

/** How a schema was reached: through how many objects and arrays, and by which references and unions. */
interface Place {
  depth: number;
  trail: unknown[];
}

class Repair {
  readonly renamed = new Map<string, string>();
  readonly repairs = new Set<string>();
  #steps = 0;
  #weight = 0;
  readonly #original: JsonObject;
  readonly #quirks: SchemaQuirks;
  readonly #deepest: number;
  readonly #isNarrow: boolean;

  constructor(original: JsonObject, quirks: SchemaQuirks, deepest: number) {
    this.#original = original;
    this.#quirks = quirks;
    this.#deepest = deepest;
    this.#isNarrow = quirks.schemaStyle !== 'json-schema';
  }

  /** Every provider wants one plain object at the top. */
  root(): JsonObject | undefined {
    const trail = [this.#original];
    const branches = this.#branches(this.#original, trail);
    const objects = branches.filter(({ schema }) => {
      const types = declaredTypes(schema);
      return types.length === 0 || types.includes('object');
    });
    const [first] = objects;
    if (!first) return undefined;
    if (branches.length === 1) return this.#object(first.schema, { depth: 0, trail: first.trail });
    this.repairs.add('its top-level alternatives were merged');
    return this.#object(unite(objects.map(({ schema }) => schema)), { depth: 0, trail });
  }

  /** The alternatives that a schema allows, each free of `$ref`, `allOf`, `anyOf` and `oneOf`. */
  #branches(value: unknown, trail: unknown[]): { schema: JsonObject; trail: unknown[] }[] {
    if (++this.#steps > MOST_STEPS) throw new TooLarge();
    if (!isObject(value)) return [{ schema: {}, trail }];
    const { $ref, allOf, anyOf, oneOf, ...own } = this.#weighed(value);
    const parts = [...(typeof $ref === 'string' ? [this.#follow($ref, trail)] : []), ...listOf(allOf)];
    const choices = [...parts.map((part) => [part]), listOf(anyOf), listOf(oneOf)];
    let branches = [{ schema: own, trail }];
    if (trail.length > MOST_INDIRECTIONS) return branches;
    for (const choice of choices.filter(({ length }) => length > 0)) {
      branches = branches.flatMap((branch) =>
        choice
          .flatMap((option) => this.#branches(option, [...branch.trail, option]))
          .map((option) => ({
            schema: this.#weighed(intersect(option.schema, branch.schema)),
            trail: option.trail,
          })),
      );
    }
    return branches;
  }

  #weighed(schema: JsonObject): JsonObject {
    this.#weight += weightOf(schema);
    if (this.#weight > MOST_WEIGHT) throw new TooLarge();
    return schema;
  }

  #follow(reference: string, trail: unknown[]): unknown {
    const target = resolvePointer(this.#original, reference);
    if (target === undefined) this.repairs.add('a $ref that leads nowhere was dropped');
    if (!isObject(target) || trail.filter((passed) => passed === target).length < MOST_REPEATS) return target;
    this.repairs.add('its recursion was cut short');
    return { type: target.type ?? 'object', description: 'Shaped like the one that holds it.' };
  }

  #value(value: unknown, { depth, trail }: Place): JsonObject {
    const options = new Map<string, JsonObject>();
    for (const branch of this.#branches(value, trail)) {
      const declared = declaredTypes(branch.schema);
      const types = declared.length > 0 ? declared : impliedTypes(branch.schema);
      if (branch.schema.nullable === true) types.push('null');
      for (const type of types.length > 0 ? types : [undefined]) {
        const option = this.#typed(branch.schema, type, { depth, trail: branch.trail });
        options.set(JSON.stringify(option), option);
      }
    }
    return this.#anyOf([...options.values()]);
  }

  #anyOf(options: JsonObject[]): JsonObject {
    const real = options.filter(({ type }) => type !== 'null');
    const [only = { type: this.#isNarrow ? 'string' : 'null' }] = real;
    const isNullable = real.length > 0 && real.length < options.length;
    if (real.length > 1) return { anyOf: this.#isNarrow ? real : options };
    if (!isNullable || !only.type) return only;
    if (this.#quirks.schemaStyle === 'openapi') return { ...only, nullable: true };
    return {
      ...only,
      type: [only.type, 'null'],
      ...(Array.isArray(only.enum) && { enum: [...only.enum, null] }),
    };
  }

  /** A limit that the provider would reject or drop is told in the description instead. */
  #typed(schema: JsonObject, type: string | undefined, place: Place): JsonObject {
    if (type === 'null') return { type };
    const result = this.#shape(schema, type, place);
    const told = typeof schema.description === 'string' ? [schema.description] : [];
    const state = (keyword: string, value: unknown, isAccepted: boolean) => {
      // Nested values have no bound on their depth, and the gate still checks them.
      if ([value].flat().some((item) => typeof item === 'object' && item)) return;
      if (isAccepted) result[keyword] = value;
      else told.push(`(${keyword}: ${JSON.stringify(value)})`);
    };
    const values = allowedValues(schema).filter(
      (value) => typeOf(value) === type?.replace('integer', 'number'),
    );
    const isPlainEnum = !this.#isNarrow || (type === 'string' && !values.includes(''));
    if (values.length > 0) state('enum', values, isPlainEnum && values.length <= MOST_ENUM_VALUES);
    for (const [keyword, isPortable] of Object.entries(LIMITS[type ?? ''] ?? {})) {
      if (schema[keyword] !== undefined)
        state(keyword, schema[keyword], !this.#isNarrow && isPortable(schema[keyword]));
    }
    if (schema.default !== undefined && schema.default !== null)
      state('default', schema.default, !this.#isNarrow);
    if (told.length > 0) result.description = wellFormed(told.join(' ').slice(0, LONGEST_DESCRIPTION));
    return result;
  }

  #shape(schema: JsonObject, type: string | undefined, place: Place): JsonObject {
    if (type === undefined) return this.#isNarrow ? { type: 'string' } : {};
    if (type !== 'object' && type !== 'array') return { type };
    if (place.depth >= this.#deepest) {
      this.repairs.add('its nesting was cut short');
      return type === 'array' ? { type, items: this.#shape({}, undefined, place) } : { type, properties: {} };
    }
    if (type === 'object') return this.#object(schema, place);
    // A tuple becomes a list of any of its members.
    const items = [...listOf(schema.prefixItems), schema.items].flat().filter(Boolean);
    if (items.length === 0) this.repairs.add('an array without items was given some');
    return { type, items: this.#value({ anyOf: items }, { ...place, depth: place.depth + 1 }) };
  }

  #object(schema: JsonObject, { depth, trail }: Place): JsonObject {
    const within = { depth: depth + 1, trail };
    const listed = new Set(listOf(schema.required));
    const entries = Object.entries(propertiesOf(schema)).filter(([, value]) => value !== false);
    const required = entries
      .filter(([name, value]) => listed.has(name) || (isObject(value) && value.required === true))
      .map(([name]) => this.#legalName(name));
    const properties = entries.map(([name, value]) => [this.#legalName(name), this.#value(value, within)]);
    const result: JsonObject = { type: 'object', properties: Object.fromEntries(properties) };
    if (required.length > 0) result.required = required;
    const others = schema.additionalProperties;
    if (this.#isNarrow) return result;
    if (typeof others === 'boolean') result.additionalProperties = others;
    else if (isObject(others)) result.additionalProperties = this.#value(others, within);
    return result;
  }

  #legalName(name: string): string {
    const alias = this.#quirks.plainPropertyNames ? propertyAlias(name) : name;
    if (alias === name) return name;
    this.renamed.set(name, alias);
    this.repairs.add('some properties go by other names');
    return alias;
  }
}
