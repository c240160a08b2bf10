import type { Driver, Moment } from './driver.ts';
import type { Rig } from './pose.ts';

/** Frames a second. The models may share the processor, so a face draws no more often than it must. */
const RATE = { speaking: 60, lively: 30, resting: 10 };
/** A timer ends this much early, since the frame that it asks for comes at the screen's next refresh. */
const REFRESH_MS = 17;

/** Draws the driver's poses on the rig, and nothing while the page is hidden. Returns the way to stop. */
export function animate(rig: Rig, driver: Driver, observe: () => Omit<Moment, 'calm'>): () => void {
  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  let drawnAt = performance.now();
  let frame = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const draw = (now: number) => {
    const moment = { ...observe(), calm: reducedMotion.matches };
    rig.draw(driver.advance(Math.max(0, now - drawnAt) / 1000, moment));
    drawnAt = now;
    const rate = moment.shapes.length > 0 ? RATE.speaking : driver.lively ? RATE.lively : RATE.resting;
    wait(now + 1000 / rate - REFRESH_MS, moment.shapes.length > 0);
  };
  // Sound can begin at any time, and the lips must not sleep through its start.
  const wait = (until: number, speaking: boolean) => {
    const left = until - performance.now();
    if (left <= 0 || (!speaking && observe().shapes.length > 0)) frame = requestAnimationFrame(draw);
    else timer = setTimeout(wait, Math.min(left, REFRESH_MS) + 1, until, speaking);
  };
  draw(drawnAt);

  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}
