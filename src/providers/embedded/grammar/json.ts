import { isObject } from '../../../base/json.ts';
import { either, literal, oneOf, type Pattern } from './pattern.ts';
import type { Field, Shape } from './shape.ts';

/** More would not survive as a JavaScript number. */
const MAX_DIGITS = 20;

const ANY: Shape = {
  kind: 'union',
  options: [
    { kind: 'string' },
    { kind: 'number', integer: false, signed: true },
    { kind: 'choice', values: [true, false, null] },
    { kind: 'array', items: { kind: 'any' }, min: 0, max: Number.POSITIVE_INFINITY },
    { kind: 'map', values: { kind: 'any' } },
  ],
};

/** JSON spaced as models are trained on it. It is the only spacing that `jsonPattern` allows. */
export function spacedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spacedJson).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${JSON.stringify(key)}: ${spacedJson(member)}`,
  );
  return `{${members.join(', ')}}`;
}

/** Any JSON value of this shape, followed by `rest`. */
export function jsonPattern(shape: Shape, rest: Pattern): Pattern {
  return () => unfold(shape, rest)();
}

function unfold(shape: Shape, rest: Pattern): Pattern {
  switch (shape.kind) {
    case 'string':
      return string(rest, shape.start);
    case 'number': {
      const fraction = shape.integer ? rest : either(rest, literal('.', digits(/\d/, rest)));
      const size = either(literal('0', fraction), digits(/[1-9]/, fraction));
      return shape.signed ? either(size, literal('-', size)) : size;
    }
    case 'choice':
      return either(...shape.values.map((value) => literal(spacedJson(value), rest)));
    case 'array':
      return literal(
        '[',
        list((next) => jsonPattern(shape.items, next), shape, literal(']', rest)),
      );
    case 'map': {
      const member = (next: Pattern) => string(literal(': ', jsonPattern(shape.values, next)));
      return literal('{', list(member, { min: 0, max: Number.POSITIVE_INFINITY }, literal('}', rest)));
    }
    case 'object':
      return literal('{', members(shape.fields, '', literal('}', rest)));
    case 'union':
      return either(...shape.options.map((option) => jsonPattern(option, rest)));
    case 'any':
      return unfold(ANY, rest);
  }
}

/** Fields keep the schema's order, so that the model need not write the names of required ones. */
function members([field, ...later]: Field[], separator: string, rest: Pattern): Pattern {
  if (!field) return rest;
  return () => {
    const value = jsonPattern(field.shape, members(later, ', ', rest));
    const present = literal(`${separator}${JSON.stringify(field.name)}: `, value);
    return field.required ? present() : either(members(later, separator, rest), present)();
  };
}

function list(
  item: (rest: Pattern) => Pattern,
  size: { min: number; max: number },
  rest: Pattern,
  count = 0,
): Pattern {
  return () => [
    ...(count >= size.min ? rest() : []),
    ...(count < size.max ? literal(count > 0 ? ', ' : '', item(list(item, size, rest, count + 1)))() : []),
  ];
}

function digits(first: RegExp, rest: Pattern, left = MAX_DIGITS): Pattern {
  return oneOf(first, '1', left > 1 ? () => either(rest, digits(/\d/, rest, left - 1))() : rest);
}

/** After a `start`, there must be more. */
function string(rest: Pattern, start?: string): Pattern {
  const inside: Pattern = () => ways;
  const ways = either(
    literal('"', rest),
    oneOf(/[^"\\\p{Cc}]/u, 'a', inside),
    literal('\\', oneOf(/["\\/nrt]/, 'n', inside)),
  )();
  if (start === undefined) return literal('"', inside);
  return literal(JSON.stringify(start).slice(0, -1), oneOf(/[^"\\\p{Cc}]/u, 'a', inside));
}
