// Finds the stretches of footage that a presenter listens and speaks on, and where one can pass into another.
// A place is an index into the sightings, followed by the same sightings backwards.
import { usageError } from '../../base/errors.ts';
import { at, distance, mean, range } from '../drawing/numbers.ts';
import { headStep, looksOf } from './likeness.ts';
import { CLOSED, SPEAKING } from './review.ts';
import { lipActivity, openingOf, type Sighting } from './sightings.ts';
import { cheapest, median, medianOf, runsOf } from './statistics.ts';
import type { View } from './view.ts';

/** How many frames a join takes to pass from one part of the footage to another. */
export const JOIN = 12;
/** The lengths of a run, the time between the ways out of one, and the longest loop that is slowed. */
const SECONDS = { least: 1.4, most: 9, betweenExits: 1.6, slowedUnder: 6 };
/** The most frames that a loop may have, as a share of the footage's. */
const LONGEST_LOOP = 0.5;
/** The greatest `Mismatch` that a join hides. */
const HIDDEN = 0.075;
/** Speaking gets a loop of its own if the head moves this many times as much in it. */
const LIVELIER = 1.3;
/** Only every so many places is tried as the end of a run. */
const STRIDE = 3;

/** Places in a row. A join leads into those from `start`, and another out of those from `end`. */
export interface Run {
  start: number;
  end: number;
}

/** A join from the places at `exit` to those at `entry`. */
export interface Bridge {
  exit: number;
  entry: number;
}

/** One run whose end is like its start, or a run and then the same backwards. */
export interface Loop {
  runs: Run[];
  /** The ways into the other loop. */
  bridges: Bridge[];
  /** The sightings that are shown for twice as long. */
  slowed: number[];
}

type Mismatch = (bridge: Bridge) => number;

/** The sighting at a place. */
export const sightingAt = (place: number, sightings: number) =>
  place < sightings ? place : 2 * sightings - 1 - place;

/** The loop to listen on and, if the footage has one, a livelier one to speak on. */
export function findLoops(sightings: Sighting[], view: View, rate: number) {
  const looks = looksOf(sightings, view);
  const lookAt = (place: number) => at(looks, sightingAt(place, sightings.length));
  const mismatch: Mismatch = ({ exit, entry }) =>
    mean([3, 6, 9].map((step) => distance(lookAt(exit + step), lookAt(entry + step))));
  // One toss of the head counts for more than steady swaying.
  const energy = meanOver(
    sightings.map((sighting, place) => (rate * headStep(sighting, sightings[place - 1])) ** 2),
  );
  const speed = (run: Run) => Math.sqrt(energy(run));
  const activity = lipActivity(sightings);
  const talk = meanOver(
    sightings.map((sighting, place) =>
      Number(at(activity, place) > SPEAKING || openingOf(sighting) > CLOSED),
    ),
  );
  const flaws = flawsOf(sightings);

  const longest = Math.min(LONGEST_LOOP * sightings.length, 1.5 * SECONDS.most * rate);
  const candidates = possibleRuns(sightings, rate).flatMap((run) => {
    const back = {
      start: 2 * sightings.length - run.end - JOIN,
      end: 2 * sightings.length - run.start - JOIN,
    };
    const turns =
      mismatch({ exit: run.end, entry: back.start }) + mismatch({ exit: back.end, entry: run.start });
    const round = mismatch({ exit: run.end, entry: run.start });
    // A join is least seen where the head is nearly still.
    const atJoins = speed({ start: run.start, end: run.start }) + speed({ start: run.end, end: run.end });
    const cost = flaws(run) + atJoins + Math.log((SECONDS.most * rate) / (run.end - run.start));
    return [
      ...(round < HIDDEN ? [{ run, runs: [run], cost: cost + 12 * round }] : []),
      // Turning back always works, but blinks and nods look a little odd backwards.
      { run, runs: [run, back], cost: cost + 0.5 + 5 * turns },
    ].filter(({ runs }) => runs.length * (run.end - run.start) <= longest);
  });
  const calm = cheapest(candidates, ({ run, cost }) => cost + 3 * speed(run) + 2 * Math.sqrt(talk(run)));
  if (!calm) {
    throw usageError(
      'The video never runs for three seconds without a cut or a fault.',
      'Record it in one take.',
    );
  }

  const listening = { places: range(calm.run.start, calm.run.end + JOIN), isSilent: talk(calm.run) === 0 };
  // Someone who was filmed talking moves too much for a listener, and a short loop is soon noticed.
  const isSlowed =
    !listening.isSilent && calm.runs.length * listening.places.length < SECONDS.slowedUnder * rate;
  const slowed = isSlowed ? listening.places.filter((place) => !isNearBlink(sightings, place)) : [];

  // Each frame takes time to make, so a presenter has no more of them than the footage had.
  const spare = sightings.length - calm.runs.length * (listening.places.length + slowed.length) - 4 * JOIN;
  const lively = candidates
    .filter(({ run, runs }) => runs.length * (run.end - run.start) <= spare)
    .filter(({ run }) => talk(run) > 0.5 && speed(run) > LIVELIER * speed(calm.run) * (isSlowed ? 0.5 : 1))
    .sort((a, b) => a.cost - b.cost);
  // Neighbours in the ranking are nearly the same run, so only some are tried.
  for (const { runs } of lively.filter((_, rank) => rank < 120 && rank % 20 === 0)) {
    const there = findBridges(calm.runs, runs, mismatch, rate);
    const back = there.length > 0 ? findBridges(runs, calm.runs, mismatch, rate) : [];
    if (back.length === 0) continue;
    const loops: Loop[] = [
      { runs: calm.runs, bridges: there, slowed },
      { runs, bridges: back, slowed: [] },
    ];
    return { loops, listening };
  }
  return { loops: [{ runs: calm.runs, bridges: [], slowed }], listening };
}

