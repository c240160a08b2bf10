import { type Clock, type Ms, sleep } from './clock.ts';
import { explain, type Warn } from './errors.ts';

/** Does `work` now and after each pause, until the signal aborts. A run of failures is reported once. */
export async function repeat(
  { clock, warn }: { clock: Clock; warn: Warn },
  pause: Ms,
  signal: AbortSignal,
  work: () => Promise<unknown>,
): Promise<void> {
  for (let isFailing = false; !signal.aborted; ) {
    try {
      await work();
      isFailing = false;
    } catch (error) {
      if (!isFailing && !signal.aborted) warn(explain(error));
      isFailing = true;
    }
    await sleep(clock, pause, signal).catch(() => {});
  }
}
