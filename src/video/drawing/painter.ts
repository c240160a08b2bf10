import { type Film, type Head, LIP_MEASURES, type Lips, type Mouth } from '../../protocol/film.ts';
import type { Point } from '../../protocol/landmarks.ts';
import {
  type Bitmap,
  type Box,
  boxAround,
  colourAround,
  copyOf,
  crop,
  mixPixels,
  OPAQUE,
  paste,
  pixelsOf,
  type Size,
} from './bitmap.ts';
import { band, MOUTH, placeMesh, RING_POINTS, RINGS, ringOf, verticesOf } from './mesh.ts';
import { at, distance, mixLists, range, smooth, sum, weighted } from './numbers.ts';
import { eachRow, type Meshed, slopeOver, valueOn, warp } from './triangles.ts';

export const AT_REST: Lips = LIP_MEASURES.map(() => 0);

/** How many real mouths are blended into one. */
const BLENDED_MOUTHS = 3;
/** How much each measure counts when mouths are compared. A wrong opening shows most. */
const IMPORTANCE = [2, 1, 0.5, 0.6, 1];
/** A mouth with less than this share of the blend would not be seen. */
const UNSEEN = 0.02;
const AROUND_LIPS = band(RINGS.outerLips, RINGS.edge);
const LOWER_FACE = band(RINGS.innerLips, RINGS.edge);
/** The share of a frame's time that a camera's shutter is usually open. */
const SHUTTER = 0.5;

/** Where the head is in a frame, and how many pixels it moves across and down in that frame's time. */
export interface Placement {
  head: Head;
  sweep: number[];
}

export interface PaintedMouth {
  lips: Lips;
  /** From 0, which leaves the frame's own mouth, to 1. */
  opacity: number;
}

/** A frame to paint on. Only the lower face is read and written. */
export interface Surface extends Size {
  read(box: Box): Bitmap;
  write(part: Bitmap, box: Box): void;
}

export function surfaceOf(frame: Bitmap): Surface {
  return {
    ...frame,
    read: (box) => crop(frame, box),
    write: (part, { left, top }) => paste(part, frame, left, top),
  };
}

export function lipsDistance(a: Lips, b: Lips): number {
  return Math.sqrt(
    IMPORTANCE.reduce((total, weight, i) => total + (weight * ((a[i] ?? 0) - (b[i] ?? 0))) ** 2, 0),
  );
}

/** Puts a person's own mouths on frames of them. The page, `avatar render` and the build all draw with it. */
export class Painter {
  readonly #film: Pick<Film, 'mesh' | 'mouths'>;
  readonly #sheet: Bitmap;

  constructor(film: Pick<Film, 'mesh' | 'mouths'>, sheet: Bitmap) {
    this.#film = film;
    this.#sheet = sheet;
  }

