import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { en } from '../../src/language/books/en.ts';
import { type EmbeddedModel, loadEmbeddedModel } from '../../src/providers/embedded/index.ts';
import type { OfferedTool } from '../../src/reasoning/model.ts';
import { testAssets } from '../support/assets.ts';
import { ask, called, demoTools, never, promptOf, said, user } from './support.ts';

vi.setConfig({ testTimeout: 180_000, hookTimeout: 900_000 });

let model: EmbeddedModel;
let tools: OfferedTool[];
beforeAll(async () => {
  [model, tools] = await Promise.all([
    loadEmbeddedModel({ provider: 'embedded' }, testAssets()),
    demoTools(),
  ]);
  await model.preload!(promptOf(tools), never);
});
afterAll(() => model?.close());

const VIDEO = user('Can you show me a fun video?');

test('it calls for the video, then says what is playing', async () => {
  expect(await ask(model, promptOf(tools, VIDEO))).toMatchObject({
    text: '',
    call: { tool: 'video/get_video' },
  });

  const shown = called(
    'video/get_video',
    {},
    "[A video is now playing on the user's screen: A whale plays ball]",
  );
  const { call, text } = await ask(model, promptOf(tools, VIDEO, ...shown));
  expect(call).toBeUndefined();
  expect(text).toMatch(/whale|video/i);
});

test('it tells the user why a call failed', async () => {
  const failed = called('video/get_video', {}, 'The call timed out after 30 seconds.', false);
  expect((await ask(model, promptOf(tools, VIDEO, ...failed))).text).toMatch(/timed out/);
});

test('it makes small talk, and still calls for the video afterwards', async () => {
  const { call, text } = await ask(model, promptOf(tools, user('Hello!')));
  expect(call).toBeUndefined();
  expect(text).toMatch(/hello|hi\b|help/i);
  expect((await ask(model, promptOf(tools, user('Hello!'), said(text), VIDEO))).call?.tool).toBe(
    'video/get_video',
  );
});

test('it fills in arguments after aborts while reading and while speaking', async () => {
  const reading = new AbortController();
  const unread = collect(model.generate(promptOf(tools, user('and so on '.repeat(300))), reading.signal));
  setTimeout(() => reading.abort('reading'), 200);
  await expect(unread).rejects.toBe('reading');

  const speaking = new AbortController();
  const speech = model
    .generate(promptOf(tools, user('Tell me two jokes.')), speaking.signal)
    [Symbol.asyncIterator]();
  await speech.next();
  speaking.abort('speaking');
  await expect(speech.next()).rejects.toBe('speaking');

  const { call } = await ask(
    model,
    promptOf(tools, user('What is my ROI if I invest 1000 and get back 1500?')),
  );
  expect(call).toMatchObject({ tool: 'calculator/calculate_roi', arguments: { cost: 1000, revenue: 1500 } });
});

const choice = (...values: string[]) => ({ type: 'string', enum: values });
const CAFE: OfferedTool[] = [
  {
    name: 'cafe/order_drink',
    description: 'Order a drink.',
    inputSchema: {
      required: ['drink'],
      properties: {
        drink: choice('latte', 'mocha', 'tea'),
        size: choice('small', 'medium', 'large'),
        extra: choice('sugar', 'oat milk', 'cream'),
      },
    },
  },
];
const ORDERED = [
  user('A large latte.'),
  ...called('cafe/order_drink', { drink: 'latte', size: 'large' }, 'Ordered.'),
  said('Your large latte is ordered.'),
];

test.each([
  ['A latte with no sugar.', [], { drink: 'latte' }],
  ['Can I get a mocha? A big one.', [], { drink: 'mocha', size: 'large' }],
  ['No, make that small.', ORDERED, { drink: 'latte', size: 'small' }],
  ['Do you have oat milk?', [], undefined],
  ['Something small, please.', [], undefined],
])('it orders what was meant by %j', async (request, history, order) => {
  const { call, text } = await ask(model, promptOf(CAFE, ...history, user(request)));
  expect(call?.arguments).toEqual(order);
  expect(text === '').toBe(order !== undefined);
});

test('it neither makes up a price nor claims what no tool does', async () => {
  expect((await ask(model, promptOf(CAFE, user('How much is a latte?')))).text).toBe(en.lines.doNotKnow);
  expect(await ask(model, promptOf(CAFE, user('Delete invoice 1041.')))).toMatchObject({
    call: undefined,
    text: en.lines.cannotDo,
  });
});

test.each([
  ['Are you open on Sundays?', 'We are closed on Sundays.'],
  ['Is there a car park?', en.lines.doNotKnow],
])('it answers %j in the words of its documents, or not at all', async (question, answer) => {
  const passages = [
    { document: 'guide.md', place: 'Hours', text: 'We open at nine on weekdays. We are closed on Sundays.' },
  ];
  const { text } = await ask(model, promptOf(CAFE, user(question), { role: 'note', text: '', passages }));
  expect(text).toBe(answer);
});
