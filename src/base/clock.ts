import { onAbort } from './abort.ts';

export type Ms = number;

export const DAY: Ms = 86_400_000;

export interface Clock {
  /** Milliseconds since the Unix epoch. It goes back only when the machine's time is set back for good. */
  now(): Ms;
  /** Runs `action` once, later. Returns the way to cancel it. */
  after(delay: Ms, action: () => void): () => void;
}

/** Node fires a longer timer at once. */
const LONGEST_TIMER: Ms = 2 ** 31 - 1;

/** The time of day may differ by this much from ours, as it does when it is being kept right. */
const TOLERATED: Ms = 1000;
/** A larger difference is believed once it has lasted this long. */
const LASTING: Ms = 5000;

/**
 * Runs on the steady clock, and follows a lasting change in the time of day. The steady clock stands still
 * while a machine sleeps, and links must expire all the same. But a brief jump must not expire them.
 */
export function timeOfDay(steady: () => Ms, wall: () => Ms, origin = wall() - steady()): () => Ms {
  let change: { by: Ms; since: Ms } | undefined;
  return () => {
    const elapsed = steady();
    const by = wall() - origin - elapsed;
    if (Math.abs(by) <= TOLERATED) change = undefined;
    else if (!change || Math.abs(by - change.by) > TOLERATED) change = { by, since: elapsed };
    else if (elapsed - change.since >= LASTING) origin += by;
    return origin + elapsed;
  };
}

export const systemClock: Clock = {
  now: timeOfDay(
    () => performance.now(),
    () => Date.now(),
  ),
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
