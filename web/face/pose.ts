import type { Viseme } from '../../src/protocol/audio.ts';
import type { Shape } from '../../src/protocol/shapes.ts';

/** Each from 0 to 1. */
export interface Mouth {
  open: number;
  wide: number;
  round: number;
  /** The lips pressed together, as for p. */
  press: number;
  /** The lower lip under the teeth, as for f. */
  tuck: number;
  tongue: number;
  smile: number;
}

/** How much of each viseme the mouth shows. Together they come to 1 at most. */
export type VisemeMix = Partial<Record<Viseme, number>>;

/** A face at one instant, whatever draws it. Left and right are the viewer's. */
export interface Pose {
  mouth: Mouth;
  /** The same speech as `mouth`, for a face whose artist shaped each viseme. */
  visemes: VisemeMix;
  /** The same speech again, timed from now, for a face that has learnt its own way of saying it. */
  shapes: Shape[];
  /** Reduced motion: nothing should move that need not. */
  calm: boolean;
  /** From 0 to 1. */
  blink: number;
  squint: number;
  breath: number;
  browLeft: number;
  browRight: number;
  /** From -1 to 1, positive to the right and down. */
  gazeX: number;
  gazeY: number;
  yaw: number;
  pitch: number;
  /** Degrees, clockwise. */
  roll: number;
}

/** Anything that can show a pose. */
export interface Rig {
  draw(pose: Pose): void;
  /** Set while frames cost the processor next to nothing, so that even a resting face gets all of them. */
  readonly fluid?: boolean;
  /** Hears, about once a second of movement, how many frames a second the browser managed. */
  paced?(framesPerSecond: number): void;
}

export { clamp, mix, smooth } from '../../src/video/drawing/numbers.ts';

/** Builds a mouth one feature at a time. */
export function mouthFrom(value: (feature: keyof Mouth) => number): Mouth {
  return {
    open: value('open'),
    wide: value('wide'),
    round: value('round'),
    press: value('press'),
    tuck: value('tuck'),
    tongue: value('tongue'),
    smile: value('smile'),
  };
}
