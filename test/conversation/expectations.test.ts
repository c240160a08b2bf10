import { expect, test } from 'vitest';
import { namesIn } from '../../src/base/names.ts';
import type { Expectation } from '../../src/hearing/types.ts';
import { folderOf, libraries, talkWith } from '../retrieval/support.ts';
import { call } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';

const newLibrary = libraries();

/** `expected` speaks, and gives what the recogniser was told to expect. */
async function listening(script: any, options = {}, open: any = talk) {
  let expectation: Expectation | undefined;
  const transcribe = async (_: unknown, __: unknown, given: Expectation) => {
    expectation = given;
    return '';
  };
  const t = await open(script, { sound: false, hearing: { recognizer: { transcribe } }, ...options });
  return {
    ...t,
    async expected() {
      await t.speak('');
      await t.pass(3000);
      return expectation!;
    },
  };
}

async function after(said: string): Promise<Expectation> {
  const t = await listening([said]);
  await t.type('Hello');
  return t.expected();
}

test("the agent's words are expected from the first utterance, and a result's names once it has come", async () => {
  const properties = {
    size: { enum: ['EXTRA_LARGE', 'iPad', 7] },
    extras: { items: { anyOf: [{ const: 'v', title: 'vanilla syrup' }] } },
  };
  const run = () => '{"doctor": "Ada Okonjo", "note": "Bring it to Dr. Lind. The file is visit_plan.txt"}';
  const tools = [toolSource('shop', { findDoctor: { inputSchema: { type: 'object', properties }, run } })];
  const agent = { vocabulary: ['Cortado'], suggestions: ['What is new?'] };
  const t = await listening([[call('shop/findDoctor')], 'Found.'], { tools, agent, warm: true });
  const own = ['extra large', 'iPad', 'vanilla syrup', 'What is new', 'find doctor'];
  expect(await t.expected()).toEqual({ phrases: ['Cortado', ...own] });
  await t.type('Who?');
  const names = ['Ada Okonjo', 'Ada', 'Okonjo', 'Lind', 'visit plan'];
  expect((await t.expected()).phrases).toEqual(['Cortado', ...names, ...own]);
});

test("names in the agent's documents are expected", async () => {
  const documents = [folderOf({ 'staff.txt': 'On Mondays, ask for Siobhan. She works in the shop.' })];
  const { library } = newLibrary();
  await library.shelf(documents);
  const t = await listening([], { agent: { documents } }, talkWith.bind(null, library));
  expect((await t.expected()).phrases).toEqual(['Mondays', 'Siobhan']);
});

test.each([
  ['How many people?', {}],
  ['Thanks. What is your eight-digit account number? It is on your card.', { digits: 8 }],
  ['Please tell me the last 4 digits.', { digits: 4 }],
  ['Is your number 4471?', undefined],
  ['Your number has eight digits.', undefined],
  ['You asked how many there are. What else can I do?', undefined],
])('after %j, the number expected is %j', async (said, number) => {
  expect((await after(said)).number).toEqual(number);
});

test.each([
  ['Would you like oat milk, soy milk or cream?', ['oat milk', 'soy milk', 'cream']],
  ['Which size: short, tall, or grande?', ['short', 'tall', 'grande']],
  ['Do you want the matinee or the gala?', ['matinee', 'gala']],
])('after %j, the choices are expected', async (said, phrases) => {
  expect(await after(said)).toEqual({ phrases });
});

test('a question is forgotten once it has been answered', async () => {
  const t = await listening(['How many people?', new Promise(() => {})]);
  await t.type('Hello');
  await t.type('Four');
  expect(await t.expected()).toEqual({ phrases: [] });
});

test("a form's field says what is expected", async () => {
  const properties = {
    guests: { type: 'integer' },
    code: { type: 'string', pattern: '^\\d{6}$' },
    room: { type: 'string', enum: ['Kestrel', 'Osprey'] },
  };
  const schema = { type: 'object', properties, required: Object.keys(properties) };
  const book = (_: unknown, { ask }: any) =>
    ask({ kind: 'form', message: 'Details.', schema }).then(JSON.stringify);
  const t = await listening([[call('hall/book')]], { tools: [toolSource('hall', { book })] });
  await t.type('Book');
  expect((await t.expected()).number).toEqual({});
  await t.type('4');
  expect((await t.expected()).number).toEqual({ digits: 6 });
  await t.type('123456');
  expect(await t.expected()).toEqual({ phrases: ['Kestrel', 'Osprey', 'book'] });
});

test('nothing is favoured while an approval is open, so that no bonus can make consent', async () => {
  const tools = [toolSource('bank', { send_money: () => 'Sent.' }, { approval: 'always' })];
  const agent = { suggestions: ['Yes, please'] };
  const t = await listening([[call('bank/send_money')]], { tools, agent });
  expect((await t.expected()).phrases).toContain('Yes, please');
  await t.type('Pay');
  expect(await t.expected()).toEqual({ phrases: [] });
});

test('a huge list of values is cut short, and a hostile text is read quickly', async () => {
  const values = ['x'.repeat(81), ...Array.from({ length: 5000 }, (_, i) => `item ${i}`)];
  const inputSchema = { type: 'object', properties: { item: { enum: values } } };
  const t = await listening([], { tools: [toolSource('shop', { buy: { inputSchema } })], warm: true });
  expect((await t.expected()).phrases).toEqual(values.slice(1, 1001));
  for (const unit of ['A', 'Aa ', 'a.', "A'"]) expect(namesIn(unit.repeat(100_000)).length).toBeLessThan(4);
});
