import { VISEMES, type Viseme } from '../../protocol/audio.ts';
import { type Articulation, JAW, type Lips, WIDE } from '../../protocol/film.ts';
import type { Shape } from '../../protocol/shapes.ts';
import { at, clamp, mixLists, smooth, sum, weighted } from './numbers.ts';
import { AT_REST, type PaintedMouth } from './painter.ts';
import { closing, shapesAround, shareOf } from './timing.ts';

export const SOUNDS = VISEMES.filter((viseme) => viseme !== 'sil');

/** Lips follow the sound being made, the one to come and the one just made. Each is seconds from now. */
export const MOMENTS = [
  { middle: 0, reach: 0.07 },
  { middle: 0.07, reach: 0.08 },
  { middle: -0.07, reach: 0.08 },
];
/** The stretches before and after now in which any speech parts the lips. */
const SURROUNDINGS = [
  { middle: 0.06, reach: 0.16 },
  { middle: -0.06, reach: 0.16 },
];
/** Seconds that the shapes must reach to each side of now. */
export const SHAPES_NEEDED = 0.25;

/**
 * What the lips at time 0 depend on. For each of `MOMENTS` there is the share of each of `SOUNDS` and
 * then the loudness. The share of speech in each of `SURROUNDINGS` comes last. Silence gives all zeros.
 */
export function speechInputs(shapes: Shape[]): number[] {
  const spoken = shapes.filter(({ viseme }) => viseme !== 'sil');
  const total = ({ middle, reach }: (typeof MOMENTS)[number], amount: (shape: Shape) => number) =>
    sum(spoken.map((shape) => amount(shape) * shareOf(shape, reach, middle)));
  return [
    ...MOMENTS.flatMap((moment) => [
      ...SOUNDS.map((sound) => total(moment, ({ viseme }) => Number(viseme === sound))),
      total(moment, ({ loudness }) => loudness - 0.5),
    ]),
    ...SURROUNDINGS.map((moment) => total(moment, () => 1)),
  ];
}

/** How fully the lips close for p, b and m, and for f and v. The eye notices at once if they fall short. */
const CLOSURES: Partial<Record<Viseme, number>> = { PP: 1, FF: 0.6 };
/** Seconds by which they close, and part again, ahead of the sound. */
const CLOSURE_LEAD = 0.03;
const CLOSING_SECONDS = 0.065;

/** From 0 to 1: how far the lips are closed at time 0, whatever is said around then. */
function closure(shapes: Shape[]): number {
  const closures = shapesAround(shapes, CLOSURE_LEAD, SHAPES_NEEDED).map(
    (shape) => (CLOSURES[shape.viseme] ?? 0) * closing(shape, CLOSING_SECONDS),
  );
  return Math.max(0, ...closures);
}

/** The lips at time 0 among these shapes. */
export function lipsAmong(shapes: Shape[], { weights, pressed }: Articulation): Lips {
  const blended = weighted(weights, speechInputs(shapes));
  // Closed lips keep much of the width and the jaw of the sounds around them.
  const [, wide = 0, jaw = 0] = mixLists(pressed, blended, 0.6);
  return mixLists(blended, pressed.with(WIDE, wide).with(JAW, jaw), closure(shapes));
}

/** The most that the lips change in a second. It softens a sudden start or stop, but never holds up a p, b or m. */
const FASTEST = 52;
/** Seconds in which the painted mouth takes over from the filmed one, and gives way to it again. */
const FADE = { in: 0.04, out: 0.3 };

/** Moves a filmed presenter's lips through time. */
export class LipMover {
  readonly #articulation: Articulation;
  #lips = AT_REST;
  #presence = 0;

  constructor(articulation: Articulation) {
    this.#articulation = articulation;
  }

  /** The mouth `elapsed` seconds after the last. An opacity of 0 means that there is nothing to paint. */
  advance(elapsed: number, shapes: Shape[]): PaintedMouth {
    const goal = lipsAmong(shapes, this.#articulation);
    const change = Math.max(...goal.map((value, index) => Math.abs(value - at(this.#lips, index))));
    const share = closure(shapes) + (FASTEST * elapsed) / change;
    this.#lips = share < 1 ? mixLists(this.#lips, goal, share) : goal;
    const isNeeded = shapes.length > 0 || change > 0;
    this.#presence = clamp(this.#presence + (isNeeded ? elapsed / FADE.in : -elapsed / FADE.out));
    return { lips: this.#lips, opacity: smooth(this.#presence) };
  }
}
