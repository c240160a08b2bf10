import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { withBudget } from '../../src/reasoning/budget.ts';
import { tokensIn, tokensOf } from '../../src/reasoning/tokens.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';

const BUDGET = 3000;
const options = { sound: false, agent: { contextTokens: BUDGET } };
const sizeOf = ({ system, tools, messages }: any) => tokensIn(system) + tokensOf(tools) + tokensOf(messages);
const isSummary = (prompt: any) => prompt.system.startsWith('You keep notes');
const SENTENCE = 'That is a fine question, and here is a sentence of an ordinary length to answer it with.';

/** It reports a fact only from the turns that it is shown, never from its earlier notes. */
function summarise(prompt: any) {
  const [, turns] = prompt.messages[0].text.split('The conversation:');
  return `They chatted.\n${turns.includes('locker is 4417') ? '- The locker is 4417.' : ''}`;
}

test('over 1,000 turns the budget holds, a fact from the third stays, and the log keeps the originals', async () => {
  const answer = (prompt: any) => {
    if (isSummary(prompt)) return summarise(prompt);
    return prompt.messages.at(-1).text?.endsWith('0?') ? [call('shop/list')] : SENTENCE;
  };
  const t = await talk(() => answer, {
    ...options,
    tools: [toolSource('shop', { list: () => 'item, '.repeat(300) })],
  });
  for (let turn = 1; turn <= 1000; turn++)
    await t.type(turn === 3 ? 'My locker is 4417.' : `And what of number ${turn}?`);

  expect(Math.max(...t.model.prompts.map(sizeOf))).toBeLessThanOrEqual(BUDGET);
  const last = t.model.prompts.findLast((prompt) => !isSummary(prompt));
  expect(last.messages[0].text).toContain('The locker is 4417.');
  expect(await t.facts('user_said')).toHaveLength(1000);
  expect(t.model.prompts.filter(isSummary).length).toBeLessThan(100);

  const resumed = await talk(() => answer, { ...options, store: t.store, resume: t.conversation.id });
  await resumed.type('Again');
  expect(resumed.model.prompts[0].messages[0]).toEqual(last.messages[0]);
}, 120_000);

test('old tool output goes first, and when that is enough nothing is summarised', async () => {
  const answer = (prompt: any) => (prompt.messages.at(-1).role === 'user' ? [call('shop/list')] : 'Done.');
  const t = await talk(() => answer, {
    ...options,
    tools: [toolSource('shop', { list: () => 'item, '.repeat(300) })],
  });
  for (let turn = 0; turn < 6; turn++) await t.type('List');
  expect(t.history()[2]).toMatch(/^tool: item.{100,130}\[The rest was dropped/);
  expect(t.history().at(-1)).toHaveLength(1806);
  expect(t.model.prompts.some(isSummary)).toBe(false);
});

test.each([
  ['never comes', () => [new Promise(() => {})], 0],
  ['fails', () => [new Error('No.')], 1],
])('when the summary %s, no reply waits and the budget still holds', async (_, summary, leastWarnings) => {
  const t = await talk(() => (prompt: any) => (isSummary(prompt) ? summary() : SENTENCE), options);
  for (let turn = 0; turn < 120; turn++) await t.type(`And what of number ${turn}?`);
  expect(t.of('reply_end').filter(({ outcome }) => outcome === 'complete')).toHaveLength(120);
  expect(Math.max(...t.model.prompts.map(sizeOf))).toBeLessThanOrEqual(BUDGET);
  expect(t.warnings.length).toBeGreaterThanOrEqual(leastWarnings);
});

test('a result is told even if its turn has been summarised away', async () => {
  const answer = (prompt: any) => {
    if (isSummary(prompt)) return summarise(prompt);
    return prompt.messages.at(-1).text === 'Start' ? [call('shop/slow')] : SENTENCE;
  };
  const t = await talk(() => answer, {
    ...options,
    tools: (after: any) => [toolSource('shop', { slow: () => after(20_000, 'Ready at last.') })],
  });
  for (let turn = 0; turn < 130; turn++) await t.type(turn === 10 ? 'Start' : `And what of number ${turn}?`);
  await t.clock.advance(20_000);
  const told = t.model.prompts.findLast((prompt) => !isSummary(prompt));
  expect(JSON.stringify(told.messages)).toContain('Ready at last.');
});

test('any history is brought within the budget, with its calls paired and its latest turn kept', async () => {
  const text = fc.nat(9000).map((length) => 'é😀 '.repeat(length / 7));
  const turn = fc.tuple(text, fc.array(text, { maxLength: 3 })).map(([said, outputs]) => [
    { role: 'user', text: `Hi ${said}` },
    ...(outputs.length === 0
      ? []
      : [
          { role: 'assistant', parts: outputs.map((_, i) => call('a/b', {}, `c${i}`)) },
          {
            role: 'tool',
            results: outputs.map((output, i) => ({ id: `c${i}`, tool: 'a/b', ok: true, text: output })),
          },
        ]),
  ]);
  await fc.assert(
    fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 6 }), async (turns) => {
      const model = scriptedModel([]);
      const prompt: any = { system: 'Help.', tools: [], toolChoice: 'auto', messages: turns.flat() };
      await collect(withBudget(model, 1500).generate(prompt, new AbortController().signal));
      const [sent] = model.prompts;
      expect(sizeOf(sent)).toBeLessThanOrEqual(1500);
      expect(sent.messages.length).toBeGreaterThanOrEqual(turns.at(-1)!.length);
      expect(JSON.stringify(sent)).not.toMatch(/\\ud8|\\ude/);
    }),
    { seed: 5, numRuns: 150 },
  );
});

test('text to talk says what it is given', async () => {
  const t = await talk([], { agent: { mode: 'ttt' } });
  await t.type('Gate 4 is **now** boarding.');
  expect([t.said(), t.model.prompts]).toEqual([['Gate 4 is now boarding.'], []]);
});
