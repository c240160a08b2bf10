import { test } from 'vitest';
import { planFor, runKill } from '../support/mcp-kills.ts';

test.for(Array.from({ length: 8 }, (_, seed) => planFor(seed)))(
  'each call has one outcome and runs at most once when the $victim is killed ($server.kind, seed $seed)',
  { timeout: 180_000 },
  async (plan) => void (await runKill(plan)),
);
