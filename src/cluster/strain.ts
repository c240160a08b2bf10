import type { Ms } from '../base/clock.ts';

/** A thread that is always busy may still be keeping up, so it is the length of its rounds that counts. */
const SLOW_ROUND: Ms = 100;
/** Heartbeats in a row. A burst of arrivals or one large request is over sooner. */
const LASTING = 5;
/** With fewer sessions than this, it is something else that slows the thread. */
const FEW = 20;

/** A wait this long is heard as a gap. */
const LATE: Ms = 1000;
/** People speak in bursts, so it counts when work is late at this many of the recent heartbeats. */
const OFTEN = 3;
const RECENT = 10;

/**
 * Once the main thread cannot keep up, every conversation falls behind together. So a node that is
 * behind takes no more than it has, whatever its limit. The result is to be called at each heartbeat.
 */
export function capacityUnderStrain(most: number, latestRound = timingRounds()) {
  let slowBeats = 0;
  return (held: number): number => {
    slowBeats = latestRound() > SLOW_ROUND ? slowBeats + 1 : 0;
    return slowBeats >= LASTING ? Math.min(most, Math.max(held, FEW)) : most;
  };
}

/**
 * An embedded model serves every conversation in turn, so each newcomer makes all of them wait longer.
 * A node whose queues hold work up takes no more than it has. The result is to be called at each heartbeat.
 */
export function capacityForQueues(most: number, delay: () => Ms) {
  const wereLate: boolean[] = [];
  return (held: number): number => {
    if (wereLate.push(delay() > LATE) > RECENT) wereLate.shift();
    // One conversation cannot be in another's way, and a node must never be closed to everyone.
    return wereLate.filter(Boolean).length >= OFTEN ? Math.min(most, Math.max(held, 2)) : most;
  };
}

/** Each call times one round of the event loop, and gives the time of the one before. */
function timingRounds(): () => Ms {
  let round: Ms = 0;
  return () => {
    setImmediate(() => {
      const start = performance.now();
      setImmediate(() => (round = performance.now() - start));
    });
    return round;
  };
}
