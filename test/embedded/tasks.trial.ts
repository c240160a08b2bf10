import { expect, test } from 'vitest';
import { runTasks } from './tasks.ts';
import { optionsFromEnvironment } from './typed-turns.ts';

// It takes TRIAL_SET (tuning, tuning-2 or held-out), TRIAL_MODEL, TRIAL_ONLY and TRIAL_PYTHON.
test('real tasks with the official servers are done, and never falsely claimed', async () => {
  const { total, acceptable, falseClaims } = await runTasks(optionsFromEnvironment());
  expect.soft(acceptable / total).toBeGreaterThanOrEqual(0.85);
  expect(falseClaims).toBe(0);
});
