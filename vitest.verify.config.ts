import { defineConfig } from 'vitest/config';

// The long trials. They run one at a time, since each wants the whole machine.
export default defineConfig({
  test: {
    include: ['test/**/*.trial.ts'],
    env: { ORT_DISABLE_TELEMETRY: '1' },
    fileParallelism: false,
    testTimeout: 3_600_000,
    hookTimeout: 3_600_000,
  },
});
