import { framing } from '../../faces/portrait/framing.ts';
import { PORTRAIT, type Point } from '../../protocol/landmarks.ts';
import type { Box, Size } from '../drawing/bitmap.ts';
import { at, mixLists } from '../drawing/numbers.ts';
import { SPOTS } from './points.ts';
import type { Sighting } from './sightings.ts';
import { median, medianOf } from './statistics.ts';

/** The picture's width in spans of the eyes, which leaves the head room to move. */
const FRAMING_WIDTH = 3.8;
/** Footage gains nothing from being enlarged more. */
const MOST_ZOOM = 2;

/** The head and shoulders: the `box` of the `whole` footage that is shown, enlarged by `zoom` to `size`. */
export interface View {
  whole: Size;
  box: Box;
  zoom: number;
  size: Size;
}

export function chooseView(whole: Size, sightings: Sighting[]): View {
  const usual = (spot: number) => medianOf(sightings, ({ points }) => at(points, spot));
  const [x = 0, y = 0] = mixLists(usual(SPOTS.leftEye), usual(SPOTS.rightEye), 0.5);
  const box = framing(whole, [x, y], FRAMING_WIDTH * median(sightings.map(({ pose }) => pose.scale)));
  const zoom = Math.min(MOST_ZOOM, PORTRAIT.width / box.width);
  // Video encoders need even sides.
  const even = (length: number) => 2 * Math.round((zoom * length) / 2);
  return { whole, box, zoom, size: { width: even(box.width), height: even(box.height) } };
}

/** From the footage's pixels to the view's. */
export function inView([x = 0, y = 0]: number[], { box, size }: View): Point {
  return [((x - box.left) * size.width) / box.width, ((y - box.top) * size.height) / box.height];
}
