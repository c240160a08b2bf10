import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toolAlias } from '../../src/providers/models/names.ts';
import { repairSchema } from '../../src/providers/models/schema/repair.ts';
import { checkRequest, checkSchema, readRequest } from './strict.ts';
import { answered, CHOICES, callsOf, chatReply, chunk, open, refusal, sse, tool, user } from './support.ts';

const repair = (schema, schemaStyle = 'json-schema') =>
  repairSchema(schema, { schemaStyle, plainPropertyNames: false });
const property = (schema, style?) => repair({ properties: { p: schema } }, style).schema.properties.p;

describe('aliases', () => {
  it.each([
    ['files/read_text_file', /^files__read_text_file$/],
    ['run_code', /^run_code$/],
    ['a/shop.find', /^a__shop_find_[0-9a-f]{8}$/],
    ['café/réserver', /^cafe__reserver_[0-9a-f]{8}$/],
    [`${'s'.repeat(80)}/book_a_table`, /^s{41}__book_a_table_[0-9a-f]{8}$/],
  ])('keep what fits of %s', (name, alias) => expect(toolAlias(name)).toMatch(alias));

  it('are legal and distinct for any names', () => {
    const name = fc.string({ unit: fc.constantFrom(...'ab_/.-9 é検'), maxLength: 6 });
    const names = fc.uniqueArray(fc.oneof(name, fc.string({ unit: 'binary', maxLength: 99, size: 'max' })), {
      minLength: 50,
    });
    const holds = fc.property(names, (all) => {
      const aliases = all.map(toolAlias);
      expect(aliases.filter((alias) => !/^[a-zA-Z][\w-]{0,63}$/.test(alias))).toEqual([]);
      expect(new Set(aliases).size).toBe(all.length);
    });
    fc.assert(holds, { seed: 5, numRuns: 40 });
  });
});

describe('schema repair', () => {
  it('leaves a plain schema as it is, with no warning', () => {
    const schema = {
      type: 'object',
      properties: {
        city: { type: 'string', description: 'Where.', minLength: 1, pattern: '^[A-Z]{3}$' },
        days: { type: 'integer', minimum: 1, default: 3 },
        units: { type: 'array', items: { type: 'string', enum: ['C', 'F'] } },
      },
      required: ['city'],
      additionalProperties: false,
    };
    expect(repair(schema)).toMatchObject({ schema, repairs: new Set() });
  });

  it.each([
    [{ enum: ['a', 'b'] }, { type: 'string', enum: ['a', 'b'] }],
    [{ const: 'a' }, { type: 'string', enum: ['a'] }],
    [{ type: 'Int' }, { type: 'integer' }],
    [{ type: 'array' }, { type: 'array', items: {} }],
    [{ prefixItems: [{ type: 'number' }, { type: 'number' }] }, { type: 'array', items: { type: 'number' } }],
    [{ oneOf: [{ type: 'string' }, { type: 'null' }] }, { type: ['string', 'null'] }],
    [
      { type: 'string', pattern: '\\p{L}' },
      { type: 'string', description: '(pattern: "\\\\p{L}")' },
    ],
    [{ $ref: 'https://example.com/s.json', description: 'Far.' }, { description: 'Far.' }],
  ])('mends %j', (given, mended) => expect(property(given)).toEqual(mended));

  it.each([
    [
      { type: 'integer', enum: [1, 2] },
      { type: 'integer', description: '(enum: [1,2])' },
    ],
    [
      { type: 'string', format: 'uri', description: 'A page.' },
      { type: 'string', description: 'A page. (format: "uri")' },
    ],
    [{ type: ['string', 'number'] }, { anyOf: [{ type: 'string' }, { type: 'number' }] }],
    [{ type: ['string', 'null'] }, { type: 'string', nullable: true }],
    [true, { type: 'string' }],
  ])('tells Gemini %j in its own terms', (given, mended) =>
    expect(property(given, 'openapi')).toEqual(mended),
  );

  it('makes one object of alternatives at the top, admitting each', () => {
    const by = (kind, field) => ({
      properties: { kind: { const: kind }, [field]: { type: 'number' } },
      required: ['kind', field],
    });
    const { schema } = repair({ anyOf: [by('circle', 'radius'), by('square', 'side')] });
    checkSchema(schema, {});
    const admits = (value) => new Validator(schema).validate(value).valid;
    expect(
      [{ kind: 'circle', radius: 1 }, { kind: 'square', side: 1 }, { kind: 'star' }, {}].map(admits),
    ).toEqual([true, true, false, false]);
  });

  it('merges allOf', () => {
    const part = (name) => ({ properties: { [name]: { type: 'string' } }, required: [name] });
    expect(
      repair({
        allOf: [part('a'), { $ref: '#/definitions/b%20c' }],
        definitions: { 'b c': part('b') },
      }).schema.required.sort(),
    ).toEqual(['a', 'b']);
  });

  it('bounds references that multiply', () => {
    const level = (n) => ({
      properties: Object.fromEntries([...'abcdefgh'].map((key) => [key, { $ref: `#/$defs/${n + 1}` }])),
    });
    const { schema } = repair({ ...level(-1), $defs: Array.from({ length: 50 }, (_, n) => level(n)) });
    expect(JSON.stringify(schema).length).toBeLessThanOrEqual(30_000);
    expect(schema.properties.h.properties.h).toBeDefined();
  });

  it('survives nesting far deeper than the stack', () => {
    for (const wrap of [
      (s) => ({ anyOf: [s] }),
      (s) => ({ properties: { p: s } }),
      (s) => ({ properties: {}, default: s }),
    ]) {
      const deep = Array.from({ length: 20_000 }).reduce(wrap, {});
      checkSchema(repair({ properties: { p: deep } }).schema, {});
    }
  });

  const { schema: anySchema } = fc.letrec((tie) => {
    const child = fc.oneof(
      { maxDepth: 3, depthIdentifier: 's' },
      fc.constantFrom(true, {}, null, 'x'),
      tie('schema'),
      tie('schema'),
    );
    const named = fc.dictionary(fc.constantFrom('a', 'b', 'first name', '$top', '名前', ''), child, {
      maxKeys: 3,
    });
    const list = fc.array(child, { maxLength: 2 });
    const junk = fc.jsonValue({ maxDepth: 1 });
    const keywords = {
      type: fc.constantFrom(
        'object',
        'object',
        'array',
        'string',
        'integer',
        'null',
        'any',
        ['object', 'string', 'null'],
        7,
      ),
      $ref: fc.constantFrom('#', '#/$defs/a', '#/properties/b', '#/%', 'other.json'),
      properties: named,
      $defs: named,
      items: fc.oneof(child, list),
      anyOf: list,
      allOf: list,
      enum: fc.array(junk, { maxLength: 3 }),
      required: fc.constantFrom(['a'], ['first name', 'z'], true),
      additionalProperties: child,
      minimum: junk,
      description: junk,
    };
    const entries = Object.entries(keywords).map(([key, value]) => value.map((made) => [key, made]));
    return { schema: fc.array(fc.oneof(...entries), { minLength: 1, maxLength: 5 }).map(Object.fromEntries) };
  });

  it.each(['openai', 'anthropic', 'google'])(
    'whatever the schema, %s gets a legal request with the other tools',
    async (provider) => {
      const { ask, requests } = await open(CHOICES[provider], () => refusal(401, 'Only the request matters'));
      const holds = fc.asyncProperty(anySchema, async (schema) => {
        const tools = [
          tool('odd/top', schema),
          tool('odd/inner', { properties: { p: schema } }),
          tool('sound/tool'),
        ];
        await expect(ask({ tools })).rejects.toMatchObject({ code: 'unauthorized' });
        checkRequest(requests.at(-1));
        expect(readRequest(requests.at(-1)).tools.at(-1).name).toBe('sound__tool');
      });
      await fc.assert(holds, { seed: 11, numRuns: 200 });
    },
  );
});

