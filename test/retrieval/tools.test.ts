import { describe, expect, test, vi } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { tokensOf } from '../../src/reasoning/tokens.ts';
import { TIGHT_LIMITS, usualLimits } from '../../src/retrieval/tools/limits.ts';
import { Shortlist } from '../../src/retrieval/tools/shortlist.ts';
import { call } from '../support/scripted.ts';
import { toolSource } from '../support/talk.ts';
import { libraries, talkWith } from './support.ts';

const newLibrary = libraries();
const SEARCH = 'compere/search_tools';
const RAIN = 'Will I need an umbrella tomorrow?';
const INVOICES = 'Show me the unpaid invoices and payments of our customers';

const DESCRIPTIONS: Record<string, string> = {
  forecast: 'Get the weather forecast for a city.',
  book_taxi: 'Order a cab to an address.',
  translate: 'Translate a text into another language.',
};
for (const thing of 'invoice customer payment contract ticket employee project order receipt'.split(' ')) {
  for (const verb of ['create', 'list', 'update', 'delete']) {
    DESCRIPTIONS[`${verb}_${thing}`] = `${verb} ${thing} records.`;
  }
}

function office(count = Number.POSITIVE_INFINITY, rest = {}) {
  const tools = Object.entries(DESCRIPTIONS)
    .slice(0, count)
    .map(([name, description]) => [name, { description, run: () => `${name} is done.`, ...rest }]);
  return toolSource('office', Object.fromEntries(tools));
}

test('a small catalogue is offered whole, and nothing is loaded', async () => {
  const { library, seen } = newLibrary();
  const t = await talkWith(library, ['Hello.'], { tools: [office(32)], warm: true });
  await t.ask(RAIN);
  expect(t.offered()).toHaveLength(32);
  expect([seen.loads, seen.tasks]).toEqual([0, []]);
});

