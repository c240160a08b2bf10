import { expect, test } from 'vitest';
import { en } from '../../src/language/books/en.ts';
import { withDates } from '../../src/providers/embedded/prompt/dates.ts';
import { layOut } from '../../src/providers/embedded/prompt/layout.ts';
import { listTools, signature } from '../../src/providers/embedded/prompt/tool-list.ts';
import type { Message, Prompt } from '../../src/reasoning/model.ts';
import { called, promptOf, said, user } from './support.ts';

const tool = (name: string, description = 'Does it.', inputSchema = {}) => ({
  name,
  description,
  inputSchema,
});
const count = (text: string) => Math.ceil(text.length / 4);
const turnsOf = (prompt: Prompt, tokens = 3700) => layOut(prompt, listTools(prompt.tools), { tokens, count });
const textsOf = (prompt: Prompt, tokens?: number) => turnsOf(prompt, tokens).map(({ text }) => text);

test('tools keep their server only when their names would clash', () => {
  const names = ['a/find', 'b/find', 'a/add', 'a/say', 'a/two words', 'a/two_words'];
  const labels = listTools(names.map((name) => tool(name))).map(({ label }) => label);
  expect(labels).toEqual(['a_find', 'b_find', 'add', 'a_say', 'two_words', 'two_words_']);
});

test('a tool takes one line, in full or in brief', () => {
  const properties = { seats: { type: 'integer', description: 'How many' }, area: { enum: ['in', 'out'] } };
  const [book] = listTools([
    tool('a/book', 'Book a table.\nPay later.', { properties, required: ['seats'] }),
  ]);
  expect(signature(book, 'full')).toBe(
    '- book(seats: integer (How many), area?: "in"|"out"): Book a table. Pay later.',
  );
  expect(signature(book, 'brief')).toBe('- book(seats: integer (How many), area?): Book a table.');
});

test('history is written as the model writes it', () => {
  const note: Message = { role: 'note', text: 'It has finished.' };
  const messages = [user('Add.'), ...called('a/add', { terms: [1, 2] }, 'No.', false), said('Sorry.'), note];
  expect(textsOf(promptOf([tool('a/add')], ...messages)).slice(-5)).toEqual([
    'Add.',
    'Tool: add\n{"terms": [1, 2]}',
    'Error: No.',
    'Tool: say\nSorry.',
    'Note: It has finished.',
  ]);
});

test('a look that led nowhere is left out of the history', () => {
  const tools = ['a/search', 'a/read'].map((name) => ({ ...tool(name), readOnly: true }));
  const looks = [...called('a/search', {}, '[]'), ...called('a/read', {}, 'Ben is tall')];
  const after = (reply: string) => textsOf(promptOf(tools, user('Ben?'), ...looks, said(reply), user('Oh.')));
  expect(after('Tall.').slice(-5, -2)).toEqual(['Ben?', 'Tool: read\n{}', 'Result: Ben is tall']);
  expect(after(en.lines.doNotKnow).slice(-3)).toEqual(['Ben?', 'Tool: unknown', 'Oh.']);
});

test('the oldest exchanges go when the context is full, and the cut seldom moves', () => {
  const messages: Message[] = [];
  const firsts = new Set<string>();
  for (let turn = 0; turn < 100; turn++) {
    messages.push(user(`Question ${turn}`));
    const turns = turnsOf(promptOf([], ...messages), 2800);
    expect(turns.at(-1)!.text).toBe(`Question ${turn}`);
    expect(turns.reduce((sum, { text }) => sum + count(text), 0)).toBeLessThan(2800);
    firsts.add(turns.find(({ text }) => text.startsWith('Question'))!.text);
    messages.push(said('word '.repeat(40)));
  }
  expect(firsts.size).toBeGreaterThan(1);
  expect(firsts.size).toBeLessThan(8);
});

test('too many tools, or too long a message, fail with the remedy', () => {
  const many = Array.from({ length: 1000 }, (_, index) => tool(`a/tool_${index}`));
  expect(() => turnsOf(promptOf(many, user('Hi.')))).toThrow(
    expect.objectContaining({ code: 'usage', remedy: expect.stringContaining('allowed_tools') }),
  );
  const long = user('word '.repeat(5000));
  expect(() => turnsOf(promptOf([], long))).toThrow(/last message/);
  expect(textsOf(promptOf([], long, user('Bye.'))).slice(-2)).toEqual(['Tool: say\nHello!', 'Bye.']);
});

test.each([[[]], [[tool('a/add')]]])('a greeting from the presenter keeps the turns alternating', (tools) => {
  const roles = turnsOf(promptOf(tools, said('Welcome!'), user('Thanks.'))).map(({ role }) => role);
  expect(roles.slice(-4)).toEqual(['system', 'user', 'assistant', 'user']);
});

test('the date stands before a turn that depends on it, unless a tool tells the time', () => {
  const messages = ['A table for two', 'Make it tomorrow'].map((text) => ({ ...user(text), time: 'Monday' }));
  const given = (name: string) => withDates(promptOf([tool(name)], ...messages)).map(({ text }: any) => text);
  expect(given('a/book')).toEqual(['A table for two', 'Today is Monday.', 'Make it tomorrow']);
  expect(given('time/get_current_time')).toEqual(['A table for two', 'Make it tomorrow']);
});
