import { isObject, type JsonObject } from '../../../base/json.ts';

/** The structure of a JSON Schema. Rules about content, such as ranges and patterns, are left to the tool gate. */
export type Shape =
  /** With a `start`, the text must begin with that. */
  | { kind: 'string'; start?: string }
  | { kind: 'number'; integer: boolean; signed: boolean }
  | { kind: 'choice'; values: unknown[] }
  | { kind: 'array'; items: Shape; min: number; max: number }
  | { kind: 'object'; fields: Field[] }
  /** An object with keys of the model's choosing. */
  | { kind: 'map'; values: Shape }
  | { kind: 'union'; options: Shape[] }
  | { kind: 'any' };

export interface Field {
  name: string;
  description: string;
  required: boolean;
  shape: Shape;
}

/** Past these, a schema's remaining parts take any value. They also end the unfolding of recursive ones. */
const MAX_DEPTH = 8;
const MAX_PARTS = 500;

/** The shape of a tool's arguments, which are always an object. */
export function argumentShape(root: JsonObject): Shape {
  let parts = 0;

  function read(raw: unknown, depth: number): Shape {
    if (!isObject(raw) || depth > MAX_DEPTH || ++parts > MAX_PARTS) return { kind: 'any' };
    const { $ref, allOf, anyOf, oneOf, ...schema } = raw;
    const next = (child: unknown) => read(child, depth + 1);
    if (typeof $ref === 'string') return next(merge(resolve(root, $ref), schema));
    if (Array.isArray(allOf)) {
      const members = allOf.map((part) =>
        isObject(part) && part.$ref ? resolve(root, `${part.$ref}`) : part,
      );
      return next([...members, schema].reduce(merge, {}));
    }
    const variants = listOf(anyOf ?? oneOf).map((variant) => merge(schema, variant));
    const options = variants.length > 0 ? variants : listOf(schema.type).map((type) => ({ ...schema, type }));
    if ('const' in schema) return { kind: 'choice', values: [schema.const] };
    if (listOf(schema.enum).length > 0) return { kind: 'choice', values: listOf(schema.enum) };
    if (options.length > 0) return unionOf(options.map(next));
    return ofType(schema, next);
  }

  // An object with no listed properties is a free-form value deeper down, but at the top it is no arguments.
  const shape = read({ properties: {}, additionalProperties: false, ...root, type: 'object' }, 0);
  const isWhole = (option: Shape) => option.kind === 'object' || option.kind === 'map';
  const usable = shape.kind === 'union' ? shape.options.every(isWhole) : isWhole(shape);
  return usable ? shape : { kind: 'map', values: { kind: 'any' } };
}

/** None for arguments that are not a plain list of fields. */
export function fieldsOf(shape: Shape | undefined): Field[] {
  return shape?.kind === 'object' ? shape.fields : [];
}

export function takesNull(shape: Shape): boolean {
  return shape.kind === 'union'
    ? shape.options.some(takesNull)
    : shape.kind === 'choice' && shape.values.includes(null);
}

/** Every value that the shape lists, at any depth. */
export function choicesIn(shape: Shape): unknown[] {
  if (shape.kind === 'choice') return shape.values;
  if (shape.kind === 'array') return choicesIn(shape.items);
  const parts = shape.kind === 'union' ? shape.options : fieldsOf(shape).map((field) => field.shape);
  return parts.flatMap(choicesIn);
}

/** The shape with each list of values cut down to those in `named`, if it has any of them. */
export function narrowed(shape: Shape, named: readonly unknown[]): Shape {
  switch (shape.kind) {
    case 'choice': {
      const values = shape.values.filter((value) => named.includes(value));
      return values.length > 0 ? { ...shape, values } : shape;
    }
    case 'array':
      return { ...shape, items: narrowed(shape.items, named) };
    case 'object':
      return {
        ...shape,
        fields: shape.fields.map((field) => ({ ...field, shape: narrowed(field.shape, named) })),
      };
    default:
      return shape;
  }
}

/** Lists of values become one list. */
function unionOf(options: Shape[]): Shape {
  const areLists = options.every(({ kind }) => kind === 'choice');
  return areLists ? { kind: 'choice', values: options.flatMap(choicesIn) } : { kind: 'union', options };
}

function ofType(schema: JsonObject, read: (schema: unknown) => Shape): Shape {
  switch (schema.type ?? (schema.properties ? 'object' : undefined)) {
    case 'string':
      return { kind: 'string' };
    case 'number':
    case 'integer': {
      const signed = !(Number(schema.minimum ?? schema.exclusiveMinimum) >= 0);
      return { kind: 'number', integer: schema.type === 'integer', signed };
    }
    case 'boolean':
      return { kind: 'choice', values: [true, false] };
    case 'null':
      return { kind: 'choice', values: [null] };
    case 'array': {
      const min = Number(schema.minItems) || 0;
      const max = typeof schema.maxItems === 'number' ? schema.maxItems : Number.POSITIVE_INFINITY;
      return { kind: 'array', items: read(schema.items), min, max: Math.max(min, max) };
    }
    case 'object': {
      const fields = Object.entries(objectOf(schema.properties)).map(([name, property]) => {
        const { description } = objectOf(property);
        return {
          name,
          description: typeof description === 'string' ? description : '',
          required: listOf(schema.required).includes(name),
          shape: read(property),
        };
      });
      const closed = fields.length > 0 || schema.additionalProperties === false;
      return closed ? { kind: 'object', fields } : { kind: 'map', values: read(schema.additionalProperties) };
    }
    default:
      return { kind: 'any' };
  }
}

function resolve(root: JsonObject, reference: string): unknown {
  if (!reference.startsWith('#')) return undefined;
  const keys = reference.split('/').slice(1);
  return keys.reduce<unknown>(
    (node, key) => objectOf(node)[key.replaceAll('~1', '/').replaceAll('~0', '~')],
    root,
  );
}

function merge(first: unknown, second: unknown): JsonObject {
  const [a, b] = [objectOf(first), objectOf(second)];
  if (!a.properties && !b.properties) return { ...a, ...b };
  const properties = { ...objectOf(a.properties), ...objectOf(b.properties) };
  return { ...a, ...b, properties, required: [...listOf(a.required), ...listOf(b.required)] };
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** The shape with at least one item in each list that is required. */
export function withNoEmptyLists(shape: Shape): Shape {
  if (shape.kind === 'array')
    return {
      ...shape,
      min: Math.min(Math.max(shape.min, 1), shape.max),
      items: withNoEmptyLists(shape.items),
    };
  if (shape.kind !== 'object') return shape;
  const fields = shape.fields.map((field) =>
    field.required ? { ...field, shape: withNoEmptyLists(field.shape) } : field,
  );
  return { ...shape, fields };
}
