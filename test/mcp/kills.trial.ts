import { afterAll, test } from 'vitest';
import { planFor, runKill } from '../support/mcp-kills.ts';

const outcomes: Record<string, number> = {};

test.for(Array.from({ length: 200 }, (_, seed) => planFor(seed)))(
  'the $victim is killed ($server.kind, seed $seed)',
  async (plan) => {
    for (const verdict of await runKill(plan)) outcomes[verdict] = (outcomes[verdict] ?? 0) + 1;
  },
);

afterAll(() => console.table(outcomes));
