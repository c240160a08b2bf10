// Learns how one person's lower face moves with their lips.
import { type Head, JAW, type Lips, OPEN, POUT, TEETH, type Vertex, WIDE } from '../../protocol/film.ts';
import { placeMesh, RING_POINTS, RINGS, SIDES, vertexAt, verticesOf } from '../drawing/mesh.ts';
import { at, distance, dot, mean, mix, range, smooth, weighted } from '../drawing/numbers.ts';
import { MOUTH_POINTS } from './points.ts';
import { headOf } from './pose.ts';
import { CLOSED, SPEAKING } from './review.ts';
import { lipActivity, openingOf, type Sighting, smoothedInShots } from './sightings.ts';
import {
  byColumn,
  cheapest,
  column,
  deviation,
  meanOf,
  median,
  medianOf,
  quantile,
  regress,
} from './statistics.ts';
import { inView, type View } from './view.ts';

/** What changes over more frames than this is the pose, or the mesh's error, and not speech. */
const SLOW = 12;
/** The sizes of the outer rings, against the rim's. */
const OUTER_RINGS = { jaw: 1.2, edge: 1.65 };

export interface FaceModel {
  mesh: Vertex[];
  /** The place of the sighting whose mouth is the one at rest. */
  rest: number;
  /** For each sighting. */
  lips: Lips[];
}

/** `listening` has the places of the sightings that the presenter listens on. */
export function modelFace(sightings: Sighting[], listening: number[]): FaceModel {
  const measures = withSteadyJaw(sightings);
  const activity = lipActivity(sightings);
  const rest = restingSighting(sightings, listening, activity);
  const spread = byColumn(
    measures.filter((_, place) => at(activity, place) > SPEAKING),
    (values) => deviation(values) + 0.002,
  );
  const lips = measures.map((own) =>
    own.map((value, index) => (value - at(at(measures, rest), index)) / at(spread, index)),
  );
  const inner = fitVertices(sightings, lips);
  return { mesh: [...inner, ...outerRings(inner)], rest, lips };
}

/** A nod looks much like a dropped jaw, so the jaw keeps only those slow changes that the lips explain. */
function withSteadyJaw(sightings: Sighting[]): number[][] {
  const pairs = sightings.map(({ measures }) => [at(measures, OPEN), at(measures, JAW)]);
  const quick = quickPart(sightings, pairs);
  const slope = dot(column(quick, 0), column(quick, 1)) / dot(column(quick, 0), column(quick, 0));
  return sightings.map((sighting, place) => {
    const [open = 0, jaw = 0] = at(quick, place);
    return sighting.measures.with(JAW, jaw + slope * (openingOf(sighting) - open));
  });
}

function quickPart(sightings: Sighting[], rows: number[][]): number[][] {
  return smoothedInShots(sightings, rows, SLOW).map((slow, place) =>
    weighted([at(rows, place), slow], [1, -1]),
  );
}

/** A sharp sighting with closed, relaxed lips, as like the listening ones as there is. */
function restingSighting(sightings: Sighting[], listening: number[], activity: number[]): number {
  const limit = Math.min(CLOSED, quantile(sightings.map(openingOf), 0.02) + 0.012);
  const closed = range(0, sightings.length).filter((place) => openingOf(at(sightings, place)) < limit);
  const usual = medianOf(listening, (place) => at(sightings, place).measures);
  const angles = meanOf(listening, (place) => at(sightings, place).angles);
  const sharpness = median(sightings.map((sighting) => sighting.sharpness));
  const cost = (place: number) => {
    const sighting = at(sightings, place);
    return (
      30 * Math.hypot(...[WIDE, POUT].map((measure) => at(sighting.measures, measure) - at(usual, measure))) +
      0.04 * distance(sighting.angles, angles) +
      20 * at(activity, place) +
      2 * Math.max(0, 1 - sighting.sharpness / sharpness)
    );
  };
  return cheapest(closed, cost) ?? 0;
}

function fitVertices(sightings: Sighting[], lips: Lips[]): Vertex[] {
  const shapes = sightings.map(({ shape }) => MOUTH_POINTS.flatMap((point) => at(shape, point)));
  // The teeth choose among pictures, and move nothing.
  const restraint = (measure: number) => sightings.length * (measure === TEETH ? 1e6 : 0.002);
  const moves = regress(quickPart(sightings, lips), quickPart(sightings, shapes), restraint);
  const atRest = weighted([byColumn(shapes, mean), weighted(moves, byColumn(lips, mean))], [1, -1]);
  return MOUTH_POINTS.map((point) => ({
    at: atRest.slice(3 * point, 3 * point + 3),
    across: column(moves, 3 * point),
    down: column(moves, 3 * point + 1),
  }));
}

/** The outline of the jaw moves with the chin, and beyond it the picture stays still. */
function outerRings(inner: Vertex[]): Vertex[] {
  const [x = 0, y = 0] = at(inner, vertexAt(RINGS.innerLips, SIDES.top)).at;
  const ring = (size: number, share: (lowness: number) => number) =>
    verticesOf(RINGS.rim).map((vertex, place) => {
      const {
        at: [ownX = 0, ownY = 0, z = 0],
        across,
        down,
      } = at(inner, vertex);
      const moved = share(smooth(0.5 - Math.sin((2 * Math.PI * place) / RING_POINTS)));
      return {
        at: [mix(x, ownX, size), mix(y, ownY, size), z],
        across: weighted([across], [moved]),
        down: weighted([down], [moved]),
      };
    });
  return [...ring(OUTER_RINGS.jaw, (lowness) => mix(0.4, 1, lowness)), ...ring(OUTER_RINGS.edge, () => 0)];
}

/** How many frames the correction of a head is smoothed over, so that none of the filmed speech gets into it. */
const CORRECTION_SPREAD = 4;

/**
 * The head in each sighting. The pose comes from the upper face and errs a little by the chin, so it is
 * stretched to fit the skin around the mouth.
 */
export function headsOf(sightings: Sighting[], { mesh, lips }: FaceModel, view: View): Head[] {
  const skin = range(vertexAt(RINGS.skin, 0), vertexAt(RINGS.jaw, 0));
  const onFace = skin.map((vertex) => [...at(mesh, vertex).at.slice(0, 2), 1]);
  const heads = sightings.map(({ pose }) => headOf(pose, inView(pose.origin, view), view.zoom));
  const corrections = sightings.map(({ points }, place) => {
    const placed = placeMesh(mesh, at(lips, place), at(heads, place));
    const misses = skin.map((vertex) =>
      weighted([inView(at(points, vertex), view), at(placed, vertex)], [1, -1]),
    );
    const byInput = regress(onFace, misses, () => 1e-6);
    return range(0, 2).flatMap((axis) => column(byInput, axis).toSpliced(2, 0, 0));
  });
  return smoothedInShots(sightings, corrections, CORRECTION_SPREAD).map((correction, place) => {
    const row = (axis: 0 | 1) => weighted([at(heads, place)[axis], correction.slice(4 * axis)], [1, 1]);
    return [row(0), row(1)];
  });
}
