import { describe, expect, test } from 'vitest';
import { tokensIn, tokensOf } from '../../src/reasoning/tokens.ts';
import { eventually } from '../support/eventually.ts';
import { call } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';

const code = (source: string) => call('run_code', { code: source });

/** How a model uses a tool under each engine. */
const USES: Record<string, (tool: string, args?: any) => any> = {
  native: call,
  rlm: (tool, args = {}) => code(`print(await tools[${JSON.stringify(tool)}](${JSON.stringify(args)}))`),
};

async function turn(engine: string, script: any, options: any = {}) {
  const t = await talk(script, { sound: false, agent: { engine }, ...options });
  await t.type('Go');
  await t.conversation.waiting();
  return t;
}

describe.each(Object.entries(USES))('the %s engine', (engine, use) => {
  const results = (t: any) => t.of('tool_result').filter(({ tool }: any) => tool !== 'run_code');

  test('answers without a tool', async () => {
    expect((await turn(engine, ['Hello.'])).said()).toEqual(['Hello.']);
  });

  test("shows and logs a tool's result, and answers from it", async () => {
    const shown = { operation: 'display_text', message: 'Seven left.' };
    const t = await turn(engine, [[use('shop/stock')], 'Seven.'], {
      tools: [toolSource('shop', { stock: () => JSON.stringify(shown) })],
    });
    expect(results(t)).toMatchObject([{ tool: 'shop/stock', ok: true, displays: [shown] }]);
    expect(t.history().at(-1)).toContain('Seven left.');
  });

  test.each([
    ['a tool that is not allowed', use('shop/wipe'), 'not allowed'],
    ['wrong arguments', use('shop/find', { id: 'x' }), 'arguments are wrong'],
  ])('is refused %s', async (_, request, cause) => {
    const find = { inputSchema: { type: 'object', properties: { id: { type: 'number' } } }, run: () => 'ok' };
    const t = await turn(engine, [[request], 'Sorry.'], {
      tools: [toolSource('shop', { find, wipe: () => 'gone' }, { allowedTools: ['find'] })],
    });
    expect([t.calls, t.history().at(-1)]).toEqual([[], expect.stringContaining(cause)]);
    expect(JSON.stringify(t.model.prompts[0])).not.toContain('wipe');
  });

  test.each([
    ['yes', 1, 'gone'],
    ['no', 0, 'did not allow'],
  ])('waits for approval, however long, and takes %j', async (answer, calls, told) => {
    const t = await turn(engine, [[use('shop/wipe')], 'Fine.'], {
      tools: [toolSource('shop', { wipe: () => 'gone' }, { approval: 'always' })],
    });
    await t.clock.advance(600_000);
    await t.type(answer);
    await t.conversation.waiting();
    expect([t.calls.length, t.history().at(-1)]).toEqual([calls, expect.stringContaining(told)]);
  });

  test('at its step limit gives an answer that is marked unverified', async () => {
    const script = () => (prompt: any) => (prompt.toolChoice === 'auto' ? [use('shop/a')] : 'About ten.');
    const t = await turn(engine, script, { tools: [toolSource('shop', { a: () => 'A' })], maxSteps: 2 });
    expect([t.calls.length, t.said()]).toEqual([2, ['About ten.']]);
    expect(t.of('annotation')).toMatchObject([{ unverified: true }]);
  });

  test('when interrupted, lets a sent call run on and tells the model of it', async () => {
    const t = await talk([[use('shop/buy')], 'Noon.'], {
      agent: { engine },
      tools: [toolSource('shop', { buy: () => new Promise(() => {}) })],
    });
    await t.type('Buy it');
    await eventually(() => expect(t.calls).toHaveLength(1));
    await t.type('What time is it?');
    expect(t.calls[0].signal.aborted).toBe(false);
    expect(t.history().join()).toMatch(/still running|shop\/buy was sent/);
    expect(t.said()).toEqual(['Noon.']);
  });
});

test('the operator can switch engines in mid-conversation, and a visitor cannot', async () => {
  const long = `${'x'.repeat(5000)} end`;
  const script = [
    [call('shop/dump')],
    'Got it.',
    [code('print(Object.values(context.results)[0].length, context.conversation[0].text)')],
    'Long.',
  ];
  const t = await turn('native', script, { tools: [toolSource('shop', { dump: () => long })] });
  await t.command({ type: 'engine', engine: 'rlm' });
  await t.type('How long?');
  await t.conversation.waiting();
  expect(t.model.prompts.at(-1).tools.map(({ name }: any) => name)).toEqual(['run_code']);
  expect(t.of('tool_result').at(-1).printed).toBe('5004 Go');

  const visitor = await talk([], { role: 'visitor' });
  await visitor.command({ type: 'engine', engine: 'rlm' });
  expect(await visitor.facts()).toEqual([]);
});

test('the embedded model cannot be switched to rlm, nor resumed under it', async () => {
  const agent = { model: { provider: 'embedded' } };
  const t = await talk([], { agent });
  await t.command({ type: 'engine', engine: 'rlm' });
  expect(t.of('notice')).toMatchObject([{ message: expect.stringMatching(/cannot.*larger model.*native/s) }]);
  expect(await t.facts()).toEqual([]);

  const larger = await talk([]);
  await larger.command({ type: 'engine', engine: 'rlm' });
  await larger.conversation.end('stopped');
  const resumed = await talk(['Hello.'], {
    agent,
    sound: false,
    store: larger.store,
    resume: larger.conversation.id,
  });
  await resumed.type('Hi');
  await resumed.conversation.waiting();
  expect(resumed.model.prompts[0].tools.map(({ name }: any) => name)).not.toContain('run_code');
});

test('rlm totals a 10 MB result with small prompts', async () => {
  const orders = Array.from({ length: 170_000 }, (_, id) => ({
    id,
    customer: `Customer number ${id}`,
    cents: (id * 7919) % 10_000,
  }));
  const text = JSON.stringify(orders);
  const script = [
    [code('const orders = JSON.parse(await tools["shop/orders"]()); print(orders.length, orders[0])')],
    [code('print(orders.reduce((sum, order) => sum + order.cents, 0))')],
    'There it is.',
  ];
  const t = await turn('rlm', script, { tools: [toolSource('shop', { orders: () => text })] });
  expect(text.length).toBeGreaterThan(10_000_000);
  expect(t.history().at(-1)).toBe(`tool: ${orders.reduce((sum, order) => sum + order.cents, 0)}`);
  const sizes = t.model.prompts.map(
    ({ system, tools, messages }) => tokensIn(system) + tokensOf(tools) + tokensOf(messages),
  );
  expect(Math.max(...sizes)).toBeLessThan(1000);
});

test('llm() asks the model with no tools, a bounded number of times, and code cannot run code', async () => {
  const source = `const all = await Promise.allSettled([...Array(51).keys()].map((n) => llm(n)));
    print(all[7].value, all[50].reason, await tools.run_code({ code: '' }).catch(String))`;
  const script = () => (prompt: any) => {
    const { role, text } = prompt.messages.at(-1);
    return prompt.tools.length === 0 ? `About ${text}` : role === 'user' ? [code(source)] : 'Done.';
  };
  const t = await turn('rlm', script);
  expect(t.history().at(-1)).toBe(
    'tool: About 7 Error: One run may call llm() 50 times. Error: Code cannot run more code.',
  );
});
