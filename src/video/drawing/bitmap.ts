import type { Point } from '../../protocol/landmarks.ts';
import { clamp } from './numbers.ts';

export interface Size {
  width: number;
  height: number;
}

/** Four bytes a pixel, as in a canvas: red, green, blue and alpha. */
export interface Bitmap extends Size {
  data: Uint8ClampedArray<ArrayBuffer>;
}

export interface Box extends Size {
  left: number;
  top: number;
}

export function blankBitmap(width: number, height: number): Bitmap {
  return { data: new Uint8ClampedArray(4 * width * height), width, height };
}

export const copyOf = ({ data, width, height }: Bitmap): Bitmap => ({ data: data.slice(), width, height });

export function crop(source: Bitmap, { left, top, width, height }: Box): Bitmap {
  const part = blankBitmap(width, height);
  for (let row = 0; row < height; row++) {
    const start = 4 * ((top + row) * source.width + left);
    part.data.set(source.data.subarray(start, start + 4 * width), 4 * row * width);
  }
  return part;
}

export function paste({ data, width, height }: Bitmap, target: Bitmap, left: number, top: number): void {
  for (let row = 0; row < height; row++) {
    target.data.set(
      data.subarray(4 * row * width, 4 * (row + 1) * width),
      4 * ((top + row) * target.width + left),
    );
  }
}

/** The same memory, a whole pixel at a time. */
export const pixelsOf = ({ data }: Bitmap) => new Int32Array(data.buffer, data.byteOffset, data.length / 4);

/** The whole pixels around the points, as far as the picture goes. */
export function boxAround(points: Point[], picture: Size, margin = 0): Box {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const left = clamp(Math.floor(Math.min(...xs) - margin), 0, picture.width - 2);
  const top = clamp(Math.floor(Math.min(...ys) - margin), 0, picture.height - 2);
  const right = clamp(Math.ceil(Math.max(...xs) + margin), left + 2, picture.width);
  const bottom = clamp(Math.ceil(Math.max(...ys) + margin), top + 2, picture.height);
  return { left, top, width: right - left, height: bottom - top };
}

/** `share` runs from 0 to 256, and the result has no alpha. Red and blue lie far enough apart to share one multiplication. */
export function mixPixels(from: number, to: number, share: number): number {
  const kept = 256 - share;
  const redAndBlue = (Math.imul(from & 0xff00ff, kept) + Math.imul(to & 0xff00ff, share) + 0x800080) >> 8;
  const green = (Math.imul(from & 0xff00, kept) + Math.imul(to & 0xff00, share) + 0x8000) >> 8;
  return (redAndBlue & 0xff00ff) | (green & 0xff00);
}

export const OPAQUE = 0xff << 24;

/** The mean red, green and blue within `reach` pixels of a point. */
export function colourAround({ data, width, height }: Bitmap, [x, y]: Point, reach: number): number[] {
  let [red, green, blue] = [0, 0, 0];
  for (let down = -reach; down <= reach; down++) {
    const row = width * clamp(Math.floor(y) + down, 0, height - 1);
    for (let across = -reach; across <= reach; across++) {
      const first = 4 * (row + clamp(Math.floor(x) + across, 0, width - 1));
      red += data[first] ?? 0;
      green += data[first + 1] ?? 0;
      blue += data[first + 2] ?? 0;
    }
  }
  return [red, green, blue].map((total) => total / (2 * reach + 1) ** 2);
}