describe('a large catalogue', () => {
  test('is narrowed by meaning before the first round, and follows the conversation', async () => {
    const { library, seen } = newLibrary();
    const t = await talkWith(library, () => () => 'Fine.', { tools: [office()] });
    await t.ask(RAIN);
    expect(t.offered()).toHaveLength(16);
    expect(t.offered().slice(0, 2)).toEqual([SEARCH, 'office/forecast']);
    expect(seen.tasks).toEqual(['Indexing 39 tools']);

    await t.ask('Thanks!');
    expect(t.model.prompts[1].tools).toBe(t.model.prompts[0].tools);

    await t.ask(INVOICES);
    const stayed = t.offered(0).filter((name) => t.offered().includes(name));
    expect(t.offered()).toContain('office/list_invoice');
    expect(t.offered().slice(0, stayed.length)).toEqual(stayed);
  });

  test('may be large by its tokens alone', async () => {
    const inputSchema = { type: 'object', description: 'word '.repeat(1500) };
    const t = await talkWith(newLibrary().library, ['Fine.'], { tools: [office(10, { inputSchema })] });
    await t.ask(RAIN);
    expect(t.offered()).toContain('office/forecast');
    expect(tokensOf(t.model.prompts[0].tools)).toBeLessThan(12_000);
  });

  test('offers what the presenter proposed, once the person agrees', async () => {
    const script = ['Here they are. Shall I order a cab to your address?', 'Done.'];
    const t = await talkWith(newLibrary().library, script, { tools: [office()] });
    await t.ask('List the records of employees, projects, contracts and invoices');
    expect(t.offered()).not.toContain('office/book_taxi');
    await t.ask('Yes, please.');
    expect(t.offered()).toContain('office/book_taxi');
  });

  test('has the rest found by a search, offered in the next round, and kept while in use', async () => {
    const script = [[call(SEARCH, { query: 'say it in French' })], [call('office/translate')], 'Done.'];
    const t = await talkWith(newLibrary().library, [...script, 'A.', 'B.', 'C.'], { tools: [office()] });
    await t.ask(INVOICES);
    expect(t.offered(0)).not.toContain('office/translate');
    expect(t.offered(1)).toContain('office/translate');
    expect(t.calls).toMatchObject([{ name: 'translate' }]);
    for (const thing of ['employee', 'project', 'ticket'])
      await t.ask(`Create or delete the ${thing} records`);
    expect(t.offered()).toContain('office/translate');
    expect(t.model.prompts.every(({ tools }) => tools.length <= 16)).toBe(true);
  });

  test('is narrowed in the prompt under rlm, where code can search', async () => {
    const code = `const [{ name }] = JSON.parse(await tools['${SEARCH}']({ query: 'say it in French' }));
      print(await tools[name]({}))`;
    const t = await talkWith(newLibrary().library, [[call('run_code', { code })], 'Done.'], {
      tools: [office()],
      agent: { engine: 'rlm' },
    });
    await t.ask(INVOICES);
    const [before, after] = t.model.prompts.map(({ system }) => system.match(/^- \w+\/\w+/gm));
    expect([t.offered(), before.length]).toEqual([['run_code'], 15]);
    expect(before).not.toContain('- office/translate');
    expect(after).toContain('- office/translate');
    expect(t.history().at(-1)).toBe('tool: translate is done.');
  });

  test('gives the embedded model few tools, and changes them only on a miss', async () => {
    const spare = Array.from({ length: 10 }, (_, i) => [
      `valve_${i}`,
      { description: 'Turn a valve.', run: () => '' },
    ]);
    const t = await talkWith(newLibrary().library, () => () => 'Fine.', {
      tools: [office(), toolSource('spare', Object.fromEntries(spare))],
      agent: { model: { provider: 'embedded' } },
    });
    await t.ask('Hi!');
    expect(t.offered()).toEqual([SEARCH]);
    await t.ask('List the invoices');
    expect(t.offered()).toHaveLength(TIGHT_LIMITS.offer.count);
    await t.ask('Now delete that invoice');
    expect(t.model.prompts[2].tools).toBe(t.model.prompts[1].tools);
    await t.ask(RAIN);
    expect(t.offered()).toContain('office/forecast');
  });

  test('is followed as it changes, and no definition is embedded twice', async () => {
    const { library, seen, cache } = newLibrary();
    const tools = office();
    const t = await talkWith(library, () => () => 'Fine.', { tools: [tools] });
    await t.ask(RAIN);
    const lamp = { name: 'lamp', description: 'Switch the lights on.', inputSchema: { type: 'object' } };
    tools.source.definitions = [lamp, ...tools.source.definitions.slice(1)];
    seen.embedded.length = 0;
    await t.ask('It is too dark to read in this little room');
    expect(t.offered()).toContain('office/lamp');
    expect(t.offered()).not.toContain('office/forecast');
    expect(seen.embedded.filter((text) => text.includes(': '))).toEqual(['lamp: Switch the lights on.']);

    const next = newLibrary({ cache });
    await (await talkWith(next.library, ['Fine.'], { tools: [office()] })).ask(RAIN);
    expect([next.seen.embedded, next.seen.tasks]).toEqual([[RAIN], []]);

    tools.source.definitions = [lamp];
    await t.ask('Hello');
    expect(t.offered()).toEqual(['office/lamp']);
  });

  test('is searched by words, with a warning, when the model cannot be had', async () => {
    const { library, seen } = newLibrary({ load: () => Promise.reject(new Error('No network.')) });
    const t = await talkWith(library, ['Fine.'], { tools: [office()] });
    await t.ask('What is the weather like?');
    expect(t.offered()).toEqual([SEARCH, 'office/forecast']);
    expect(seen.warnings).toEqual(['Tools and documents are searched by their words alone. No network.']);
  });

  test('keeps nothing of a draft that is dropped', async () => {
    const tools = Object.entries(DESCRIPTIONS).map(([name, description]) => ({
      name: `office/${name}`,
      description,
      inputSchema: {},
    }));
    const whole = { tools, instructions: [{ server: 'other', text: 'Unused.' }], unavailable: [] };
    const catalogue = async () => whole;
    const offers: any[] = [];
    const engine = new Shortlist({
      library: newLibrary().library,
      limits: usualLimits(1e5),
      catalogue,
    }).around({
      async *reply(request) {
        offers.push(await request.tools.offer());
        yield { type: 'round_end' };
      },
      async preload() {},
    });
    const reply = (text: string) =>
      engine.reply(
        { messages: () => [{ role: 'user', text }], tools: { offer: catalogue, start: vi.fn() } },
        new AbortController().signal,
      );
    await collect(reply(INVOICES));
    for await (const _ of reply(RAIN)) break;
    await collect(reply(INVOICES));
    expect(offers[1]).not.toEqual(offers[0]);
    expect(offers[2]).toBe(offers[0]);
    expect(offers[0].instructions).toEqual([]);
  });
});
