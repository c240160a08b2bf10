// Makes the chosen mouths agree with each other, and lays them out in one picture.
import type { Lips, Mouth } from '../../protocol/film.ts';
import type { Point } from '../../protocol/landmarks.ts';
import { type Bitmap, blankBitmap, boxAround, copyOf, crop, paste } from '../drawing/bitmap.ts';
import { band, MOUTH, RING_POINTS, RINGS, ringOf } from '../drawing/mesh.ts';
import { at, distance, range, smooth } from '../drawing/numbers.ts';
import { lipsDistance } from '../drawing/painter.ts';
import { eachRow, type Meshed, slopeOver, valueOn, warp } from '../drawing/triangles.ts';
import { followPoint } from './motion.ts';
import { blurred, brightnessOf, channelOf } from './plane.ts';
import { cheapest } from './statistics.ts';

/** Pixels kept around each mouth's rim. */
const MARGIN = 8;
/** These are shares of a mouth's picture: the skin that a point is matched by, and its whiskers and pores. */
const MATCHED = 0.045;
const FINE = 0.008;
/** Drawing a mouth softens it twice, by stretching and by blending. This much sharpening makes up for that. */
const SHARPENING = 0.3;

export type CutOut = Meshed & { lips: Lips };

/** The part of a frame that its mesh covers. */
export function cutOut({ bitmap, points, lips }: CutOut): CutOut {
  const box = boxAround(points, bitmap, MARGIN);
  return { bitmap: crop(bitmap, box), points: points.map(([x, y]) => [x - box.left, y - box.top]), lips };
}

/** The first of the mouths must be the one at rest. */
export function laySheet(cutOuts: CutOut[]): { sheet: Bitmap; mouths: Mouth[] } {
  const width = Math.max(...cutOuts.map(({ bitmap }) => bitmap.width));
  const height = Math.max(...cutOuts.map(({ bitmap }) => bitmap.height));
  const columns = Math.ceil(Math.sqrt(cutOuts.length));
  const sheet = blankBitmap(columns * width, Math.ceil(cutOuts.length / columns) * height);
  const mouths = aligned(cutOuts).map((mouth, index) => {
    const [left, top] = [(index % columns) * width, Math.floor(index / columns) * height];
    paste(sharpened(withSkinOf(at(cutOuts, 0), mouth)), sheet, left, top);
    return { lips: mouth.lips, points: mouth.points.map(([x, y]): Point => [x + left, y + top]) };
  });
  return { sheet, mouths };
}

/** One mouth's picture, stretched onto another's mesh. */
function laidOver(source: Meshed, { bitmap, points }: Meshed): Bitmap {
  const result = copyOf(bitmap);
  warp(source, { bitmap: result, points }, MOUTH);
  return result;
}

/**
 * The face mesh is a few pixels out on every mouth, and two mouths blended would show two outlines. So, working
 * outwards from the one at rest, each has its points moved onto the same skin as the most similar mouth's.
 */
function aligned(mouths: CutOut[]): CutOut[] {
  const rest = at(mouths, 0);
  const done = [rest];
  for (const mouth of mouths
    .slice(1)
    .sort((a, b) => lipsDistance(a.lips, rest.lips) - lipsDistance(b.lips, rest.lips))) {
    const similar = cheapest(done, ({ lips }) => lipsDistance(lips, mouth.lips)) ?? rest;
    const reach = Math.round(MATCHED * rest.bitmap.width);
    const [wanted, own] = [texture(laidOver(similar, mouth), reach), texture(mouth.bitmap, reach)];
    const points = mouth.points.map(([x, y], vertex): Point => {
      if (ringOf(vertex) === RINGS.rim) return [x, y];
      // Teeth would mislead the inner edge of a lip, so it goes with the outer.
      const guide = at(mouth.points, ringOf(vertex) === RINGS.innerLips ? vertex + RING_POINTS : vertex);
      const found = followPoint(wanted, own, guide, guide, reach);
      return distance(found, guide) < reach / 2 ? [x + found[0] - guide[0], y + found[1] - guide[1]] : [x, y];
    });
    done.push({ ...mouth, points });
  }
  return done;
}

/** The brightness without its noise, and without the light and shade that are wider than `reach`. */
function texture(bitmap: Bitmap, reach: number) {
  const [fine, coarse] = [blurred(brightnessOf(bitmap), 1), blurred(brightnessOf(bitmap), reach)];
  return { ...fine, values: fine.values.map((value, index) => value - (coarse.values[index] ?? 0)) };
}

/** Each byte of the picture, less the mean of those within `reach`. */
function detailOf(bitmap: Bitmap, reach: number): Float32Array {
  const detail = new Float32Array(bitmap.data.length);
  for (const channel of range(0, 3)) {
    const { values } = blurred(channelOf(bitmap, channel), reach);
    for (let index = 0, byte = channel; index < values.length; index++, byte += 4) {
      detail[byte] = (bitmap.data[byte] ?? 0) - (values[index] ?? 0);
    }
  }
  return detail;
}

/**
 * The mouth with its own lips, teeth and folds, but the fine texture of the resting one's skin. Whiskers
 * never lie quite alike in two sightings, and would shimmer as one mouth gave way to the next.
 */
function withSkinOf(rest: Meshed, mouth: Meshed): Bitmap {
  const reach = Math.max(1, Math.round(FINE * rest.bitmap.width));
  const [own, wanted] = [detailOf(mouth.bitmap, reach), detailOf(laidOver(rest, mouth), reach)];
  const result = copyOf(mouth.bitmap);
  for (const triangle of band(RINGS.outerLips, RINGS.rim)) {
    const fromLips = slopeOver(triangle, mouth.points, (corner) => ringOf(corner) - RINGS.outerLips);
    eachRow(triangle, mouth.points, result, (y, start, end) => {
      for (let byte = 4 * (y * result.width + start); byte < 4 * (y * result.width + end); byte++) {
        const share = smooth(2 * valueOn(fromLips, (byte >> 2) % result.width, y) - 0.3);
        result.data[byte] = (result.data[byte] ?? 0) + share * ((wanted[byte] ?? 0) - (own[byte] ?? 0));
      }
    });
  }
  return result;
}

function sharpened(bitmap: Bitmap): Bitmap {
  const detail = detailOf(bitmap, 1);
  return { ...bitmap, data: bitmap.data.map((value, byte) => value + SHARPENING * (detail[byte] ?? 0)) };
}
