import { expect, test } from 'vitest';
import { talk } from '../support/talk.ts';

const TURNS = 5000;
const STRETCH = 500;

test('time per turn in a long conversation', async () => {
  const answer = ({ system }: any) =>
    system.startsWith('You keep notes')
      ? 'They chatted.'
      : 'Here is a sentence of an ordinary length to answer that with.';
  const t = await talk(() => answer, { sound: false, agent: { contextTokens: 8000 } });
  const rows: Record<string, string> = {};
  for (let done = 0; done < TURNS; done += STRETCH) {
    const start = performance.now();
    for (let turn = 0; turn < STRETCH; turn++) await t.type(`And what of number ${done + turn}?`);
    rows[`turns to ${done + STRETCH}`] = `${((performance.now() - start) / STRETCH).toFixed(2)} ms`;
    t.events.length = t.model.prompts.length = 0;
  }
  console.table(rows);
  expect(await t.facts('reply_ended')).toHaveLength(TURNS);
});
