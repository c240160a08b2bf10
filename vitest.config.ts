import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    env: { ORT_DISABLE_TELEMETRY: '1' },
    reporters: process.env.CI ? ['default', './test/support/no-skips.ts'] : ['default'],
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});
