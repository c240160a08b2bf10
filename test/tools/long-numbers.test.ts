import { LLMock } from '@copilotkit/aimock';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../../src/base/clock.ts';
import { parseJson } from '../../src/base/json.ts';
import { packageFile } from '../../src/base/package.ts';
import { proposalFor } from '../../src/language/action/question.ts';
import { phrasebookFor } from '../../src/language/index.ts';
import { jsonPattern } from '../../src/providers/embedded/grammar/json.ts';
import { advance, END } from '../../src/providers/embedded/grammar/pattern.ts';
import { argumentShape } from '../../src/providers/embedded/grammar/shape.ts';
import { spokenWords } from '../../src/speech/spoken-words.ts';
import { unmarked, withLongNumbers } from '../../src/tools/long-numbers.ts';
import { webhookSource } from '../../src/tools/webhook.ts';
import { answered, CHOICES, callsOf, eventStream, open, tool, user } from '../models/support.ts';
import { runCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { commandEntry, testPool, urlEntry } from '../support/mcp.ts';
import { serveDigits } from '../support/mcp-digits.js';
import { call } from '../support/scripted.ts';
import { connectPlayer, talk, toolSource } from '../support/talk.ts';

const ID = '1234567890123456789';
const ROUNDED = String(Number(ID));
const SERVER = packageFile('test/support/mcp-digits.js');
const BY_ID = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };

async function shop(kind: string, settings = {}) {
  const server = kind === 'stdio' ? undefined : await serveDigits(kind);
  onTestFinished(() => server?.close());
  const entry = server ? urlEntry(server.url, settings) : commandEntry(process.execPath, [SERVER], settings);
  return { label: 'shop', source: await (await testPool()).connect(entry) };
}

async function callOnce(request: any, listing: any, options = {}) {
  const t = await talk([[request], 'Done.'], { tools: [listing], sound: false, ...options });
  await t.type('Go');
  await t.conversation.waiting();
  return t;
}

