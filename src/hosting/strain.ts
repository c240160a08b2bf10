const SATURATED = 0.97;
/** Heartbeats in a row. A burst of arrivals or one large request is over sooner. */
const LASTING = 5;
/** With fewer sessions than this, it is something else that keeps the thread busy. */
const FEW = 20;

/**
 * Once the main thread cannot keep up, every conversation falls behind together. So a node that is
 * saturated takes no more than it has, whatever its limit. The result is to be called at each heartbeat.
 */
export function capacityUnderStrain(most: number, busyShare = shareSinceLastCall()) {
  let saturatedBeats = 0;
  return (held: number): number => {
    saturatedBeats = busyShare() >= SATURATED ? saturatedBeats + 1 : 0;
    return saturatedBeats >= LASTING ? Math.min(most, Math.max(held, FEW)) : most;
  };
}

function shareSinceLastCall(): () => number {
  let last = performance.eventLoopUtilization();
  return () => {
    const before = last;
    last = performance.eventLoopUtilization();
    return performance.eventLoopUtilization(last, before).utilization;
  };
}
