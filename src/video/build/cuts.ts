import { at, distance, range } from '../drawing/numbers.ts';
import type { Plane } from './plane.ts';
import { cheapest } from './statistics.ts';

/** At a cut the picture changes by this many levels of brightness, and this many times more than just around it. */
const CUT = { levels: 3, times: 2.5 };
const NEIGHBOURS = 3;
/** Levels of brightness between two shots that are not of one sitting. */
const OTHER_SCENE = 18;

/** The mouth and the eyelids may jump in one take, and fill less than this share of the picture. */
const FEATURES = 0.04;

/** How much the picture changes, leaving out the part that changes most. */
function change(before: Plane, after: Plane): number {
  const steps = after.values.map((level, index) => Math.abs(level - (before.values[index] ?? 0))).sort();
  return at(steps, Math.floor((1 - FEATURES) * steps.length));
}

/** The frames that do not follow from the one before. */
export function findCuts(thumbnails: Plane[]): number[] {
  const changes = thumbnails.map((own, index) => change(thumbnails[index - 1] ?? own, own));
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
    return { frames, levels: middle.values.toSorted() };
  });
  const unlike = shots.map((own) =>
    shots
      .filter(({ levels }) => distance(levels, own.levels) / Math.sqrt(levels.length) > OTHER_SCENE)
      .flatMap(({ frames }) => frames),
  );
  return cheapest(unlike, (frames) => frames.length) ?? [];
}
