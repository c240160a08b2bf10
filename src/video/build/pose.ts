import type { Head } from '../../protocol/film.ts';
import { at, distance, dot, mean, range, sum, weighted } from '../drawing/numbers.ts';
import { RIGID_POINTS, SPOTS } from './points.ts';
import { byColumn, meanOf } from './statistics.ts';

type Vector = number[];

/** Takes a point on the face, in spans of the eyes, to the picture: turn it, scale it, then move it. */
export interface Pose {
  /** Three rows. */
  turn: Vector[];
  scale: number;
  origin: Vector;
}

const minus = (a: Vector, b: Vector) => weighted([a, b], [1, -1]);
const unit = (vector: Vector) => vector.map((value) => value / Math.hypot(...vector));
const cross = (a: Vector, b: Vector) =>
  range(1, 4).map((i) => at(a, i % 3) * at(b, (i + 1) % 3) - at(a, (i + 1) % 3) * at(b, i % 3));
const rigidPart = (points: Vector[]) => RIGID_POINTS.map((index) => at(points, index));

/** From the picture to the face. */
export function onFace(point: Vector, { turn, scale, origin }: Pose): Vector {
  return weighted(turn, minus(point, origin)).map((value) => value / scale);
}

/** For a picture in which the pose's origin is at `origin`, and which is enlarged by `zoom`. */
export function headOf({ turn, scale }: Pose, origin: Vector, zoom: number): Head {
  const row = (axis: number) => [...at(turn, axis).map((value) => value * scale * zoom), at(origin, axis)];
  return [row(0), row(1)];
}

/** In degrees: how far the face points to the side, and up or down. */
export function anglesOf({ turn }: Pose): [yaw: number, pitch: number] {
  const degrees = (axis: number) => (Math.asin(at(at(turn, axis), 2)) * 180) / Math.PI;
  return [degrees(0), degrees(1)];
}

/** The pose of each face, found by fitting the parts that speech leaves still to their mean. */
export function fitPoses(faces: Vector[][]): Pose[] {
  const upright = faces.map((points) => {
    const pose = roughPose(points);
    return rigidPart(points).map((point) => onFace(point, pose));
  });
  const usual = RIGID_POINTS.map((_, index) => meanOf(upright, (points) => at(points, index)));
  return faces.map((points) => closestPose(usual, rigidPart(points)));
}

function roughPose(points: Vector[]): Pose {
  const [left, right] = [at(points, SPOTS.leftEye), at(points, SPOTS.rightEye)];
  const across = unit(minus(right, left));
  const inwards = unit(cross(across, minus(at(points, SPOTS.underNose), at(points, SPOTS.forehead))));
  const axes = [across, cross(inwards, across), inwards];
  const turn = range(0, 3).map((row) => axes.map((axis) => at(axis, row)));
  return { turn, scale: distance(left, right), origin: byColumn(rigidPart(points), mean) };
}

/** The pose that lays `shape`, whose middle is at zero, closest to `seen`. */
function closestPose(shape: Vector[], seen: Vector[]): Pose {
  const origin = byColumn(seen, mean);
  const centred = seen.map((point) => minus(point, origin));
  const covariance = range(0, 3).map((axis) =>
    weighted(
      shape,
      centred.map((point) => at(point, axis)),
    ),
  );
  // The mean of a matrix and its inverse transposed, taken again and again, is the rotation nearest to it.
  let turn = covariance;
  for (let round = 0; round < 20; round++) {
    const rows = turn;
    const cofactors = range(1, 4).map((i) => cross(at(rows, i % 3), at(rows, (i + 1) % 3)));
    const determinant = dot(at(rows, 0), at(cofactors, 0));
    turn = rows.map((row, i) => weighted([row, at(cofactors, i)], [0.5, 0.5 / determinant]));
  }
  const scale = dot(turn.flat(), covariance.flat()) / sum(shape.map((point) => dot(point, point)));
  return { turn, scale, origin };
}