  /** `filmed` are the lips that the frame has. Those in a presenter's clips are at rest. */
  paint(frame: Surface, { head, sweep }: Placement, { lips, opacity }: PaintedMouth, filmed = AT_REST): void {
    const box = boxAround(placeMesh(this.#film.mesh, AT_REST, head), frame, 1);
    const bitmap = frame.read(box);
    const place = (shape: Lips) =>
      placeMesh(this.#film.mesh, shape, head).map(([x, y]): Point => [x - box.left, y - box.top]);
    const points = place(lips);

    // The frame's own jaw and cheeks move first. Its lips need not, where they are about to be covered.
    const before = { bitmap: copyOf(bitmap), points: place(filmed) };
    warp(before, { bitmap, points }, opacity < 1 ? LOWER_FACE : AROUND_LIPS);

    const mouth = { bitmap: copyOf(bitmap), points };
    let drawn = 0;
    for (const { source, share } of nearestMouths(this.#film.mouths, lips)) {
      drawn += share;
      warp({ bitmap: this.#sheet, points: source.points }, mouth, MOUTH, share / drawn);
    }
    blurAlong(sweep, mouth);
    layOver(mouth, bitmap, opacity);
    frame.write(bitmap, box);
  }
}

/** A mouth's share falls to nothing just as another takes its place, so the blend never jumps. */
function nearestMouths(mouths: Mouth[], lips: Lips) {
  const ranked = mouths
    .map((source) => ({ source, gap: lipsDistance(source.lips, lips) + 0.01 }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, BLENDED_MOUTHS + 1);
  const cutOff = 1.001 * at(ranked, ranked.length - 1).gap;
  const nearest = ranked.slice(0, -1).map(({ source, gap }) => ({ source, pull: (cutOff / gap - 1) ** 2 }));
  const total = sum(nearest.map(({ pull }) => pull));
  return nearest
    .map(({ source, pull }) => ({ source, share: pull / total }))
    .filter(({ share }) => share > UNSEEN);
}

/** The camera blurred a moving face, and a sharp mouth on it would stand out. */
function blurAlong([right = 0, lower = 0]: number[], mouth: Meshed): void {
  if (SHUTTER * Math.hypot(right, lower) < 1) return;
  const sharp = copyOf(mouth.bitmap);
  for (const [count, side] of [-1, 1].entries()) {
    const by = (side * SHUTTER) / 3;
    const points = mouth.points.map(([x, y]): Point => [x + by * right, y + by * lower]);
    warp({ bitmap: sharp, points }, mouth, MOUTH, 1 / (count + 2));
  }
}

/** Fades the mouth into the frame towards its rim, in the frame's light. */
function layOver(mouth: Meshed, frame: Bitmap, opacity: number): void {
  const gains = gainsToMatch(mouth, frame);
  const [over, under] = [pixelsOf(mouth.bitmap), pixelsOf(frame)];
  for (const triangle of MOUTH) {
    const slope = (valueAt: (corner: number) => number) => slopeOver(triangle, mouth.points, valueAt);
    const gain = (channel: number) => slope((corner) => at(at(gains, corner), channel));
    const [red, green, blue] = [gain(0), gain(1), gain(2)];
    const cover = slope((corner) => (ringOf(corner) < RINGS.rim ? 1 : 0));
    eachRow(triangle, mouth.points, frame, (y, start, end) => {
      for (let x = start, index = y * frame.width + start; x < end; x++, index++) {
        const pixel = over[index] ?? 0;
        const lit =
          Math.min(255, (pixel & 255) * valueOn(red, x, y) + 0.5) |
          (Math.min(255, ((pixel >> 8) & 255) * valueOn(green, x, y) + 0.5) << 8) |
          (Math.min(255, ((pixel >> 16) & 255) * valueOn(blue, x, y) + 0.5) << 16);
        under[index] =
          OPAQUE | mixPixels(under[index] ?? 0, lit, (256 * opacity * smooth(valueOn(cover, x, y))) | 0);
      }
    });
  }
}

/** Added to both colours before one is divided by the other, so that noise in a dark beard counts for little. */
const DARK = 12;

/** For each vertex, what red, green and blue are multiplied by. They are measured near the rim and spread inwards. */
function gainsToMatch({ bitmap, points }: Meshed, frame: Bitmap): number[][] {
  const probes = verticesOf(RINGS.rim).map((vertex) => {
    const [rim, skin] = [at(points, vertex), at(points, vertex - RING_POINTS)];
    const [x = 0, y = 0] = mixLists(skin, rim, 0.6);
    const reach = Math.floor(0.25 * distance(skin, rim));
    const [wanted, found] = [colourAround(frame, [x, y], reach), colourAround(bitmap, [x, y], reach)];
    return {
      point: [x, y],
      gain: wanted.map((value, channel) => (value + DARK) / (at(found, channel) + DARK)),
    };
  });
  const spacing = distance(at(probes, 0).point, at(probes, 1).point);
  const gains = probes.map(({ gain }) => gain);
  return range(0, RING_POINTS * (RINGS.rim + 1)).map((vertex) => {
    const pulls = probes.map(
      ({ point }) => 1 / (distance(point, at(points, vertex)) ** 2 + spacing ** 2) ** 1.5,
    );
    const total = sum(pulls);
    return weighted(gains, pulls).map((value) => value / total);
  });
}
