import { LINES, type Point, pointAt, span } from '../../protocol/landmarks.ts';
import type { Picture } from './picture.ts';

/** How far from the mesh's guess the seam is looked for, as a share of the mouth's width. */
const REACH = 0.05;
/** What it costs, in levels of brightness, for the seam to stray a pixel further than it did just before. */
const STIFFNESS = 2.5;

/**
 * Moves the landmarks between closed lips onto the dark line where they meet. The lips are parted
 * along it, and a cut that is two pixels out leaves a sliver of one lip on the other.
 */
export function snapToSeam(picture: Picture, landmarks: Point[]): Point[] {
  const reach = Math.ceil(REACH * span(landmarks, 'leftMouthCorner', 'rightMouthCorner'));
  const shifts = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  const guesses = LINES.upperLipBottom.map((upper, index) => {
    const lower = LINES.lowerLipTop[index] ?? upper;
    const [[x1, y1], [x2, y2]] = [pointAt(landmarks, upper), pointAt(landmarks, lower)];
    return { upper, lower, x: (x1 + x2) / 2, y: (y1 + y2) / 2 };
  });

  // The darkest path from corner to corner, by dynamic programming.
  let paths = [{ cost: 0, shifts: [] as number[] }];
  for (const { x, y } of guesses) {
    paths = shifts.map((shift) => {
      const own = brightness(picture, x, y + shift) + Math.abs(shift);
      const extended = paths.map((path) => ({
        cost: path.cost + own + STIFFNESS * (shift - (path.shifts.at(-1) ?? shift)) ** 2,
        shifts: [...path.shifts, shift],
      }));
      return cheapest(extended);
    });
  }
  const snapped = [...landmarks];
  for (const [index, { upper, lower, x, y }] of guesses.entries()) {
    snapped[upper] = snapped[lower] = [x, Math.floor(y) + 0.5 + (cheapest(paths).shifts[index] ?? 0)];
  }
  return snapped;
}

function cheapest<T extends { cost: number }>(paths: T[]): T {
  return paths.reduce((best, path) => (path.cost < best.cost ? path : best));
}

/** The mean over a short level stroke. */
function brightness({ data, width }: Picture, x: number, y: number): number {
  const at = 3 * (Math.floor(y) * width + Math.floor(x));
  const stroke = [...data.subarray(at - 6, at + 9)];
  return stroke.reduce((sum, value) => sum + value, 0) / 15;
}
