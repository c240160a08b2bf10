import type { Driver, Moment } from './driver.ts';
import type { Rig } from './pose.ts';

// The models may share the processor, so a face draws no more often than it must:
// 30 times a second while it moves, and about 6 while it only breathes.
const LIVELY_MS = 30;
const RESTING_MS = 150;
/** Seconds from drawing a frame to the middle of its time on the screen. The lips lead by as much. */
const DISPLAY_LAG = 0.03;

/** Draws the driver's poses on the rig, and nothing while the page is hidden. Returns the way to stop. */
export function animate(rig: Rig, driver: Driver, observe: () => Omit<Moment, 'calm'>): () => void {
  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  let drawnAt = performance.now();
  let frame = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const draw = (now: number) => {
    const { phase, shapes } = observe();
    const early = shapes.map((shape) => ({
      ...shape,
      start: shape.start - DISPLAY_LAG,
      end: shape.end - DISPLAY_LAG,
    }));
    rig.draw(driver.advance((now - drawnAt) / 1000, { phase, shapes: early, calm: reducedMotion.matches }));
    drawnAt = now;
  };
  const onFrame = (now: number) => {
    if (now - drawnAt >= LIVELY_MS) draw(now);
    if (driver.lively) frame = requestAnimationFrame(onFrame);
    else timer = setTimeout(rest, LIVELY_MS);
  };
  // Sound can begin at any time, and the lips must not sleep through its start.
  const rest = () => {
    const due = performance.now() - drawnAt >= RESTING_MS || observe().shapes.length > 0;
    if (due) frame = requestAnimationFrame(onFrame);
    else timer = setTimeout(rest, LIVELY_MS);
  };
  draw(drawnAt);
  rest();

  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}
