import { onAbort } from '../../base/abort.ts';
import type { Clock, Ms } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';

/** Gives `work` a signal that aborts with its parent, or with a time-out once `limit` has passed. */
export async function withDeadline<T>(
  clock: Clock,
  limit: Ms,
  parent: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const timed = new AbortController();
  const stop = onAbort(parent, () => timed.abort(parent.reason));
  const cancel = clock.after(limit, () => {
    timed.abort(new CompereError('timeout', `The server timed out: no answer in ${limit / 1000} seconds.`));
  });
  try {
    return await work(timed.signal);
  } finally {
    cancel();
    stop();
  }
}
