// How things move between two pictures, by the method of Lucas and Kanade.
import type { Point } from '../../protocol/landmarks.ts';
import { blankPlane, blurred, type Plane, valueAt } from './plane.ts';

/** Added to the squared slopes of brightness, so that an area with no texture keeps the motion it was given. */
const STIFFNESS = 1.5;
const ROUNDS = 3;

/** Solves for the shift, from means of products of the slopes `x` and `y` and the difference `d`. */
function shiftFor(xx: number, xy: number, yy: number, xd: number, yd: number): Point {
  const determinant = (xx + STIFFNESS) * (yy + STIFFNESS) - xy * xy;
  return [((yy + STIFFNESS) * xd - xy * yd) / determinant, ((xx + STIFFNESS) * yd - xy * xd) / determinant];
}

/** Where the skin at `point` of the first picture is in the second, starting from a close `guess`. */
export function followPoint(first: Plane, second: Plane, [x, y]: Point, guess: Point, reach: number): Point {
  const found: Point = [...guess];
  for (let round = 0; round < ROUNDS; round++) {
    let [xx, xy, yy, xd, yd] = [0, 0, 0, 0, 0];
    for (let down = -reach; down <= reach; down++) {
      for (let across = -reach; across <= reach; across++) {
        const index = (Math.round(y) + down) * first.width + Math.round(x) + across;
        const slopeX = ((first.values[index + 1] ?? 0) - (first.values[index - 1] ?? 0)) / 2;
        const slopeY =
          ((first.values[index + first.width] ?? 0) - (first.values[index - first.width] ?? 0)) / 2;
        const there = valueAt(
          second,
          Math.round(x) + across + found[0] - x,
          Math.round(y) + down + found[1] - y,
        );
        const difference = (first.values[index] ?? 0) - there;
        xx += slopeX * slopeX;
        xy += slopeX * slopeY;
        yy += slopeY * slopeY;
        xd += slopeX * difference;
        yd += slopeY * difference;
      }
    }
    const area = (2 * reach + 1) ** 2;
    const [right, lower] = shiftFor(xx / area, xy / area, yy / area, xd / area, yd / area);
    found[0] += right;
    found[1] += lower;
  }
  return found;
}

/** For each pixel of a picture between two others, the way from the first to the second. */
export interface Motion {
  across: Plane;
  down: Plane;
}

/** How far around a pixel things are taken to move alike. */
const WINDOW = 3;

/** Corrects a guess at the motion, as it is seen `share` of the way from the first picture to the second. */
export function improveMotion({ across, down }: Motion, first: Plane, second: Plane, share: number): Motion {
  const { width, height } = first;
  const blank = () => blankPlane(width, height);
  const [both, difference] = [blank().values, blank().values];
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++, index++) {
      const right = across.values[index] ?? 0;
      const lower = down.values[index] ?? 0;
      const from = valueAt(first, x - share * right, y - share * lower);
      const to = valueAt(second, x + (1 - share) * right, y + (1 - share) * lower);
      both[index] = (from + to) / 2;
      difference[index] = from - to;
    }
  }
  const [slopeX, slopeY] = [blank().values, blank().values];
  for (let index = width; index < both.length - width; index++) {
    if ((index + 1) % width > 1) slopeX[index] = ((both[index + 1] ?? 0) - (both[index - 1] ?? 0)) / 2;
    slopeY[index] = ((both[index + width] ?? 0) - (both[index - width] ?? 0)) / 2;
  }
  const product = (a: Float32Array, b: Float32Array) => {
    const plane = blank();
    for (let index = 0; index < a.length; index++) plane.values[index] = (a[index] ?? 0) * (b[index] ?? 0);
    return blurred(plane, WINDOW).values;
  };
  const [xx, xy, yy] = [product(slopeX, slopeX), product(slopeX, slopeY), product(slopeY, slopeY)];
  const [xd, yd] = [product(slopeX, difference), product(slopeY, difference)];
  const better = { across: blank(), down: blank() };
  for (let i = 0; i < both.length; i++) {
    const shift = shiftFor(xx[i] ?? 0, xy[i] ?? 0, yy[i] ?? 0, xd[i] ?? 0, yd[i] ?? 0);
    better.across.values[i] = (across.values[i] ?? 0) + shift[0];
    better.down.values[i] = (down.values[i] ?? 0) + shift[1];
  }
  return { across: blurred(better.across, 1), down: blurred(better.down, 1) };
}
