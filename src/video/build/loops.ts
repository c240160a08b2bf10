// Finds the stretches of footage that a presenter listens and speaks on, and where one can pass into another.
// A place is an index into the sightings, followed by the same sightings backwards.
import { usageError } from '../../base/errors.ts';
import { at, distance, mean, range } from '../drawing/numbers.ts';
import { looksOf } from './likeness.ts';
import { flawsIn, JOIN, possibleRuns, RUN_SECONDS, type Run, STRIDE, speedIn, talkIn } from './runs.ts';
import type { Sighting } from './sightings.ts';
import { cheapest } from './statistics.ts';
import type { View } from './view.ts';

/** The time between the ways out of a loop, and the longest loop that is slowed. */
const SECONDS = { betweenExits: 1.6, slowedUnder: 6 };
/** The most frames that a loop may have, as a share of the footage's. */
const LONGEST_LOOP = 0.5;
/** The greatest `Mismatch` that a join hides. */
const HIDDEN = 0.075;
/** Speaking gets a loop of its own if the head moves this many times as much in it. */
const LIVELIER = 1.3;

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
  const [speed, talk, flaws] = [speedIn(sightings, rate), talkIn(sightings), flawsIn(sightings)];

  const longest = Math.min(LONGEST_LOOP * sightings.length, 1.5 * RUN_SECONDS.most * rate);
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
    const cost = flaws(run) + atJoins + Math.log((RUN_SECONDS.most * rate) / (run.end - run.start));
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

function findBridges(from: Run[], to: Run[], mismatch: Mismatch, rate: number): Bridge[] {
  const spacing = SECONDS.betweenExits * rate;
  const entries = to.flatMap(({ start, end }) => range(start, end - JOIN));
  return from.flatMap(({ start, end }) => {
    const exits = range(start + JOIN + 1, end).filter((place) => place % STRIDE === 0);
    const bridgesFrom = (exit: number) => entries.map((entry) => ({ exit, entry }));
    const hidden = exits
      .flatMap((exit) => cheapest(bridgesFrom(exit), mismatch) ?? [])
      .filter((bridge) => mismatch(bridge) < HIDDEN);
    const kept: Bridge[] = [];
    for (const bridge of hidden.sort((a, b) => mismatch(a) - mismatch(b))) {
      if (kept.every(({ exit }) => Math.abs(exit - bridge.exit) >= spacing)) kept.push(bridge);
    }
    return kept;
  });
}
