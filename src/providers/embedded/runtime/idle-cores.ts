import { cpus } from 'node:os';

/** The system counts processor time in steps of 10 ms, so a shorter span says little. */
const SHORTEST_SPAN = 100;

/** Returns a gauge of how many cores other processes have left unused since it was last read. */
export function idleCoreGauge(): () => number {
  let last = sample();
  let idle = Number.POSITIVE_INFINITY;
  return () => {
    if (performance.now() - last.at >= SHORTEST_SPAN) {
      const now = sample();
      idle = Math.round((now.unclaimed - last.unclaimed) / (now.at - last.at));
      last = now;
    }
    return idle;
  };
}

/** `unclaimed` is the milliseconds that all cores have spent idle or working for this process. */
function sample(): { at: number; unclaimed: number } {
  const { user, system } = process.cpuUsage();
  const idle = cpus().reduce((sum, cpu) => sum + cpu.times.idle, 0);
  return { at: performance.now(), unclaimed: idle + (user + system) / 1000 };
}
