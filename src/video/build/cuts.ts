import { at, distance, range } from '../drawing/numbers.ts';
import type { Plane } from './plane.ts';
import { cheapest } from './statistics.ts';

/** At a cut the picture changes by this many levels of brightness, and this many times more than just around it. */
const CUT = { levels: 1.5, times: 2.5 };
const NEIGHBOURS = 3;
const OTHER_SCENE = 18;

/** The root mean square of the difference in brightness. */
function difference(a: Plane, b: Plane): number {
  return distance(a.values, b.values) / Math.sqrt(a.values.length);
}

/** The frames that do not follow from the one before. */
export function findCuts(thumbnails: Plane[]): number[] {
  const changes = thumbnails.map((own, index) => difference(own, thumbnails[index - 1] ?? own));
  return range(1, changes.length).filter((index) => {
    const around = range(index - NEIGHBOURS, index + NEIGHBOURS + 1).filter((other) => other !== index);
    // The largest is left out, so that two cuts close together do not hide each other.
    const [, usual = 0] = around.map((other) => changes[other] ?? 0).sort((a, b) => b - a);
    return at(changes, index) > CUT.levels + CUT.times * usual;
  });
}

/** The frames of shots that show another place, or other light, than most of the footage. */
export function otherScenes(thumbnails: Plane[], cuts: number[]): number[] {
  const shots = [0, ...cuts].map((start, index) => {
    const frames = range(start, cuts[index] ?? thumbnails.length);
    const middle = at(thumbnails, at(frames, frames.length >> 1));
    // Sorted, the levels stay alike when the person has only moved.
    return { frames, levels: { ...middle, values: middle.values.toSorted() } };
  });
  const unlike = shots.map((own) =>
    shots.filter(({ levels }) => difference(levels, own.levels) > OTHER_SCENE).flatMap(({ frames }) => frames),
  );
  return cheapest(unlike, (frames) => frames.length) ?? [];
}
