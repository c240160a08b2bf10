import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These run models on every core, or listen to sound in real time, so nothing runs beside them. */
const ALONE = [
  'test/embedded/real-model.test.ts',
  'test/end-to-end/*.test.ts',
  'test/speech-models/{contracts,embedded}.test.ts',
  'test/web/{embedding,host-page,other-browsers,page,player}.test.ts',
];

export default defineConfig({
  test: {
    env: { ORT_DISABLE_TELEMETRY: '1', COMPERE_REPEATABLE_VOICE: '1' },
    reporters: process.env.CI ? ['default', './test/support/no-skips.ts'] : ['default'],
    testTimeout: 30_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'together',
          include: ['test/**/*.test.ts'],
          exclude: ALONE,
          // Most of them wait for other processes, so even two cores have room for two.
          maxWorkers: Math.max(2, availableParallelism() - 1),
        },
      },
      { extends: true, test: { name: 'alone', include: ALONE, maxWorkers: 1, sequence: { groupOrder: 1 } } },
    ],
  },
});
