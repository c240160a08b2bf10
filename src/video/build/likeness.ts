import type { Box } from '../drawing/bitmap.ts';
import { at, distance, range } from '../drawing/numbers.ts';
import { valueAt } from './plane.ts';
import { RIGID_POINTS } from './points.ts';
import { median } from './statistics.ts';
import type { Take } from './takes.ts';

/** The picture is compared at this many points. */
const GRID = { across: 12, down: 16 };

const headPoints = ({ points }: Take) => RIGID_POINTS.flatMap((point) => at(points, point).slice(0, 2));

/** How far the head has moved since the take before, in spans of the eyes. */
export function headStep(take: Take, before: Take | undefined): number {
  if (before?.shot !== take.shot) return 0;
  return distance(headPoints(take), headPoints(before)) / Math.sqrt(RIGID_POINTS.length) / take.pose.scale;
}

/**
 * A list of numbers for each take. The distance between two lists is roughly how far things lie apart in
 * their pictures, in spans of the eyes. `view` is the part that is shown, in shares of the whole picture.
 */
export function looksOf(takes: Take[], view: Box): Float32Array[] {
  const eyes = median(takes.map(({ pose }) => pose.scale));
  return takes.map((take) => {
    const { width, height } = take.thumbnail;
    const picture = range(0, GRID.across * GRID.down).map((cell) => {
      const x = view.left + (view.width * ((cell % GRID.across) + 0.5)) / GRID.across;
      const y = view.top + (view.height * (Math.floor(cell / GRID.across) + 0.5)) / GRID.down;
      return valueAt(take.thumbnail, x * width - 0.5, y * height - 0.5);
    });
    return Float32Array.from([
      ...headPoints(take).map((value) => (0.6 * value) / eyes / Math.sqrt(RIGID_POINTS.length)),
      ...picture.map((level) => level / 250 / Math.sqrt(picture.length)),
      // A blink that only one side of a join has would be left half done.
      2.5 * take.eyesOpen,
    ]);
  });
}
