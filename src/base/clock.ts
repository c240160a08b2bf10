import { onAbort } from './abort.ts';

export type Ms = number;

export interface Clock {
  /** Milliseconds since the Unix epoch. Never goes back. */
  now(): Ms;
  /** Runs `action` once, later. Returns the way to cancel it. */
  after(delay: Ms, action: () => void): () => void;
}

/** Node fires a longer timer at once. */
const LONGEST_TIMER: Ms = 2 ** 31 - 1;

let origin: Ms = performance.timeOrigin;

export const systemClock: Clock = {
  now() {
    // The steady clock stands still while a machine sleeps, and links must expire all the same.
    const missed = Date.now() - origin - performance.now();
    if (missed > 1000) origin += missed;
    return origin + performance.now();
  },
  after(delay, action) {
    const timer = setTimeout(action, Math.min(Math.max(delay, 0), LONGEST_TIMER));
    return () => clearTimeout(timer);
  },
};

export function sleep(clock: Clock, delay: Ms, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(delay, () => {
      stop();
      resolve();
    });
    const stop = onAbort(signal, () => {
      cancel();
      reject(signal.reason);
    });
  });
}
