import { type Point, pointAt } from '../../../src/protocol/landmarks.ts';
import { clamp, mix } from '../pose.ts';

export type Colour = [red: number, green: number, blue: number];
/** What lies at `from` in the photo is shown at `to`. */
export type Knot = [to: number, from: number];

/** The height of a smooth line through these landmarks, at any x. Beyond its ends it stays level. */
export function lineThrough(landmarks: Point[], indexes: number[]): (x: number) => number {
  const points = indexes.map((index) => pointAt(landmarks, index)).sort(([a], [b]) => a - b);
  const at = (index: number) => pointAt(points, Math.max(0, Math.min(index, points.length - 1)));
  const slope = (index: number) =>
    (at(index + 1)[1] - at(index - 1)[1]) / (at(index + 1)[0] - at(index - 1)[0] || 1);
  return (x) => {
    const next = points.findIndex(([pointX]) => pointX > x);
    if (next <= 0) return at(next === 0 ? 0 : points.length)[1];
    const [[x1, y1], [x2, y2]] = [at(next - 1), at(next)];
    const t = (x - x1) / (x2 - x1);
    const bend =
      t * (1 - t) * mix(slope(next - 1) * (x2 - x1) - (y2 - y1), y2 - y1 - slope(next) * (x2 - x1), t);
    return mix(y1, y2, t) + bend;
  };
}

/** A rectangle of the photo that is painted afresh, a column at a time. Positions are the photo's. */
export class Patch {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly image: ImageData;
  readonly #photo: ImageData;

  constructor(photo: ImageData, edges: Record<'left' | 'top' | 'right' | 'bottom', number>) {
    this.#photo = photo;
    this.left = Math.max(0, Math.floor(edges.left));
    this.top = Math.max(0, Math.floor(edges.top));
    this.right = Math.min(photo.width, Math.ceil(edges.right));
    this.bottom = Math.min(photo.height, Math.ceil(edges.bottom));
    this.image = new ImageData(this.right - this.left, this.bottom - this.top);
    this.image.data.fill(255);
  }

  /** The x of each column. */
  get columns(): number[] {
    return Array.from({ length: this.image.width }, (_, index) => this.left + index);
  }

  /** The photo's colour at a point, between its pixels. */
  colourAt(x: number, y: number): Colour {
    const { data, width } = this.#photo;
    const [column, row] = [Math.floor(x), Math.floor(y - 0.5)];
    const at = 4 * (row * width + column);
    const along = (index: number) => mix(data[index] ?? 0, data[index + 4] ?? 0, x - column);
    const channel = (index: number) => mix(along(index), along(index + 4 * width), y - 0.5 - row);
    return [channel(at), channel(at + 1), channel(at + 2)];
  }

  /** Fills a column from the photo, stretched evenly between knots. Its ends stay where they are. */
  stretch(x: number, knots: Knot[]): void {
    const { data: photo, width, height } = this.#photo;
    const { data } = this.image;
    const stride = 4 * this.image.width;
    let [to, from]: Knot = [this.top, this.top];
    let y = this.top;
    let out = 4 * (x - this.left);
    for (const [nextTo, nextFrom] of [...knots, [this.bottom, this.bottom] as Knot]) {
      const rate = (nextFrom - from) / (nextTo - to);
      for (const end = Math.min(nextTo, this.bottom) - 0.5; y < end; y++, out += stride) {
        const source = Math.max(0, Math.min(from + (y + 0.5 - to) * rate - 0.5, height - 1.001));
        const row = Math.floor(source);
        const above = 4 * (row * width + x);
        blend(data, out, photo, above, above + 4 * width, source - row);
      }
      [to, from] = [nextTo, nextFrom];
    }
  }

  /** Paints a part of a column over what is there, with edges that fade across `softness` pixels. */
  paint(x: number, [top, bottom]: [number, number], softness: number, colour: (y: number) => Colour): void {
    const { data, width } = this.image;
    const end = Math.min(this.bottom, bottom + softness);
    for (let y = Math.max(this.top, Math.floor(top - softness)); y < end; y++) {
      const share = clamp(0.5 + (y + 0.5 - top) / softness) - clamp(0.5 + (y + 0.5 - bottom) / softness);
      if (share <= 0) continue;
      const at = 4 * ((y - this.top) * width + x - this.left);
      const painted = colour(y + 0.5);
      for (let channel = 0; channel < 3; channel++) {
        data[at + channel] = mix(data[at + channel] ?? 0, painted[channel] ?? 0, share);
      }
    }
  }

  /** Moves what has been painted sideways: each pixel comes from `shifts[column] * strength(y)` to its right. */
  slide(shifts: number[], strength: (y: number) => number): void {
    const { data, width } = this.image;
    const row = new Uint8ClampedArray(4 * width);
    for (let y = this.top; y < this.bottom; y++) {
      const share = strength(y);
      if (share === 0) continue;
      const start = 4 * width * (y - this.top);
      row.set(data.subarray(start, start + 4 * width));
      for (let column = 0; column < width; column++) {
        const source = Math.max(0, Math.min(column + share * (shifts[column] ?? 0), width - 1.001));
        const left = Math.floor(source);
        blend(data, start + 4 * column, row, 4 * left, 4 * left + 4, source - left);
      }
    }
  }
}

/** Sets a pixel to a mix of two others. */
function blend(
  out: Uint8ClampedArray,
  at: number,
  pixels: Uint8ClampedArray,
  a: number,
  b: number,
  share: number,
) {
  for (let channel = 0; channel < 3; channel++) {
    out[at + channel] = mix(pixels[a + channel] ?? 0, pixels[b + channel] ?? 0, share);
  }
}

export function mixColours(from: Colour, to: Colour, share: number): Colour {
  return [mix(from[0], to[0], share), mix(from[1], to[1], share), mix(from[2], to[2], share)];
}

export const dimmed = ([red, green, blue]: Colour, light: number): Colour => [
  red * light,
  green * light,
  blue * light,
];
