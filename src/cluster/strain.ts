import type { Ms } from '../base/clock.ts';

/** A thread that is always busy may still be keeping up, so it is the length of its rounds that counts. */
const SLOW_ROUND: Ms = 100;
/** Heartbeats in a row. A burst of arrivals or one large request is over sooner. */
const LASTING = 5;
/** With fewer sessions than this, it is something else that slows the thread. */
const FEW = 20;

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
