import type { Articulation, Lips } from '../../protocol/film.ts';
import type { Shape } from '../../protocol/shapes.ts';
import { lipsAmong, SOUNDS } from '../drawing/articulation.ts';
import { at, distance, range } from '../drawing/numbers.ts';
import { lipsDistance } from '../drawing/painter.ts';
import { shapesAround } from '../drawing/timing.ts';
import type { FaceModel } from './face-model.ts';
import { CLOSED } from './review.ts';
import { openingOf, type Sighting } from './sightings.ts';
import { cheapest, meanOf, quantile } from './statistics.ts';

/** More would differ in ways that have nothing to do with speech, and flicker. */
const MOUTHS = 32;
const VOWELS = ['aa', 'E', 'I', 'O', 'U'] as const;

/**
 * The places of the sightings whose mouths best cover all that the lips will be asked to do, beginning with
 * the one at rest. `shown` are the sightings that they will be put on.
 */
export function chooseMouths(
  sightings: Sighting[],
  { lips, rest }: FaceModel,
  articulation: Articulation,
  shown: number[],
): number[] {
  const angles = meanOf(shown, (place) => at(sightings, place).angles);
  const sharp = quantile(
    sightings.map(({ sharpness }) => sharpness),
    0.75,
  );
  const opened = sightings.filter((sighting) => openingOf(sighting) > CLOSED);
  const clear = quantile(
    opened.map(({ contrast }) => contrast),
    0.6,
  );
  const shortfall = (value: number, good: number) => Math.max(0, 1 - value / good);
  const colours = at(sightings, rest).colours.flat();
  const wanted = lipsInSyllables(articulation);

  // Serving a wanted mouth with a sighting costs their distance, and more if the sighting is turned, blurred, murky or oddly lit.
  const costs = sightings.map((sighting, place) => {
    const flaws =
      0.08 * distance(sighting.angles, angles) +
      3 * shortfall(sighting.sharpness, sharp) +
      (openingOf(sighting) > CLOSED ? 2.5 * shortfall(sighting.contrast, clear) : 0) +
      (0.04 * distance(sighting.colours.flat(), colours)) / Math.sqrt(colours.length);
    return wanted.map((goal) => lipsDistance(goal, at(lips, place)) + flaws);
  });
  const chosen = [rest];
  let served = at(costs, rest);
  while (chosen.length < MOUTHS) {
    const saving = (place: number) =>
      at(costs, place).reduce((total, cost, goal) => total + Math.max(0, (served[goal] ?? 0) - cost), 0);
    const best = cheapest(range(0, sightings.length), (place) => -saving(place)) ?? rest;
    if (saving(best) === 0 && chosen.length > 1) break;
    chosen.push(best);
    served = served.map((cost, goal) => Math.min(cost, at(at(costs, best), goal)));
  }
  return chosen;
}

/** The lips at several moments of each sound and each vowel, said in turn. */
function lipsInSyllables(articulation: Articulation): Lips[] {
  return SOUNDS.flatMap((sound) =>
    VOWELS.flatMap((vowel) => {
      const shapes = range(-2, 2).flatMap((beat): Shape[] => [
        { viseme: sound, start: 0.22 * beat, end: 0.22 * beat + 0.08, loudness: 0.3 },
        { viseme: vowel, start: 0.22 * beat + 0.08, end: 0.22 * (beat + 1), loudness: 0.8 },
      ]);
      return [0, 0.04, 0.1, 0.15].map((time) =>
        lipsAmong(shapesAround(shapes, time, Infinity), articulation),
      );
    }),
  );
}
