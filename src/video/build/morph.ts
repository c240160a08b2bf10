import type { Point } from '../../protocol/landmarks.ts';
import { type Bitmap, blankBitmap } from '../drawing/bitmap.ts';
import { range } from '../drawing/numbers.ts';
import { type Triangle, warp } from '../drawing/triangles.ts';
import { improveMotion, type Motion } from './motion.ts';
import { blankPlane, type Plane, shrunk, valueAt } from './plane.ts';

/** Motion is found at these widths in turn. The narrow ones see far, and the wide ones see exactly. */
const LEVELS = [
  { width: 30, rounds: 4 },
  { width: 60, rounds: 3 },
  { width: 120, rounds: 2 },
];
/** The pictures are moved as a grid with this many cells across. */
const CELLS = 36;
/** A cell that moves less than this many pixels is left alone, since moving it would only soften it. */
const STILL = 0.3;

/** The picture `share` of the way from one to the other. Things move into place, so nothing is seen double. */
export function morph(first: Bitmap, second: Bitmap, share: number): Bitmap {
  let motion: Motion = { across: blankPlane(2, 2), down: blankPlane(2, 2) };
  let factor = 1;
  for (const { width, rounds } of LEVELS) {
    const finer = Math.max(1, Math.round(first.width / width));
    const [from, to] = [shrunk(first, finer), shrunk(second, finer)];
    motion = {
      across: enlarged(motion.across, factor / finer, from),
      down: enlarged(motion.down, factor / finer, from),
    };
    for (let round = 0; round < rounds; round++) motion = improveMotion(motion, from, to, share);
    factor = finer;
  }

  const { points, triangles } = gridOver(first);
  const moved = (by: number) =>
    points.map(([x, y]): Point => {
      const way = (plane: Plane) => by * factor * valueAt(plane, x / factor - 0.5, y / factor - 0.5);
      const [right, lower] = [way(motion.across), way(motion.down)];
      return Math.hypot(right, lower) < STILL ? [x, y] : [x + right, y + lower];
    });
  const between = { bitmap: blankBitmap(first.width, first.height), points };
  warp({ bitmap: first, points: moved(-share) }, between, triangles);
  warp({ bitmap: second, points: moved(1 - share) }, between, triangles, share);
  return between.bitmap;
}

/** The same distances, for a picture that is `times` as large. */
function enlarged(plane: Plane, times: number, { width, height }: Plane): Plane {
  const values = blankPlane(width, height).values.map(
    (_, index) =>
      times *
      valueAt(plane, ((index % width) + 0.5) / times - 0.5, (Math.floor(index / width) + 0.5) / times - 0.5),
  );
  return { values, width, height };
}

function gridOver({ width, height }: Bitmap) {
  const rows = Math.round((CELLS * height) / width);
  const points = range(0, rows + 1).flatMap((row) =>
    range(0, CELLS + 1).map((column): Point => [(column * width) / CELLS, (row * height) / rows]),
  );
  const triangles = range(0, rows * CELLS).flatMap((cell): Triangle[] => {
    const corner = cell + Math.floor(cell / CELLS);
    const below = corner + CELLS + 1;
    return [
      [corner, corner + 1, below],
      [corner + 1, below + 1, below],
    ];
  });
  return { points, triangles };
}