it('renames properties that Claude rejects, both ways', async () => {
  const tools = [
    tool('crm/find', {
      properties: { where: { items: { properties: { 'first name': { type: 'string' } } } } },
    }),
  ];
  const { ask, requests } = await open({ ...CHOICES.compatible, name: 'claude-haiku-4-5' }, ({ body }) => {
    const [alias] = Object.keys(body.tools[0].function.parameters.properties.where.items.properties);
    const call = { name: 'crm__find', arguments: JSON.stringify({ where: [{ [alias]: 'Ann' }] }) };
    return sse([chunk({ tool_calls: [{ function: call }] }, 'stop')]);
  });
  const events = await ask({ tools });
  expect(callsOf(events)[0].arguments).toEqual({ where: [{ 'first name': 'Ann' }] });
  await ask({ tools, messages: [user('Find Ann'), ...answered(events)] });
  expect(requests[1].init.body).not.toContain('first name');
});

it('leaves out a hopeless tool, and one that the provider refuses, and says so once', async () => {
  const wide = {
    properties: Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`p${n}`, { type: 'string' }])),
  };
  const { ask, requests, warnings } = await open(CHOICES.compatible, ({ body }) => {
    const at = body.tools.findIndex((each) => each.function.name === 's__cursed');
    return at < 0 ? chatReply() : refusal(400, `Invalid 'tools[${at}].function.parameters'`);
  });
  const tools = [tool('s/wide', wide), tool('s/text', { type: 'string' }), tool('s/good'), tool('s/cursed')];
  await ask({ tools });
  await ask({ tools });
  expect(requests.map(({ body }) => body.tools.length)).toEqual([2, 1, 1]);
  expect(warnings.map((warning) => warning.split(' ')[0])).toEqual(['s/wide', 's/text', 's/cursed']);
});

it('keeps within the number of tools that a provider takes', async () => {
  const { ask, requests, warnings } = await open(CHOICES.groq, () => chatReply());
  await ask({ tools: Array.from({ length: 130 }, (_, n) => tool(`s/t${n}`)) });
  expect(requests[0].body.tools).toHaveLength(128);
  expect(warnings).toEqual([expect.stringContaining('allowed_tools')]);
});