test('parsing changes no digit of a whole number, and nothing else', () => {
  const digits = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }).map(String);
  fc.assert(
    fc.property(digits, fc.json(), fc.string(), (number, json, words) => {
      const text = `${words}\\" ${number}, `;
      const parsed: any = parseJson(`[${JSON.stringify(text)},${json}, {"n":\n${number}}]`);
      expect([parsed[0], parsed[1], String(parsed[2].n)]).toEqual([text, JSON.parse(json), number]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  [{ type: 'integer' }, ID, ID],
  [{ type: ['number', 'null'] }, `-${ID}`, `-${ID}`],
  [{ type: 'string' }, ID, `"${ID}"`],
  [{ anyOf: [{ type: 'integer' }, { type: 'string' }] }, ID, `"${ID}"`],
  [{}, ID, `"${ID}"`],
  [{ items: { $ref: '#/$defs/Id' } }, [ID], `[${ID}]`],
  [{ prefixItems: [{ type: 'string' }, { type: 'integer' }] }, [ID, ID], `["${ID}",${ID}]`],
  [{ oneOf: [{ properties: { a: {} } }, BY_ID] }, { id: ID }, `{"id":${ID}}`],
  [{ additionalProperties: { type: 'integer' } }, { any: ID }, `{"any":${ID}}`],
])('the schema says how a long number is sent (%j)', (part, value, sent) => {
  const schema = { properties: { it: part }, $defs: { Id: { type: 'integer' } } };
  expect(unmarked(JSON.stringify(withLongNumbers(schema, { it: value })))).toBe(`{"it":${sent}}`);
});

test.each(Object.keys(CHOICES))('%s gives every digit, or a number that the gate refuses', async (name) => {
  const mock = new LLMock({ port: 0 });
  mock.on(
    { predicate: () => true },
    { toolCalls: [{ name: 'shop__find', arguments: '{"id":7654321}' }] },
    { chunkSize: 99 },
  );
  await mock.start();
  onTestFinished(() => mock.stop());
  const model = await open(CHOICES[name], async ({ url, init }) => {
    if (name === 'bedrock') return bedrockCall();
    const response = await fetch(`${mock.url}${url.pathname}${url.search}`, init);
    return new Response((await response.text()).replaceAll('7654321', ID), response);
  });
  const tools = [tool('shop/find', BY_ID)];
  const events = await model.ask({ tools });
  // Gemini's API holds every number as a double.
  expect(callsOf(events)[0].arguments).toEqual({ id: name === 'google' ? Number(ID) : ID });
  await model.ask({ tools, messages: [user('Hello'), ...answered(events)] });
  expect(model.requests[1].init.body.includes(ID)).toBe(name !== 'google');
});

function bedrockCall() {
  return eventStream([
    [
      'contentBlockStart',
      { contentBlockIndex: 0, start: { toolUse: { toolUseId: 't', name: 'shop__find' } } },
    ],
    ['contentBlockDelta', { contentBlockIndex: 0, delta: { toolUse: { input: `{"id":${ID}}` } } }],
    ['contentBlockStop', { contentBlockIndex: 0 }],
    ['messageStop', { stopReason: 'tool_use' }],
  ]);
}

test('the embedded model can write one', () => {
  expect(advance(jsonPattern(argumentShape(BY_ID), END), `{"id": ${ID}}`)?.()).toEqual([]);
});

test.each(['stdio', 'json', 'stream', 'sse'])(
  'over %s, every digit goes out and comes back',
  async (kind) => {
    const t = await callOnce(
      call('shop/find', { label: ID, shop: '1111111111111111111', id: ID }),
      await shop(kind),
    );
    expect(t.history().at(-1)).toContain(`Got {"label":"${ID}","shop":1111111111111111111,"id":${ID}}`);
    expect(t.model.prompts[0].tools[0].inputSchema.properties.id.maximum).toBe(2 ** 63);
    const [{ displays }] = await t.facts('tool_settled');
    expect(displays[0].facts).toContainEqual({ label: 'Id', value: ID });
    const replayed = connectPlayer(t.conversation, t.clock, 0);
    await eventually(() => expect(replayed.of('tool_result')).toHaveLength(1));
    expect(replayed.of('tool_call')[0].arguments.id).toBe(ID);
    expect(JSON.stringify([t.events, replayed.events, await t.facts()])).not.toContain(ROUNDED);
  },
);

test.each([
  [Number(ID), 'put it in quotes'],
  [`9${ID}`, 'is greater than'],
])('there is no call with %s, and the model is told why', async (id, why) => {
  const t = await callOnce(call('shop/find', { id }), await shop('json'));
  expect(t.history().at(-1)).toContain(why);
  expect(await t.facts('tool_started')).toEqual([]);
});

test('a large quantity is no id', async () => {
  const t = await callOnce(call('lab/weigh', { atoms: 6.022e23 }), toolSource('lab', { weigh: () => 'ok' }));
  expect(t.calls[0].args).toEqual({ atoms: 6.022e23 });
});

test('a fixed argument keeps every digit', async () => {
  const t = await callOnce(call('shop/find'), await shop('json', { fixedArguments: { id: ID } }));
  expect(t.history().at(-1)).toContain(`Got {"id":${ID}}`);
});

test('a webhook gets the number, and its answer keeps it', async () => {
  const entry: any = {
    name: 'find',
    url: 'https://shop.test/',
    headers: {},
    parameters: BY_ID,
    approval: 'never',
    timeout: 30,
  };
  let sent = '';
  const fetch = async (_: unknown, { body }: any) =>
    (sent = body) && new Response(`{"result":{"order":${ID}}}`);
  const source = webhookSource(entry, { fetch, conversation: 'c', agent: 'a', clock: systemClock } as any);
  const t = await callOnce(call('webhook/find', { id: ID }), { label: 'webhook', source });
  expect(sent).toContain(`{"id":${ID},`);
  expect(t.history().at(-1)).toBe(`tool: {"order":"${ID}"}`);
});

test('an approval shows and says every digit of an id', async () => {
  const t = await callOnce(call('shop/find', { id: ID }), await shop('json', { approval: 'always' }));
  expect(JSON.stringify(t.of('question'))).toContain(`"id":"${ID}"`);
  const definition = { name: 'cancel_order', description: '', inputSchema: BY_ID, readOnly: false };
  const said = (args: any) => proposalFor(definition, args, phrasebookFor('en')).text;
  const words = spokenWords(said({ id: ID })).filter(({ text }) => /\w/.test(text));
  expect(words.map(({ text }) => text).join(' ')).toMatch(
    /one two three four five six seven eight nine (zero|oh) one two three four five six seven eight nine$/,
  );
  expect(said({ card: ID })).not.toContain('1234');
});

test('code keeps the digits of a result, a text or a BigInt, and a rounded literal is refused', async () => {
  const code = `const find = tools['shop/find'];
    const { id } = await find({ id: ${ID}n });
    print((await find({ id })).id, JSON.parse('{"id":${ID}}').id, await find({ id: ${ID} }).catch(String));`;
  const t = await callOnce(call('run_code', { code }), await shop('json'), { agent: { engine: 'rlm' } });
  await eventually(() =>
    expect(t.history().at(-1)).toMatch(new RegExp(`^tool: ${ID} ${ID} Error.*in quotes`)),
  );
});

test('a form that was given a rounded number is cancelled', async () => {
  const run = async (_: unknown, { ask }: any) =>
    JSON.stringify(await ask({ kind: 'form', message: 'Which?', schema: BY_ID }));
  const t = await callOnce(call('shop/find'), toolSource('shop', { find: run }));
  await t.type(ID);
  await t.type('Yes');
  await eventually(async () => expect((await t.facts('tool_settled'))[0].text).toBe('{"action":"cancel"}'));
});

test('`tools call` keeps every digit', async () => {
  const tools = JSON.stringify([{ name: 'shop', command: process.execPath, args: [SERVER] }]);
  const { stdout } = await runCli(['tools', 'call', 'shop/find', `{"id": ${ID}}`, '--tools', tools]);
  expect(stdout).toContain(`Got {"id":${ID}}`);
});
