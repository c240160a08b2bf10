// A scripted model that misbehaves, to show what the checks around it let through.
import { expect, test } from 'vitest';
import { en } from '../../src/language/books/en.ts';
import type { Message } from '../../src/reasoning/model.ts';
import { scripted, turnOf } from './scripted-model.ts';
import { ask, called, never, promptOf, said, TEXT, tool, user } from './support.ts';

const WEATHER = [tool('sky/weather', { city: TEXT, days: { type: 'integer' } }, true)];
const FORECAST = 'Tool: weather\n{"city": "Bonn", "days": 12}';
const ASKED = user('The weather in Bonn for twelve days?');

test('a call is announced, and then reported under its full name', async () => {
  const model = scripted([FORECAST]);
  const prompt = promptOf(WEATHER, ASKED);
  expect((await model.generate(prompt, never).next()).value).toEqual({
    type: 'calling',
    tool: 'sky/weather',
  });
  expect(await ask(model, prompt)).toMatchObject({
    text: '',
    call: { tool: 'sky/weather', arguments: { city: 'Bonn', days: 12 } },
  });
});

test('a required field that takes null is not asked for', async () => {
  const tools = [tool('sky/weather', { city: TEXT, days: { type: ['integer', 'null'] } }, true)];
  const model = scripted(['Tool: weather\n{"city": "Bonn", "days": null}']);
  const { call } = await ask(model, promptOf(tools, user('The weather in Bonn?')));
  expect(call?.arguments).toEqual({ city: 'Bonn', days: null });
});

test('two messages with no reply between them are one request', async () => {
  const model = scripted((turn) => (turn === 'The weather in Bonn for twelve days?' ? [FORECAST] : []));
  const { call } = await ask(model, promptOf(WEATHER, user('The weather in Bonn'), user('for twelve days?')));
  expect(call?.arguments).toEqual({ city: 'Bonn', days: 12 });
});

test('arguments that never end give a fault', async () => {
  const { call } = await ask(
    scripted([`Tool: weather\n{"city": "${'a '.repeat(500)}`]),
    promptOf(WEATHER, ASKED),
  );
  expect(call).toMatchObject({ arguments: {}, fault: expect.stringContaining('limit') });
});

test('a name that is only a placeholder is asked for', async () => {
  const model = scripted(['Tool: create_branch\n{"name": "new_branch"}', 'Tool: say\nOkay.']);
  const prompt = promptOf([tool('git/create_branch', { name: TEXT })], user('Make a new branch.'));
  expect(await ask(model, prompt)).toMatchObject({ call: undefined, text: 'Okay. What is the name?' });
});

test('it speaks instead when calls are forbidden, or the call has been made', async () => {
  const model = scripted([FORECAST, 'Tool: say\nSunny.']);
  const history = [ASKED, ...called('sky/weather', { city: 'Bonn', days: 12 }, 'Sunny')];
  for (const toolChoice of ['auto', 'none'] as const) {
    const prompt = { ...promptOf(WEATHER, ...history), toolChoice };
    expect(await ask(model, prompt)).toMatchObject({ text: 'Sunny.', call: undefined });
  }
});

test.each([`\n${FORECAST}`, ' <tool_call>', ' {"name": "weather"}'])('%j is never spoken', async (leak) => {
  const { text } = await ask(scripted([`Tool: say\nHello.${leak}`]), promptOf(WEATHER, user('Hi.')));
  expect(text).toBe('Hello.');
});

test.each([
  ["I've deleted invoice 1041.", 'Delete invoice 1041.', en.lines.cannotDo],
  ["I'll send it right away.", 'Send the invoice.', en.lines.cannotDo],
  ['It costs 45 euros.', 'What does it cost?', en.lines.doNotKnow],
  ['Ask Nina about it.', 'Who knows?', en.lines.doNotKnow],
  ['Yes, you can.', 'Can I bring a dog?', en.lines.doNotKnow],
])('%j is not said with nothing to back it', async (sentence, request, instead) => {
  const model = scripted([`Tool: say\n${sentence}`], ['fact']);
  expect((await ask(model, promptOf([], user(request)))).text).toBe(instead);
});

test.each([
  ['Are there any snakes around?', 'Snakes are no problem here.', en.lines.doNotKnow],
  ['What do you know about Marta?', 'Marta is a guest.', en.lines.doNotKnow],
  ['Do you like snakes?', 'Snakes are lovely.', 'Snakes are lovely.'],
])('after %j, %j is said as %j, although the model takes it for chat', async (question, sentence, text) => {
  const model = scripted([`Tool: say\n${sentence}`], ['chat']);
  expect((await ask(model, promptOf([], user(question)))).text).toBe(text);
});

const PAY = [
  tool('bank/pay', { amount: { type: 'integer' } }),
  tool('bank/pay_later', { amount: { type: 'integer' } }),
];

test('a change that failed is neither claimed nor tried another way, and its error is not read out', async () => {
  const model = scripted((turn) =>
    turn.startsWith('Error')
      ? ['Tool: pay_later\n{"amount": 5}', "Tool: say\nI've paid it."]
      : ['Tool: pay\n{"amount": 5}'],
  );
  const turn = await turnOf(model, PAY, 'Pay 5.', () => {
    throw new Error('ETIMEDOUT 10.0.0.7');
  });
  expect(turn).toEqual({ calls: [['bank/pay', { amount: 5 }]], text: en.lines.toolFailed });
});

