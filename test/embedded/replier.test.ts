import { expect, test } from 'vitest';
import type { Decoder } from '../../src/providers/embedded/runtime/decoder.ts';
import { Replier } from '../../src/providers/embedded/runtime/replier.ts';
import { ask, called, never, promptOf, user } from './support.ts';

const [START, END] = [1000, 1001];

/** A scripted model whose tokens are bytes. It wants to write one of `wishes`, the earlier the better. */
function scripted(wishes: string[], faithInDigits = 0.95) {
  const questions: string[] = [];
  const spell = (tokens: readonly number[]) => Buffer.from(tokens.filter((token) => token < 256)).toString();
  const decoder: Decoder = {
    contextSize: 4096,
    render: () => [START],
    tokenize: (text) => [...Buffer.from(text)],
    spell,
    endsReply: (token) => token === END,
    async save() {},
    async predict(tokens) {
      const written = Buffer.from(tokens.slice(1));
      questions.push(`${written}`);
      const wish = wishes
        .map((text) => Buffer.from(text))
        .find((bytes) => written.equals(bytes.subarray(0, written.length)));
      const token = wish?.[written.length] ?? END;
      return new Map([[token, /\d/.test(spell([token])) ? faithInDigits : 0.95]]);
    },
  };
  return { model: new Replier(decoder), questions };
}

const properties = { city: { type: 'string' }, days: { type: 'integer' } };
const TOOLS = [
  { name: 'sky/weather', description: '', inputSchema: { properties, required: ['city', 'days'] } },
  { name: 'team/chat_log', description: '', inputSchema: {} },
];
const PROMPT = promptOf(TOOLS, user('Well?'));
const CALL = 'Tool: weather {"city": "Köln", "days": 12}';

test('a call is reported under its full name, and its forced parts are not asked for', async () => {
  const { model, questions } = scripted([CALL]);
  const { call, text } = await ask(model, PROMPT);
  expect(call).toMatchObject({ tool: 'sky/weather', arguments: { city: 'Köln', days: 12 } });
  expect(text).toBe('');
  expect(questions.length).toBeLessThan(CALL.length / 3);
});

test('a model that strays from the schema is held to it', async () => {
  const { call } = await ask(
    scripted(['Tool: weather {"town": true}', 'Tool: weather {"city": "", "days": 3}']).model,
    PROMPT,
  );
  expect(call!.arguments).toEqual({ city: '', days: 3 });
});

test('arguments that never end give a fault', async () => {
  const { call } = await ask(scripted([`Tool: weather {"city": "${'a'.repeat(1000)}`]).model, PROMPT);
  expect(call).toMatchObject({ arguments: {}, fault: expect.stringContaining('limit') });
});

test('speech streams in whole characters, beside a tool whose name begins like it', async () => {
  const { pieces, text, call } = await ask(scripted(['Tool: chat\nToo bad ☕ T']).model, PROMPT);
  expect({ text, call }).toEqual({ text: 'Too bad ☕ T', call: undefined });
  expect(pieces).toContain('☕');
  expect((await ask(scripted(['Tool: chat_log {}']).model, PROMPT)).call!.tool).toBe('team/chat_log');
});

test.each([`\n${CALL}`, ' <tool_call>', ' {"name": "weather"}'])('%j is never spoken', async (leak) => {
  expect((await ask(scripted([`Tool: chat\nSure.${leak}`]).model, PROMPT)).text.trim()).toBe('Sure.');
});

test('it speaks instead when calls are forbidden, or the tool has had its turn', async () => {
  const { model } = scripted([CALL, 'Tool: chat\nSunny.']);
  const history = [user('Well?'), ...called('sky/weather', {}, 'Sunny')];
  expect(await ask(model, { ...PROMPT, toolChoice: 'none' })).toMatchObject({
    text: 'Sunny.',
    call: undefined,
  });
  expect(await ask(model, promptOf(TOOLS, ...history))).toMatchObject({ text: 'Sunny.', call: undefined });
  expect((await ask(model, promptOf(TOOLS, ...history, user('Again?')))).call).toBeDefined();
});

test('it asks for numbers that it could only guess', async () => {
  const question = 'For that, I need to know the days.';
  const { model } = scripted([CALL, `Tool: chat\n${question}`], 0.3);
  expect(await ask(model, PROMPT)).toMatchObject({ text: question, call: undefined });
});

test('the tool is announced before its arguments are written', async () => {
  const { model, questions } = scripted([CALL]);
  const { value } = await model.generate(PROMPT, never).next();
  expect(value).toEqual({ type: 'calling', tool: 'sky/weather' });
  expect(questions).toEqual(['Tool:', 'Tool: ']);
});
