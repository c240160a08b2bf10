import { setTimeout as sleep } from 'node:timers/promises';
import type { Ms } from '../../src/base/clock.ts';

export type { Ms };
export { sleep };

export const now = (): Ms => performance.now();

/** Waiting for a time, not for a duration, keeps lateness from adding up. */
export async function sleepUntil(time: Ms): Promise<void> {
  // A timer counts whole milliseconds, and may fire up to one early.
  while (now() < time) await sleep(time - now());
}

/** Polls, so it must not be what times an event. Gives undefined if `deadline` comes first. */
export async function eventually<T>(deadline: Ms, look: () => T | undefined): Promise<T | undefined> {
  for (;;) {
    const found = look();
    if (found !== undefined || now() > deadline) return found;
    await sleep(25);
  }
}