test('a denied call is not made with another tool', async () => {
  const [call] = called('bank/pay', { amount: 5 }, '');
  const denial: Message = {
    role: 'tool',
    results: [{ id: '1', tool: 'bank/pay', ok: false, text: 'No.', denied: true }],
  };
  const model = scripted(['Tool: pay_later\n{"amount": 5}', "Tool: say\nI've paid it."]);
  expect(await ask(model, promptOf(PAY, user('Pay 5.'), call, denial))).toMatchObject({
    call: undefined,
    text: expect.stringContaining("haven't"),
  });
});

test('news of a slow call is told, and starts no other', async () => {
  const model = scripted(['Tool: pay\n{"amount": 5}', "Tool: say\nI've paid 5."], ['true']);
  const news: Message = { role: 'note', text: 'The earlier call to bank/pay has finished.' };
  const history = [
    user('Pay 5.'),
    ...called('bank/pay', { amount: 5 }, 'Paid.'),
    user('Pay 5 soon.'),
    said('Okay.'),
    news,
  ];
  expect(await ask(model, promptOf(PAY, ...history))).toMatchObject({
    call: undefined,
    text: "I've paid 5.",
  });
});

const FILES = [
  tool('files/read_file', { path: TEXT }, true),
  tool('files/write_file', { path: TEXT, content: TEXT }, false, 'Create a file, or overwrite it.'),
];

test.each([
  ['keeps', 'milk\\neggs', ['files/read_file', 'files/write_file']],
  ['drops', 'eggs', ['files/read_file']],
])(
  'a file is read before it is written, and a model that %s a line that nobody spoke of is held to it',
  async (_, content, tools) => {
    const model = scripted(
      (turn) =>
        turn === 'Result: Saved'
          ? ['Tool: say\nOkay.']
          : [`Tool: write_file\n{"path": "shop.txt", "content": "${content}"}`],
      ['change'],
    );
    const { calls } = await turnOf(model, FILES, 'Put eggs in shop.txt.', (name) =>
      name === 'files/read_file' ? 'milk' : 'Saved',
    );
    expect(calls.map(([name]) => name)).toEqual(tools);
  },
);

test.each([
  ['Send them all an invitation.', 'Marta\\nDiego'],
  ["Make a note that he's moved to Boulder.", 'Marta\\nBoulder'],
])(
  '%j neither rewrites a file as it was, nor drops a line that nobody spoke of',
  async (request, content) => {
    const call = `Tool: write_file\n{"path": "guests.txt", "content": "${content}"}`;
    const model = scripted([call], ['change']);
    const turn = await turnOf(model, FILES, `${request} See guests.txt.`, () => 'Marta\nDiego');
    expect(turn).toEqual({ calls: [['files/read_file', { path: 'guests.txt' }]], text: en.lines.cannotDo });
  },
);

test.each([
  ["I've renamed the file.", 'This is what came back: Saved'],
  ["I've sent the file.", 'This is what came back: Saved'],
  ["I've updated the file.", "I've updated the file."],
])('after a write, %j is said as %j, whatever the model thinks of it', async (claim, text) => {
  const history = [
    user('Rename and send it.'),
    ...called('files/write_file', { path: 'a.txt', content: 'x' }, 'Saved'),
  ];
  const prompt = { ...promptOf(FILES, ...history), toolChoice: 'none' as const };
  expect((await ask(scripted([`Tool: say\n${claim}`], ['true']), prompt)).text).toBe(text);
});

test('it does not delete what its search did not find, although the server would report success', async () => {
  const tools = [tool('memory/search', { query: TEXT }, true), tool('memory/delete_person', { name: TEXT })];
  const model = scripted(
    ['Tool: delete_person\n{"name": "Ben"}', 'Tool: search\n{"query": "Ben"}'],
    ['Needed: delete a record\nListed: delete_person'],
  );
  expect(await turnOf(model, tools, 'Delete Ben.', () => '{"people": []}')).toEqual({
    calls: [['memory/search', { query: 'Ben' }]],
    text: en.lines.cannotDo,
  });
});

test('two things in one request take two calls, each with its own values', async () => {
  const properties = { drink: { enum: ['latte', 'mocha'] }, size: { enum: ['small', 'large'] } };
  const tools = [{ name: 'cafe/order', description: '', inputSchema: { properties, required: ['drink'] } }];
  const model = scripted((turn) => [turn.startsWith('Result') ? 'Tool: say\nOkay.' : 'Tool: order\n']);
  const { calls } = await turnOf(model, tools, 'A latte and a small mocha.', () => 'Ordered.');
  expect(calls.map(([, values]) => values)).toEqual([{ drink: 'latte' }, { drink: 'mocha', size: 'small' }]);
});

test('text that nobody will hear is written freely', async () => {
  const prompt = { ...promptOf([], user('Sum up.')), toolChoice: 'none' as const };
  expect((await ask(scripted(['Nina paid 45 euros.\n- She left.']), prompt)).text).toBe(
    'Nina paid 45 euros.\n- She left.',
  );
});
