import { expect, test } from 'vitest';
import type { Decoder } from '../../src/providers/embedded/runtime/decoder.ts';
import { Replier } from '../../src/providers/embedded/runtime/replier.ts';
import { ask, called, promptOf, user } from './support.ts';

const [START, END] = [1000, 1001];

/** A scripted model whose tokens are bytes. It wants to write one of `wishes`, the earlier the better. */
function scripted(...wishes: string[]) {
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
      return new Map([
        [wish?.[written.length] ?? END, 0.9],
        [END - 1, 0.1],
      ]);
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
  const { model, questions } = scripted(CALL);
  const { call, text } = await ask(model, PROMPT);
  expect(call).toMatchObject({ tool: 'sky/weather', arguments: { city: 'Köln', days: 12 } });
  expect(text).toBe('');
  expect(questions.length).toBeLessThan(CALL.length / 3);
});

test('a model that strays from the schema is held to it', async () => {
  const { call } = await ask(scripted('Tool: weather {"town": true}').model, PROMPT);
  expect(call!.arguments).toEqual({ city: expect.any(String), days: expect.any(Number) });
});

test('arguments that never end give a fault', async () => {
  const { call } = await ask(scripted(`Tool: weather {"city": "${'a'.repeat(1000)}`).model, PROMPT);
  expect(call).toMatchObject({ arguments: {}, fault: expect.stringContaining('limit') });
});

test('speech streams in whole characters, beside a tool whose name begins like it', async () => {
  const { pieces, text, call } = await ask(scripted('Tool: chat\nToo bad ☕ T').model, PROMPT);
  expect({ text, call }).toEqual({ text: 'Too bad ☕ T', call: undefined });
  expect(pieces).toContain('☕');
  expect((await ask(scripted('Tool: chat_log {}').model, PROMPT)).call!.tool).toBe('team/chat_log');
});

test.each([`\n${CALL}`, ' <tool_call>', ' {"name": "weather"}'])('%j is never spoken', async (leak) => {
  expect((await ask(scripted(`Tool: chat\nSure.${leak}`).model, PROMPT)).text.trim()).toBe('Sure.');
});

test('it speaks instead when calls are forbidden, or the tool has had its turn', async () => {
  const { model } = scripted(CALL, 'Tool: chat\nSunny.');
  const history = [user('Well?'), ...called('sky/weather', {}, 'Sunny')];
  expect(await ask(model, { ...PROMPT, toolChoice: 'none' })).toMatchObject({
    text: 'Sunny.',
    call: undefined,
  });
  expect(await ask(model, promptOf(TOOLS, ...history))).toMatchObject({ text: 'Sunny.', call: undefined });
  expect((await ask(model, promptOf(TOOLS, ...history, user('Again?')))).call).toBeDefined();
});
