import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPattern, spacedJson } from '../../src/providers/embedded/grammar/json.ts';
import { advance, END, forced, type Pattern } from '../../src/providers/embedded/grammar/pattern.ts';
import { argumentShape } from '../../src/providers/embedded/grammar/shape.ts';

const patternOf = (schema: any) => jsonPattern(argumentShape(schema), END);
const accepts = (schema: object, value: unknown) =>
  advance(patternOf(schema), spacedJson(value))?.().length === 0;

/** Follows `choices` through the pattern, then the first way to its end. */
function walk(pattern: Pattern, choices: number[]): string {
  let text = '';
  for (let rest = pattern, step = 0; rest().length > 0; step++) {
    const { character } = rest()[(choices[step] ?? 0) % rest().length];
    text += character;
    rest = advance(rest, character)!;
  }
  return text;
}

const ORDER = {
  type: 'object',
  required: ['size', 'lines'],
  additionalProperties: false,
  properties: {
    note: { type: ['string', 'null'] },
    size: { enum: ['s', 'small', 1, 12] },
    lines: { type: 'array', minItems: 1, maxItems: 2, items: { $ref: '#/$defs/line' } },
    tags: { type: 'object', additionalProperties: { type: 'boolean' } },
    price: { anyOf: [{ type: 'number' }, { const: 'free' }] },
    extra: {},
  },
  $defs: {
    line: {
      allOf: [
        { type: 'object', required: ['count'], properties: { count: { type: 'integer', minimum: 0 } } },
        { required: ['name'], properties: { name: { type: 'string' } } },
      ],
    },
  },
};

test('whatever the model chooses, the arguments satisfy the schema', () => {
  const validator = new Validator(structuredClone(ORDER) as any);
  fc.assert(
    fc.property(fc.array(fc.nat(20), { minLength: 200, maxLength: 200 }), (choices) => {
      expect(validator.validate(JSON.parse(walk(patternOf(ORDER), choices))).errors).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('valid arguments can be written, and others cannot', () => {
  const lines = [{ count: 0, name: 'Café "☕"\n😀' }];
  expect(accepts(ORDER, { size: 12, lines })).toBe(true);
  expect(accepts(ORDER, { note: null, size: 's', lines, tags: { a: true }, price: -0.5, extra: [{}] })).toBe(
    true,
  );
  expect(accepts(ORDER, { size: 'large', lines })).toBe(false);
  expect(accepts(ORDER, { size: 1, lines: [] })).toBe(false);
  expect(accepts(ORDER, { size: 1, lines: [{ count: 1.5, name: '' }] })).toBe(false);
  expect(accepts(ORDER, { size: 1, lines, other: 1 })).toBe(false);
  expect(accepts(ORDER, { lines })).toBe(false);
});

test('the model is not asked for text that is certain', () => {
  expect(forced(patternOf({ type: 'object' }))).toEqual({ text: '{}', followers: [] });
  const schema = { required: ['on'], properties: { on: { type: 'boolean' } } };
  expect(forced(patternOf(schema))).toEqual({ text: '{"on": ', followers: ['t', 'f'] });
  expect(forced(advance(patternOf(schema), '{"on": f')!)).toEqual({ text: 'alse}', followers: [] });
});

test('the arguments may be one of several objects', () => {
  const only = (name: string) => ({ required: [name], properties: { [name]: { type: 'string' } } });
  const schema = { oneOf: [only('id'), only('name')] };
  expect([{ id: 'a' }, { name: 'b' }, {}].map((value) => accepts(schema, value))).toEqual([
    true,
    true,
    false,
  ]);
});

test('recursive and malformed schemas still give an object', () => {
  const tree = { properties: { left: { $ref: '#' }, right: { $ref: '#' } } };
  expect(accepts(tree, { left: { right: {} } })).toBe(true);
  expect(accepts({ $ref: '#' }, {})).toBe(true);

  const keys = fc.constantFrom(
    'type',
    'properties',
    'items',
    'enum',
    'anyOf',
    'allOf',
    '$ref',
    'required',
    'a',
  );
  const { schema } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('object', 'array', 'string', '#', 'a', 1, null),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('schema'),
    ),
    schema: fc.dictionary(keys, tie('value'), { maxKeys: 4 }),
  }));
  fc.assert(
    fc.property(schema, fc.array(fc.nat(20), { minLength: 40, maxLength: 40 }), (odd, choices) => {
      expect(JSON.parse(walk(patternOf(odd), choices)).constructor).toBe(Object);
    }),
    { seed: 1, numRuns: 300 },
  );
});
