// Finds the stretches of footage that a presenter listens and speaks on, and where one can pass into another.
// A place is an index into the takes, followed by the same takes backwards.
import { usageError } from '../../base/errors.ts';
import type { Box } from '../drawing/bitmap.ts';
import { at, distance, mean, range } from '../drawing/numbers.ts';
import { headStep, looksOf } from './likeness.ts';
import { SPEAKING } from './review.ts';
import { byColumn, cheapest, median, runsOf } from './statistics.ts';
import { lipActivity, type Take } from './takes.ts';

/** How many frames a join takes to pass from one part of the footage to another. */
export const JOIN = 12;
/** The lengths of a run, and the time between the ways out of one. */
const SECONDS = { least: 1.4, most: 9, betweenExits: 1.6 };
/** The most frames that a loop may have, as a share of the footage's. Each takes time to make. */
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
}

type Mismatch = (bridge: Bridge) => number;

/** The take at a place. */
export const takeAt = (place: number, takes: number) => (place < takes ? place : 2 * takes - 1 - place);

/** The loop to listen on and, if the footage has one, a livelier one to speak on. */
export function findLoops(takes: Take[], view: Box, rate: number): Loop[] {
  const looks = looksOf(takes, view);
  const lookAt = (place: number) => at(looks, takeAt(place, takes.length));
  const mismatch: Mismatch = ({ exit, entry }) =>
    mean([3, 6, 9].map((step) => distance(lookAt(exit + step), lookAt(entry + step))));
  const speed = meanOver(takes.map((take, place) => rate * headStep(take, takes[place - 1])));
  const talk = meanOver(lipActivity(takes).map((activity) => Number(activity > SPEAKING)));
  const flaws = flawsOf(takes);

  const longest = Math.min(LONGEST_LOOP * takes.length, 1.5 * SECONDS.most * rate);
  const candidates = possibleRuns(takes, rate).flatMap((run) => {
    const back = { start: 2 * takes.length - run.end - JOIN, end: 2 * takes.length - run.start - JOIN };
    const turns =
      mismatch({ exit: run.end, entry: back.start }) + mismatch({ exit: back.end, entry: run.start });
    const round = mismatch({ exit: run.end, entry: run.start });
    const cost = flaws(run) + Math.log((SECONDS.most * rate) / (run.end - run.start));
    return [
      ...(round < HIDDEN ? [{ run, runs: [run], cost: cost + 12 * round }] : []),
      // Turning back always works, but blinks and nods look a little odd backwards.
      { run, runs: [run, back], cost: cost + 0.5 + 5 * turns },
    ].filter(({ runs }) => runs.length * (run.end - run.start) <= longest);
  });
  const listening = cheapest(candidates, ({ run, cost }) => cost + 3 * speed(run) + 2 * talk(run));
  if (!listening) {
    throw usageError(
      'The video never runs for three seconds without a cut or a fault.',
      'Record it in one take.',
    );
  }

  const lively = candidates
    .filter(({ run }) => talk(run) > 0.5 && speed(run) > LIVELIER * speed(listening.run))
    .sort((a, b) => a.cost - b.cost);
  // Neighbours in the ranking are nearly the same run, so only some are tried.
  for (const { runs } of lively.filter((_, rank) => rank < 120 && rank % 20 === 0)) {
    const there = findBridges(listening.runs, runs, mismatch, rate);
    const back = there.length > 0 ? findBridges(runs, listening.runs, mismatch, rate) : [];
    if (back.length === 0) continue;
    return [
      { runs: listening.runs, bridges: there },
      { runs, bridges: back },
    ];
  }
  return [{ runs: listening.runs, bridges: [] }];
}

function possibleRuns(takes: Take[], rate: number): Run[] {
  const isBreak = (place: number) => {
    const [before, take] = [at(takes, place - 1), at(takes, place)];
    return take.shot !== before.shot || take.index !== before.index + 1;
  };
  const tried = (first: number, end: number) =>
    range(Math.ceil(first), end).filter((place) => place % STRIDE === 0);
  return runsOf(takes.length, () => true, isBreak).flatMap((unbroken) =>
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
function flawsOf(takes: Take[]): (run: Run) => number {
  const eyes = median(takes.map(({ eyesOpen }) => eyesOpen));
  const angles = byColumn(
    takes.map((take) => take.angles),
    median,
  );
  const lips = byColumn(
    takes.map(({ measures }) => measures.slice(0, 2)),
    median,
  );
  const shut = meanOver(takes.map(({ eyesOpen }) => Number(eyesOpen < 0.75 * eyes)));
  const away = meanOver(takes.map((take) => (distance(take.angles, angles) / 7) ** 2));
  const grimace = meanOver(takes.map(({ measures }) => (distance(lips, measures) / 0.08) ** 2));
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
