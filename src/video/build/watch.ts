import { findFaces, follow } from '../../faces/portrait/find.ts';
import type { Networks } from '../../faces/portrait/networks.ts';
import { type Point, span } from '../../protocol/landmarks.ts';
import { type Bitmap, colourAround } from '../drawing/bitmap.ts';
import { band, RINGS, SIDES, vertexAt } from '../drawing/mesh.ts';
import { at, distance, mean, mixLists, range } from '../drawing/numbers.ts';
import type { Footage } from './footage.ts';
import { followPoint } from './motion.ts';
import { brightnessOf, type Plane, shrunk, valueAt } from './plane.ts';
import { FOLLOWED, SKIN_POINTS } from './points.ts';

/** Frames are studied at no more than this many pixels along their longer side. */
const WORKING_SIZE = 1280;
const THUMBNAIL_SIZE = 80;
/** Seconds between searches of the whole frame: for other faces, and for one that has gone. */
const SEARCH_EVERY = { found: 3, lost: 1 };
/** A face that is smaller than this share of the largest is in the background. */
const BACKGROUND = 0.5;
const SKIN_AND_LIPS = band(RINGS.innerLips, RINGS.rim);

/** A face in one frame. Distances are in the footage's own pixels. */
export interface Tracing {
  /** The `[x, y, z]` of each point that is `FOLLOWED`. */
  points: number[][];
  /** For each point, how much further than it the skin there moved since the frame before. */
  slips: Point[];
  /** Red, green and blue in each triangle of the lips and the skin around them. */
  colours: number[][];
  /** The height of the gap between the lips, times its brightness against the skin's. */
  teeth: number;
  /** How far the brightest and the darkest between the lips lie apart. A tongue or a blur gives little. */
  contrast: number;
  sharpness: number;
}

export interface WatchedFrame {
  thumbnail: Plane;
  /** How many faces the latest search found. */
  faces: number;
  tracing?: Tracing;
}

/** Follows the largest face through the footage. */
export async function* watch(footage: Footage, networks: Networks): AsyncGenerator<WatchedFrame> {
  const longest = Math.max(footage.width, footage.height);
  const scale = Math.min(1, WORKING_SIZE / longest);
  const size = { width: Math.round(scale * footage.width), height: Math.round(scale * footage.height) };
  let landmarks: Point[] | undefined;
  let before: Seen | undefined;
  let faces = 0;
  let untilSearch = 0;

  for await (const frame of footage.frames(size)) {
    let traced = landmarks && (await follow(frame, landmarks, networks.mesh));
    if (--untilSearch < 0 || (before && !traced)) {
      const found = foremost(await findFaces(frame, networks));
      traced ??= found[0] && (await follow(frame, found[0], networks.mesh));
      faces = found.length;
      untilSearch = footage.rate * (traced ? SEARCH_EVERY.found : SEARCH_EVERY.lost);
    }
    const thumbnail = shrunk(frame, Math.ceil((scale * longest) / THUMBNAIL_SIZE));
    if (!traced) {
      before = undefined;
      yield { thumbnail, faces };
      continue;
    }
    // The mesh falls short of a face that has jumped, so it is traced again from where it got to.
    if (landmarks && hasJumped(landmarks, traced.landmarks)) {
      traced = (await follow(frame, traced.landmarks, networks.mesh)) ?? traced;
    }
    const { depths } = traced;
    const all = (landmarks = traced.landmarks);
    const now = { brightness: brightnessOf(frame), points: FOLLOWED.map((index) => at(all, index)) };
    const eyes = eyeSpan(all);
    const tracing = {
      points: now.points.map((point, index) =>
        [...point, at(depths, at(FOLLOWED, index))].map((n) => n / scale),
      ),
      slips: slipsOf(before ?? now, now, eyes).map(([x, y]): Point => [x / scale, y / scale]),
      colours: SKIN_AND_LIPS.map((triangle) => colourAround(frame, middleOf(triangle, now.points), 1)),
      ...betweenLips(frame, now.points, eyes),
      sharpness: sharpnessOf(now, eyes),
    };
    before = now;
    yield { thumbnail, faces, tracing };
  }
}

interface Seen {
  brightness: Plane;
  points: Point[];
}

const eyeSpan = (landmarks: Point[]) => span(landmarks, 'leftEyeCorner', 'rightEyeCorner');

function foremost(faces: Point[][]): Point[][] {
  const bySize = faces.toSorted((a, b) => eyeSpan(b) - eyeSpan(a));
  return bySize.filter((face) => eyeSpan(face) > BACKGROUND * eyeSpan(at(bySize, 0)));
}

function hasJumped(before: Point[], now: Point[]): boolean {
  return distance(at(before, 1), at(now, 1)) > 0.08 * eyeSpan(now);
}

function slipsOf(before: Seen, now: Seen, eyes: number): Point[] {
  const reach = Math.round(Math.min(8, 0.08 * eyes));
  return now.points.map((point, index): Point => {
    if (!SKIN_POINTS.includes(index)) return [0, 0];
    const found = followPoint(before.brightness, now.brightness, at(before.points, index), point, reach);
    return distance(found, point) < reach / 2 ? [found[0] - point[0], found[1] - point[1]] : [0, 0];
  });
}

function middleOf(corners: number[], points: Point[]): Point {
  const along = (axis: 0 | 1) => mean(corners.map((corner) => at(points, corner)[axis]));
  return [along(0), along(1)];
}

function betweenLips(frame: Bitmap, points: Point[], eyes: number) {
  // Teeth are far greener than lips or a tongue.
  const green = ([x = 0, y = 0]: number[], reach: number) => at(colourAround(frame, [x, y], reach), 1);
  const columns = range(-2, 3).map((offset) => {
    const [upper, lower] = [at(points, SIDES.top + offset), at(points, SIDES.bottom - offset)];
    const levels = range(0, 8).map((step) => green(mixLists(upper, lower, (step + 0.5) / 8), 0));
    return { levels, gap: distance(upper, lower) / eyes };
  });
  const skin = 1 + mean([2, 8].map((place) => green(at(points, vertexAt(RINGS.rim, place)), 2)));
  return {
    teeth: mean(columns.map(({ levels, gap }) => mean(levels) * gap)) / skin,
    contrast: mean(columns.map(({ levels }) => Math.max(...levels) - Math.min(...levels))) / skin,
  };
}

/** The contrast between neighbouring pixels along the edge of the lips, which motion blurs. */
function sharpnessOf({ brightness, points }: Seen, eyes: number): number {
  const step = Math.max(1, eyes / 100);
  const bends = points.slice(0, vertexAt(RINGS.rim, 0)).flatMap(([x, y]) =>
    range(-2, 3).map((offset) => {
      const value = (down: number) =>
        valueAt(brightness, Math.round(x), Math.round(y + (offset + down) * step));
      return Math.abs(value(-1) - 2 * value(0) + value(1));
    }),
  );
  return mean(bends);
}
