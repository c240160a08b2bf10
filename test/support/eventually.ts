import { vi } from 'vitest';

/** Tries `check` until it stops throwing. It is patient, since the machine may be busy. */
export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 60_000, interval: 10 });
}
