import { at, distance, range } from '../drawing/numbers.ts';
import { valueAt } from './plane.ts';
import { RIGID_POINTS } from './points.ts';
import type { Sighting } from './sightings.ts';
import { median } from './statistics.ts';
import type { View } from './view.ts';

/** The picture is compared at this many points. */
const GRID = { across: 12, down: 16 };

const headPoints = ({ points }: Sighting) => RIGID_POINTS.flatMap((point) => at(points, point).slice(0, 2));

/** How far the head has moved since the sighting before, in spans of the eyes. */
export function headStep(sighting: Sighting, before: Sighting | undefined): number {
  if (before?.shot !== sighting.shot) return 0;
  return (
    distance(headPoints(sighting), headPoints(before)) / Math.sqrt(RIGID_POINTS.length) / sighting.pose.scale
  );
}

/**
 * A list of numbers for each sighting. The distance between two lists is roughly how far things lie apart in
 * their pictures, in spans of the eyes.
 */
export function looksOf(sightings: Sighting[], { box, whole }: View): Float32Array[] {
  const eyes = median(sightings.map(({ pose }) => pose.scale));
  return sightings.map((sighting) => {
    const { width, height } = sighting.thumbnail;
    const picture = range(0, GRID.across * GRID.down).map((cell) => {
      const x = box.left + (box.width * ((cell % GRID.across) + 0.5)) / GRID.across;
      const y = box.top + (box.height * (Math.floor(cell / GRID.across) + 0.5)) / GRID.down;
      return valueAt(sighting.thumbnail, (x * width) / whole.width - 0.5, (y * height) / whole.height - 0.5);
    });
    return Float32Array.from([
      ...headPoints(sighting).map((value) => (0.6 * value) / eyes / Math.sqrt(RIGID_POINTS.length)),
      ...picture.map((level) => level / 250 / Math.sqrt(picture.length)),
      // A blink that only one side of a join has would be left half done.
      2.5 * sighting.eyesOpen,
    ]);
  });
}
