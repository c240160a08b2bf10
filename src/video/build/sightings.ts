import { OPEN } from '../../protocol/film.ts';
import type { Point } from '../../protocol/landmarks.ts';
import { RINGS, SIDES, vertexAt } from '../drawing/mesh.ts';
import { at, distance, mean, range, weighted } from '../drawing/numbers.ts';
import type { Plane } from './plane.ts';
import { LID_POINTS, SKIN_POINTS } from './points.ts';
import { anglesOf, fitPoses, onFace, type Pose } from './pose.ts';
import { runsOf, smoothed } from './statistics.ts';
import type { Tracing, WatchedFrame } from './watch.ts';

/** How many frames each kind of wobble is smoothed over. Lips move too quickly for much. */
const SMOOTHING = { lips: 0.4, outline: 1.2, depth: 1.5, drift: 8 };

/** One frame of the face, measured. */
export interface Sighting extends Pick<Tracing, 'points' | 'colours' | 'sharpness' | 'contrast'> {
  /** Its frame's place in the footage. */
  index: number;
  /** Sightings of one shot follow each other with no cut and no gap. */
  shot: number;
  thumbnail: Plane;
  pose: Pose;
  angles: Point;
  /** The points again, on the upright face. */
  shape: number[][];
  /** Each of `LIP_MEASURES`, in spans of the eyes. */
  measures: number[];
  eyesOpen: number;
}

/** A sighting for each frame that shows a face. */
export function measureSightings(frames: WatchedFrame[], cuts: number[]): Sighting[] {
  const runs = runsOf(
    frames.length,
    (index) => at(frames, index).tracing !== undefined,
    (index) => cuts.includes(index),
  );
  const seen = runs.flatMap(({ start, end }, shot) => {
    const tracings = frames.slice(start, end).flatMap(({ tracing }) => tracing ?? []);
    return steadied(tracings).map((points, offset) => ({
      ...at(tracings, offset),
      points,
      shot,
      index: start + offset,
    }));
  });
  if (seen.length === 0) return [];

  const poses = fitPoses(seen.map(({ points }) => points));
  return seen.map(({ index, shot, points, colours, sharpness, contrast, teeth }, place) => {
    const pose = at(poses, place);
    const shape = points.map((point) => onFace(point, pose));
    const [leftUpper = [], leftLower = [], rightUpper = [], rightLower = []] = LID_POINTS.map((lid) =>
      at(shape, lid),
    );
    return {
      ...{ index, shot, points, colours, sharpness, contrast, pose, shape },
      thumbnail: at(frames, index).thumbnail,
      angles: anglesOf(pose),
      measures: [...measureLips(shape), teeth],
      eyesOpen: mean([distance(leftUpper, leftLower), distance(rightUpper, rightLower)]),
    };
  });
}

/**
 * The face mesh wobbles from frame to frame but never drifts, and following the skin is smooth but drifts.
 * So each point takes its quick movements from the skin and its slow ones from the mesh.
 */
function steadied(tracings: Tracing[]): number[][][] {
  const tracks = at(tracings, 0).points.map((_, point) => {
    const traced = tracings.map(({ points }) => at(points, point));
    const depths = smoothed(traced, SMOOTHING.depth);
    const isLips = point < vertexAt(RINGS.skin, 0);
    const places = SKIN_POINTS.includes(point)
      ? onSkin(
          traced,
          tracings.map(({ slips }) => at(slips, point)),
        )
      : smoothed(traced, isLips ? SMOOTHING.lips : SMOOTHING.outline);
    return places.map((place, frame) => place.with(2, at(at(depths, frame), 2)));
  });
  return tracings.map((_, frame) => tracks.map((track) => at(track, frame)));
}

function onSkin(traced: number[][], slips: Point[]): number[][] {
  let total = [0, 0];
  const slipped = slips.map((slip, frame) => (total = frame === 0 ? total : weighted([total, slip], [1, 1])));
  const drift = smoothed(slipped, SMOOTHING.drift);
  return traced.map((point, frame) => weighted([point, at(slipped, frame), at(drift, frame)], [1, 1, -1]));
}

/** All of `LIP_MEASURES` but the teeth. */
function measureLips(shape: number[][]): number[] {
  const level = (ring: number, side: number) =>
    mean(range(-1, 2).map((offset) => at(at(shape, vertexAt(ring, side + offset)), 1)));
  const height = (ring: number) => level(ring, SIDES.bottom) - level(ring, SIDES.top);
  const corner = (side: number) => at(at(shape, vertexAt(RINGS.outerLips, side)), 0);
  const open = height(RINGS.innerLips);
  return [
    open,
    corner(SIDES.right) - corner(SIDES.left),
    level(RINGS.rim, SIDES.bottom),
    height(RINGS.outerLips) - open,
  ];
}

/** A row for each sighting, smoothed over `spread` frames but never from one shot into another. */
export function smoothedInShots(sightings: Sighting[], rows: number[][], spread: number): number[][] {
  const isNewShot = (place: number) => at(sightings, place).shot !== at(sightings, place - 1).shot;
  return runsOf(sightings.length, () => true, isNewShot).flatMap(({ start, end }) =>
    smoothed(rows.slice(start, end), spread),
  );
}

export const openingOf = ({ measures }: Sighting) => at(measures, OPEN);

/** For each sighting, how quickly the lips are opening and closing around then, in spans of the eyes a frame. */
export function lipActivity(sightings: Sighting[]): number[] {
  const steps = sightings.map((sighting, place) => [
    Math.abs(openingOf(sighting) - openingOf(sightings[place - 1] ?? sighting)),
  ]);
  return smoothedInShots(sightings, steps, 5).flat();
}
