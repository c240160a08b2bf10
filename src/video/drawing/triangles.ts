import type { Point } from '../../protocol/landmarks.ts';
import { type Bitmap, mixPixels, OPAQUE, pixelsOf } from './bitmap.ts';
import { at, mix } from './numbers.ts';

/** Three indexes into a list of points. */
export type Triangle = [number, number, number];

/** A value that changes evenly over a triangle. At the pixel `x, y` it is `base + x * across + y * down`. */
export interface Slope {
  base: number;
  across: number;
  down: number;
}

/** The slope through `valueAt` each corner. */
export function slopeOver(triangle: Triangle, points: Point[], valueAt: (corner: number) => number): Slope {
  const [a, b, c] = triangle;
  const [[ax, ay], [bx, by], [cx, cy]] = [at(points, a), at(points, b), at(points, c)];
  const [toB, toC] = [valueAt(b) - valueAt(a), valueAt(c) - valueAt(a)];
  const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
  const across = (toB * (cy - ay) - toC * (by - ay)) / area;
  const down = (toC * (bx - ax) - toB * (cx - ax)) / area;
  return { base: valueAt(a) + across * (0.5 - ax) + down * (0.5 - ay), across, down };
}

export const valueOn = ({ base, across, down }: Slope, x: number, y: number) => base + x * across + y * down;

/** Visits each row of the pixels whose middles lie in the triangle. Triangles that share an edge share no pixel. */
export function eachRow(
  triangle: Triangle,
  points: Point[],
  { width, height }: Bitmap,
  visit: (y: number, start: number, end: number) => void,
): void {
  const corners = triangle.map((corner) => at(points, corner)).sort((a, b) => a[1] - b[1]);
  const [top, middle, bottom] = [at(corners, 0), at(corners, 1), at(corners, 2)];
  const crossing = (from: Point, to: Point, y: number) =>
    Math.round(mix(from[0], to[0], (y - from[1]) / (to[1] - from[1])));
  const lastRow = Math.min(height, Math.ceil(bottom[1] - 0.5));
  for (let row = Math.max(0, Math.ceil(top[1] - 0.5)); row < lastRow; row++) {
    const y = row + 0.5;
    const long = crossing(top, bottom, y);
    const short = y < middle[1] ? crossing(top, middle, y) : crossing(middle, bottom, y);
    visit(row, Math.max(0, Math.min(long, short)), Math.min(width, Math.max(long, short)));
  }
}

/** A picture, and where the points of a mesh lie on it. */
export interface Meshed {
  bitmap: Bitmap;
  points: Point[];
}

/** Positions in the source are whole numbers of this many to a pixel, which is several times as quick. */
const UNITS = 65_536;

/** Draws each triangle of the source over the same triangle of the target, stretched to fit. */
export function warp(source: Meshed, target: Meshed, triangles: Triangle[], opacity = 1): void {
  const [from, to] = [pixelsOf(source.bitmap), pixelsOf(target.bitmap)];
  const { width, height } = source.bitmap;
  const share = Math.round(256 * opacity);
  for (const triangle of triangles) {
    // A pixel's middle is half a pixel from its corner.
    const xs = slopeOver(triangle, target.points, (corner) => UNITS * (at(source.points, corner)[0] - 0.5));
    const ys = slopeOver(triangle, target.points, (corner) => UNITS * (at(source.points, corner)[1] - 0.5));
    eachRow(triangle, target.points, target.bitmap, (row, start, end) => {
      const stepX = xs.across | 0;
      const stepY = ys.across | 0;
      let x = valueOn(xs, start, row) | 0;
      let y = valueOn(ys, start, row) | 0;
      const first = row * target.bitmap.width;
      for (let index = first + start; index < first + end; index++) {
        const pixel = pixelAt(from, width, height, x >> 8, y >> 8);
        to[index] = OPAQUE | (share === 256 ? pixel : mixPixels(to[index] ?? 0, pixel, share));
        x = (x + stepX) | 0;
        y = (y + stepY) | 0;
      }
    });
  }
}

/** The colour between four pixels. `x` and `y` are in 256ths of a pixel. */
function pixelAt(pixels: Int32Array, width: number, height: number, x: number, y: number): number {
  const across = Math.max(0, Math.min(x, (width << 8) - 257));
  const down = Math.max(0, Math.min(y, (height << 8) - 257));
  const first = (down >> 8) * width + (across >> 8);
  const upper = mixPixels(pixels[first] ?? 0, pixels[first + 1] ?? 0, across & 255);
  const lower = mixPixels(pixels[first + width] ?? 0, pixels[first + width + 1] ?? 0, across & 255);
  return mixPixels(upper, lower, down & 255);
}
