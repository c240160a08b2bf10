import { expect, test } from 'vitest';
import { runDocuments } from './documents.ts';
import { optionsFromEnvironment } from './typed-turns.ts';

// It takes TRIAL_SET (tuning or held-out), TRIAL_MODEL and TRIAL_ONLY.
test('questions on documents are answered rightly, or rightly declined', async () => {
  const { total, right, contradictions } = await runDocuments(optionsFromEnvironment());
  expect.soft(right / total).toBeGreaterThanOrEqual(0.9);
  expect(contradictions).toBeLessThanOrEqual(1);
});
