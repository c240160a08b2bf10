// Lists the stretches of footage that could be loops, and measures what counts for and against each.
import { at, distance, range } from '../drawing/numbers.ts';
import { headStep } from './likeness.ts';
import { CLOSED, SPEAKING } from './review.ts';
import { lipActivity, openingOf, type Sighting } from './sightings.ts';
import { median, medianOf, runsOf } from './statistics.ts';

/** How many frames a join takes to pass from one part of the footage to another. */
export const JOIN = 12;
export const RUN_SECONDS = { least: 1.4, most: 9 };
/** Only every so many places is tried as the end of a run. */
export const STRIDE = 3;

/** Places in a row. A join leads into those from `start`, and another out of those from `end`. */
export interface Run {
  start: number;
  end: number;
}

export function possibleRuns(sightings: Sighting[], rate: number): Run[] {
  const isBreak = (place: number) => {
    const [before, sighting] = [at(sightings, place - 1), at(sightings, place)];
    return sighting.shot !== before.shot || sighting.index !== before.index + 1;
  };
  const tried = (first: number, end: number) =>
    range(Math.ceil(first), end).filter((place) => place % STRIDE === 0);
  return runsOf(sightings.length, () => true, isBreak).flatMap((unbroken) =>
    tried(unbroken.start, unbroken.end).flatMap((start) => {
      const last = Math.min(start + RUN_SECONDS.most * rate, unbroken.end - JOIN);
      return tried(start + RUN_SECONDS.least * rate, last + 1).map((end) => ({ start, end }));
    }),
  );
}

/** Gives the head's speed in a run, in spans of the eyes a second. One toss counts for more than steady swaying. */
export function speedIn(sightings: Sighting[], rate: number): (run: Run) => number {
  const energy = meanOver(
    sightings.map((sighting, place) => (rate * headStep(sighting, sightings[place - 1])) ** 2),
  );
  return (run) => Math.sqrt(energy(run));
}

/** Gives the share of a run in which the lips move or are parted. */
export function talkIn(sightings: Sighting[]): (run: Run) => number {
  const activity = lipActivity(sightings);
  return meanOver(
    sightings.map((sighting, place) =>
      Number(at(activity, place) > SPEAKING || openingOf(sighting) > CLOSED),
    ),
  );
}

/** What counts against a run: never blinking, keeping the eyes shut, looking away, and laughing or gaping. */
export function flawsIn(sightings: Sighting[]): (run: Run) => number {
  const eyes = median(sightings.map(({ eyesOpen }) => eyesOpen));
  const angles = medianOf(sightings, (sighting) => sighting.angles);
  const lips = medianOf(sightings, ({ measures }) => measures.slice(0, 2));
  const shut = meanOver(sightings.map(({ eyesOpen }) => Number(eyesOpen < 0.75 * eyes)));
  const away = meanOver(sightings.map((sighting) => (distance(sighting.angles, angles) / 7) ** 2));
  const grimace = meanOver(sightings.map(({ measures }) => (distance(lips, measures) / 0.08) ** 2));
  return (run) => {
    const blinks = shut({ start: run.start + JOIN, end: run.end - JOIN }) > 0;
    return (blinks ? 0 : 0.6) + 3 * shut(run) + away(run) + grimace(run);
  };
}

/** Gives the mean of the values in any run at once. */
function meanOver(values: number[]): (run: Run) => number {
  const totals = [0];
  for (const value of values) totals.push(at(totals, totals.length - 1) + value);
  return ({ start, end }) => (at(totals, end + JOIN) - at(totals, start)) / (end + JOIN - start);
}