/** A slow blink would look sleepy. */
function isNearBlink(sightings: Sighting[], place: number): boolean {
  const openings = sightings.slice(Math.max(0, place - 2), place + 3).map(({ eyesOpen }) => eyesOpen);
  return Math.min(...openings) < 0.8 * Math.max(...openings);
}

function possibleRuns(sightings: Sighting[], rate: number): Run[] {
  const isBreak = (place: number) => {
    const [before, sighting] = [at(sightings, place - 1), at(sightings, place)];
    return sighting.shot !== before.shot || sighting.index !== before.index + 1;
  };
  const tried = (first: number, end: number) =>
    range(Math.ceil(first), end).filter((place) => place % STRIDE === 0);
  return runsOf(sightings.length, () => true, isBreak).flatMap((unbroken) =>
    tried(unbroken.start, unbroken.end).flatMap((start) => {
      const last = Math.min(start + SECONDS.most * rate, unbroken.end - JOIN);
      return tried(start + SECONDS.least * rate, last + 1).map((end) => ({ start, end }));
    }),
  );
}

/** Gives the mean of the values in any run at once. */
function meanOver(values: number[]): (run: Run) => number {
  const totals = [0];
  for (const value of values) totals.push(at(totals, totals.length - 1) + value);
  return ({ start, end }) => (at(totals, end + JOIN) - at(totals, start)) / (end + JOIN - start);
}

/** What counts against a run: never blinking, keeping the eyes shut, looking away, and laughing or gaping. */
function flawsOf(sightings: Sighting[]): (run: Run) => number {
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

function findBridges(from: Run[], to: Run[], mismatch: Mismatch, rate: number): Bridge[] {
  const spacing = SECONDS.betweenExits * rate;
  const entries = to.flatMap(({ start, end }) => range(start, end - JOIN));
  return from.flatMap(({ start, end }) => {
    const exits = range(start + JOIN + 1, end).filter((place) => place % STRIDE === 0);
    const hidden = exits
      .flatMap(
        (exit) =>
          cheapest(
            entries.map((entry) => ({ exit, entry })),
            mismatch,
          ) ?? [],
      )
      .filter((bridge) => mismatch(bridge) < HIDDEN);
    const kept: Bridge[] = [];
    for (const bridge of hidden.sort((a, b) => mismatch(a) - mismatch(b))) {
      if (kept.every(({ exit }) => Math.abs(exit - bridge.exit) >= spacing)) kept.push(bridge);
    }
    return kept;
  });
}
