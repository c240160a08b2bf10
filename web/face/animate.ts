import type { Driver, Moment } from './driver.ts';
import { Pace } from './pace.ts';
import type { Rig } from './pose.ts';

/** A face that only breathes is drawn about 6 times a second. */
const RESTING_MS = 150;
const WATCH_MS = 30;
/** Seconds from drawing a frame to the middle of its time on the screen. The lips lead by as much. */
const DISPLAY_LAG = 0.03;

/** Draws the driver's poses on the rig, and nothing while the page is hidden. Returns the way to stop. */
export function animate(rig: Rig, driver: Driver, observe: () => Omit<Moment, 'calm'>): () => void {
  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  let drawnAt = performance.now();
  const pace = new Pace();
  const stopWatching = watchPressure((pressed) => (pace.pressed = pressed));
  let offeredAt: number | undefined;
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
    const rate = offeredAt === undefined ? undefined : pace.measure(now - offeredAt);
    if (rate !== undefined) rig.paced?.(rate);
    if (now - drawnAt >= pace.interval) draw(now);
    const moving = driver.lively || (rig.fluid && !reducedMotion.matches);
    offeredAt = moving ? now : undefined;
    if (moving) frame = requestAnimationFrame(onFrame);
    else timer = setTimeout(rest, WATCH_MS);
  };
  // Sound can begin at any time, and the lips must not sleep through its start.
  const rest = () => {
    const due = performance.now() - drawnAt >= RESTING_MS || observe().shapes.length > 0;
    if (due) frame = requestAnimationFrame(onFrame);
    else timer = setTimeout(rest, WATCH_MS);
  };
  draw(drawnAt);
  rest();

  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    stopWatching();
  };
}

/** The Compute Pressure API, which only some browsers have. */
declare const PressureObserver:
  | (new (
      listener: (records: { state: string }[]) => void,
    ) => {
      observe(source: 'cpu'): Promise<void>;
      disconnect(): void;
    })
  | undefined;

function watchPressure(listener: (pressed: boolean) => void): () => void {
  // A framed page is refused it unless its host allows otherwise.
  if (typeof PressureObserver === 'undefined' || window !== top) return () => {};
  const observer = new PressureObserver((records) =>
    listener(['serious', 'critical'].includes(records.at(-1)?.state ?? '')),
  );
  // Where the system gives no readings, late frames are the only sign.
  observer.observe('cpu').catch(() => {});
  return () => observer.disconnect();
}
