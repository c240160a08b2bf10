// Learns how a person's lips follow speech: from their own where it was heard, and from a usual mouth elsewhere.
import { type Articulation, type Lips, OPEN, POUT, WIDE } from '../../protocol/film.ts';
import type { Shape } from '../../protocol/shapes.ts';
import { MOMENTS, SHAPES_NEEDED, SOUNDS, speechInputs } from '../drawing/articulation.ts';
import { at, clamp, dot, mean, range, sum, weighted } from '../drawing/numbers.ts';
import { AT_REST, lipsDistance } from '../drawing/painter.ts';
import { shapesAround } from '../drawing/timing.ts';
import { SPEAKING } from './review.ts';
import { lipActivity, type Sighting } from './sightings.ts';
import { byColumn, cheapest, column, correlation, median, quantile, regress } from './statistics.ts';

/** The opening, as a share of the person's widest. The rest is in deviations from their usual mouth at that opening. */
// biome-ignore format: a table reads better
const USUAL: Record<(typeof SOUNDS)[number], [open: number, wide: number, pout: number, teeth: number]> = {
  PP: [0,    -0.2, -0.8,  0],
  FF: [0.12,  0,   -1,    0.4],
  TH: [0.4,   0,    0,    0],
  DD: [0.4,   0.2,  0,    0.3],
  kk: [0.52,  0.1,  0,    0],
  CH: [0.4,  -0.7,  1,    0.5],
  SS: [0.28,  0.4,  0,    0.5],
  nn: [0.42,  0.1,  0,    0],
  RR: [0.32, -0.8,  0.6, -0.2],
  aa: [1,     0,   -0.2, -0.3],
  E:  [0.7,   0.4, -0.2,  0.1],
  I:  [0.52,  0.7, -0.2,  0.4],
  O:  [0.62, -1.3,  0.7, -0.8],
  U:  [0.26, -1.7,  1,   -0.6],
};
/** How much each of `MOMENTS` counts in a usual mouth: for its opening, and for all else, which begins sooner. */
const USUAL_SHARES = { open: [0.5, 0.32, 0.18], other: [0.38, 0.38, 0.24] };
/** How much wider the loudest speech opens the mouth than the softest. */
const LOUD = 0.25;
/** How many frames of evidence the usual mouth is worth. The one that best predicts unseen speech is taken. */
const RESTRAINTS = [1, 3, 10, 30, 100, 1e6];
const FOLDS = 4;
/** A prediction is a mean, which moves less than real lips. It is enlarged again, by no more than this. */
const MOST_EMPHASIS = 1.25;

/** `lips` are those of the sightings, and `speech` is timed from the footage's first frame. */
export function learnArticulation(
  sightings: Sighting[],
  lips: Lips[],
  speech: Shape[],
  rate: number,
): Articulation {
  const activity = lipActivity(sightings);
  const speaking = lips.filter((_, place) => at(activity, place) > SPEAKING);
  const usual = usualWeights(speaking);
  const pressed = pressedLips(speaking);

  const examplesAt = (delay: number) =>
    sightings
      .map(({ index }, place) => ({
        inputs: speechInputs(shapesAround(speech, index / rate + delay, SHAPES_NEEDED)),
        lips: at(lips, place),
      }))
      .filter(({ inputs }) => inputs.some((input) => input !== 0));
  if (examplesAt(0).length < rate) return { weights: usual, pressed };

  const examples = examplesAt(soundDelay(examplesAt, usual));
  const restraint = cheapest(RESTRAINTS, (tried) => unseenError(examples, usual, tried)) ?? 0;
  return { weights: emphasised(fitWeights(examples, usual, restraint), examples), pressed };
}

interface Example {
  inputs: number[];
  lips: Lips;
}

function usualWeights(speaking: Lips[]): Lips[] {
  const widest = quantile(column(speaking, OPEN), 0.94);
  const [intercept = [], trend = []] = regress(
    speaking.map(([open = 0]) => [1, open]),
    speaking,
    () => 1e-6,
  );
  // Laughter makes it seem that an open mouth is a wide one, which in speech it is not.
  const [base, slope] = [intercept.with(WIDE, median(column(speaking, WIDE))), trend.with(WIDE, 0)];
  const lipsOf = ([open, wide, pout, teeth]: (typeof USUAL)['aa']) =>
    weighted([base, slope, [0, wide, 0, pout, teeth]], [1, open * widest, 1]);
  const rows = MOMENTS.flatMap((_, moment) => {
    const share = (measure: number) =>
      at(measure === WIDE || measure === POUT ? USUAL_SHARES.other : USUAL_SHARES.open, moment);
    const loudness = weighted([slope], [LOUD * widest]);
    return [...SOUNDS.map((sound) => lipsOf(USUAL[sound])), loudness].map((row) =>
      row.map((value, measure) => value * share(measure)),
    );
  });
  return speechInputs([]).map((_, input) => rows[input] ?? AT_REST);
}

/** The mean of the most tightly closed lips in the speech. */
function pressedLips(speaking: Lips[]): Lips {
  const tightest = quantile(column(speaking, OPEN), 0.03);
  const usual = byColumn(
    speaking.filter(([open = 0]) => open <= tightest),
    mean,
  );
  return usual.with(OPEN, Math.min(0, at(usual, OPEN)));
}

/** Lips lead or trail their sound by up to this many seconds. Any more is the camera's doing. */
const NATURAL_DELAY = 0.04;

/** How many seconds the recording's sound lags behind its picture. */
function soundDelay(examplesAt: (delay: number) => Example[], usual: Lips[]): number {
  const opening = column(usual, OPEN);
  const delays = range(-5, 6).map((step) => step * NATURAL_DELAY);
  const best =
    cheapest(delays, (delay) => {
      const examples = examplesAt(delay);
      return -correlation(
        examples.map(({ inputs }) => dot(inputs, opening)),
        examples.map(({ lips }) => at(lips, OPEN)),
      );
    }) ?? 0;
  return best - clamp(best, -NATURAL_DELAY, NATURAL_DELAY);
}

function fitWeights(examples: Example[], usual: Lips[], restraint: number): Lips[] {
  const misses = examples.map(({ inputs, lips }) => weighted([lips, weighted(usual, inputs)], [1, -1]));
  const changes = regress(
    examples.map(({ inputs }) => inputs),
    misses,
    () => restraint,
  );
  return usual.map((row, input) => weighted([row, at(changes, input)], [1, 1]));
}

/** The error on each part of the speech, when only the other parts are learnt from. */
function unseenError(examples: Example[], usual: Lips[], restraint: number): number {
  const foldOf = (place: number) => Math.floor((FOLDS * place) / examples.length);
  return sum(
    range(0, FOLDS).flatMap((fold) => {
      const weights = fitWeights(
        examples.filter((_, place) => foldOf(place) !== fold),
        usual,
        restraint,
      );
      return examples
        .filter((_, place) => foldOf(place) === fold)
        .map(({ inputs, lips }) => lipsDistance(weighted(weights, inputs), lips) ** 2);
    }),
  );
}

function emphasised(weights: Lips[], examples: Example[]): Lips[] {
  const widest = (all: Lips[]) => quantile(column(all, OPEN), 0.95);
  const shortfall =
    widest(examples.map(({ lips }) => lips)) /
    widest(examples.map(({ inputs }) => weighted(weights, inputs)));
  return weights.map((row) => weighted([row], [clamp(shortfall, 1, MOST_EMPHASIS)]));
}
