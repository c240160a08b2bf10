import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixArguments } from '../../src/tools/fixed-arguments.ts';
import { mendArguments } from '../../src/tools/loose-arguments.ts';
import { readResult } from '../../src/tools/mcp/results.ts';
import { present } from '../../src/tools/presentation.ts';
import { validationError } from '../../src/tools/validation.ts';
import { call } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';

const object = (properties: object, rest = {}): any => ({ type: 'object', properties, ...rest });
const [integer, number, string, boolean] = ['integer', 'number', 'string', 'boolean'].map((type) => ({
  type,
}));
const strings = { type: 'array', items: string };
const mended = (schema: object, value: unknown) =>
  mendArguments(object({ value: schema }, { required: ['value'] }), { value }).value;

describe('loose arguments', () => {
  test.each([
    [integer, '2', 2],
    [number, ' -2.50 ', -2.5],
    [boolean, 'False', false],
    [string, 1041, '1041'],
    [{ enum: ['small', 'large'] }, 'Large', 'large'],
    [{ enum: [1, 2] }, '2', 2],
    [strings, 'milk', ['milk']],
    [strings, '["milk", 2]', ['milk', '2']],
    [object({ seats: integer }), '{"seats": "2"}', { seats: 2 }],
    [{ anyOf: [integer, { type: 'null' }] }, '2', 2],
    [
      { type: 'array', items: object({ seats: integer, note: string }) },
      [{ seats: '2', note: null }],
      [{ seats: 2 }],
    ],
    [
      object({ seats: integer, note: { type: ['string', 'null'] } }),
      { seats: '', note: null },
      { note: null },
    ],
  ])('for %j, %j is %j', (schema, given, meant) => {
    expect(mended(schema, given)).toEqual(meant);
  });

  test.each([
    [integer, '2.5'],
    [integer, '007'],
    [number, '1.000'],
    [number, '1,000'],
    [integer, null],
    [boolean, 'yes'],
    [strings, 'milk, eggs'],
    [{ enum: ['mb', 'MB'] }, 'Mb'],
    [{ anyOf: [integer, strings] }, '2'],
    [{ anyOf: [integer, string] }, '2'],
  ])('for %j, %j has no one reading, and is left', (schema, given) => {
    expect(mended(schema, given)).toEqual(given);
  });

  test('that fit are never changed', () => {
    const { schema } = fc.letrec((tie) => ({
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom<any>(integer, number, string, boolean, { type: 'null' }, {}, { enum: ['a', 1] }),
        tie('schema').map((items) => ({ type: 'array', items })),
        tie('schema').map((a) => object({ a })),
        fc.tuple(tie('schema'), tie('schema')).map((anyOf) => ({ anyOf })),
      ),
    }));
    const leaf = fc.constantFrom<unknown>('1', 1, 1.5, 'true', true, null, '', 'a', 'A', '[1]');
    const value = fc.oneof(leaf, fc.array(leaf, { maxLength: 2 }), fc.record({ a: leaf }));
    fc.assert(
      fc.property(schema, value, (part, given) => {
        fc.pre(validationError(object({ value: part }), { value: given }) === undefined);
        expect(mended(part as object, given)).toEqual(given);
      }),
      { seed: 13, numRuns: 500 },
    );
  });

  test('are run, shown and remembered as they were mended', async () => {
    const inputSchema = object(
      { seats: { $ref: '#/$defs/seats' }, note: string },
      { $defs: { seats: integer } },
    );
    const cafe = toolSource('cafe', { book: { inputSchema, run: () => 'ok' } });
    const t = await talk([[call('cafe/book', { seats: '2', note: null })], 'Done.'], {
      tools: [cafe],
      sound: false,
    });
    await t.type('Go');
    expect([cafe.calls[0].args, t.of('tool_call')[0].arguments]).toEqual([{ seats: 2 }, { seats: 2 }]);
  });
});

describe('fixed arguments', () => {
  const who = object({ patient_id: string, day: string }, { required: ['patient_id'] });

  test.each([
    who,
    { type: 'object', allOf: [who] },
    { type: 'object', anyOf: [{ $ref: '#/$defs/who' }, object({})], $defs: { who } },
    { type: 'object', $ref: '#/$defs/who', $defs: { who } },
  ])('are found however the schema declares them (%#)', (inputSchema) => {
    const { definition, fixed } = fixArguments({ inputSchema } as any, { patient_id: 'p17', other: 1 });
    expect([fixed, validationError(definition.inputSchema, { day: 'Monday' })]).toEqual([
      { patient_id: 'p17' },
      undefined,
    ]);
  });

  test("are never given to a tool in the visitor's page", () => {
    expect(fixArguments({ inputSchema: who, inPage: true } as any, { patient_id: 'p17' }).fixed).toEqual({});
  });

  test("overwrite what the model's code gives, and one that fits no tool is warned of", async () => {
    const policy = { fixedArguments: { patient_id: 'p17', patientId: 'p17' } };
    const clinic = toolSource('clinic', { book: { inputSchema: who, run: () => 'ok' } }, policy);
    const code = 'await tools["clinic/book"]({ patient_id: "p99" })';
    const t = await talk([[call('run_code', { code })], 'Done.'], {
      tools: [clinic],
      sound: false,
      agent: { engine: 'rlm' },
    });
    await t.type('Go');
    await t.conversation.waiting();
    expect([clinic.calls[0].args, t.warnings]).toEqual([
      { patient_id: 'p17' },
      [expect.stringContaining('"patientId"')],
    ]);
  });
});

test('content goes only to its audience', () => {
  const text = (words: string, ...audience: string[]) => ({
    type: 'text',
    text: words,
    annotations: { audience },
  });
  const image = {
    type: 'image',
    data: 'AAAA',
    mimeType: 'image/png',
    annotations: { audience: ['assistant'] },
  };
  const content = [
    text('Your PIN is 4321.', 'user'),
    text('PIN sent.', 'assistant'),
    text('Both.', 'user', 'assistant'),
    image,
  ];
  const shown = present(
    readResult({ content }, () => {}),
    false,
  );
  expect(shown.displays).toEqual([{ operation: 'display_text', message: 'Your PIN is 4321.' }]);
  expect(shown.text).toMatch(/^\[.*only for the user.*\]\nPIN sent\.\nBoth\.\n/);
  expect(shown.text).not.toContain('4321');
});
