import { type Point, spot } from '../../protocol/landmarks.ts';
import type { Network, Networks } from './networks.ts';
import type { Picture } from './picture.ts';

/** A square of a picture, by its middle, turned clockwise by `angle` radians. */
interface Region {
  x: number;
  y: number;
  size: number;
  angle: number;
}

/** The detector's guesses are offsets from the cells of two grids: cells a side, and guesses a cell. */
const ANCHORS = [
  [16, 2],
  [8, 6],
].flatMap(([cells = 0, each = 0]) =>
  Array.from({ length: cells * cells * each }, (_, index): Point => {
    const cell = Math.floor(index / each);
    return [((cell % cells) + 0.5) / cells, (Math.floor(cell / cells) + 0.5) / cells];
  }),
);
const VALUES_PER_GUESS = 16;
/** The mesh was trained on squares this many times the size of the face. */
const MARGIN = 1.5;
/** The detector sees only large faces, so it is also shown parts of the picture, of these sizes. */
const ZOOMS = [1, 1 / 2, 1 / 3];
const MAX_CANDIDATES = 24;
/** The logits above which each network is believed. */
const SURE = { detector: 0.4, mesh: 3 };

/** The landmarks of each face in the picture. */
export async function findFaces(picture: Picture, { detector, mesh }: Networks): Promise<Point[][]> {
  const guesses = [];
  for (const tile of tiles(picture)) guesses.push(...(await detect(picture, tile, detector)));
  const candidates = distinct(guesses.sort((a, b) => b.score - a.score)).slice(0, MAX_CANDIDATES);

  const faces = [];
  for (const candidate of candidates) {
    const rough = await trace(picture, candidate, mesh);
    const { landmarks, score } = await trace(picture, regionOf(rough.landmarks), mesh);
    if (score > SURE.mesh) faces.push({ ...regionOf(landmarks), landmarks });
  }
  return distinct(faces).map(({ landmarks }) => landmarks);
}

/** Each tracing is a few pixels out, and the mean of several from shifted squares is closer. */
export async function refine(picture: Picture, landmarks: Point[], mesh: Network): Promise<Point[]> {
  const { x, y, size, angle } = regionOf(landmarks);
  const tries = 8;
  const mean = landmarks.map((): Point => [0, 0]);
  for (let index = 0; index < tries; index++) {
    const [across, down] = turned([0.015 * size, 0], (2 * Math.PI * index) / tries);
    const traced = await trace(picture, { x: x + across, y: y + down, size, angle }, mesh);
    for (const [at, point] of mean.entries()) {
      point[0] += (traced.landmarks[at]?.[0] ?? 0) / tries;
      point[1] += (traced.landmarks[at]?.[1] ?? 0) / tries;
    }
  }
  return mean;
}

/** The face that lay at `before` in the last frame of a video, with each landmark's depth. Undefined if it is gone. */
export async function follow(picture: Picture, before: Point[], mesh: Network) {
  const traced = await trace(picture, regionOf(before), mesh);
  return traced.score > SURE.mesh ? traced : undefined;
}

export function tiltOf(landmarks: Point[]): number {
  return angleOf(spot(landmarks, 'leftEyeCorner'), spot(landmarks, 'rightEyeCorner'));
}

function tiles({ width, height }: Picture): Region[] {
  return ZOOMS.flatMap((zoom) => {
    const size = zoom * Math.max(width, height);
    const middles = (length: number) => {
      const steps = Math.max(0, Math.ceil((length - size) / (size / 2) - 0.01));
      const middle = (step: number) => (steps ? size / 2 + (step * (length - size)) / steps : length / 2);
      return Array.from({ length: steps + 1 }, (_, step) => middle(step));
    };
    return middles(height).flatMap((y) => middles(width).map((x) => ({ x, y, size, angle: 0 })));
  });
}

async function detect(picture: Picture, tile: Region, { size, run }: Network) {
  const [boxes = [], scores = []] = await run(sample(picture, tile, size).map((value) => 2 * value - 1));
  return ANCHORS.flatMap(([across, down], index) => {
    const score = scores[index] ?? -Infinity;
    if (score < SURE.detector) return [];
    const value = (offset: number) => (boxes[index * VALUES_PER_GUESS + offset] ?? 0) / size;
    const [x, y] = placed([across + value(0), down + value(1)], tile);
    const angle = angleOf([value(4), value(5)], [value(6), value(7)]);
    return { x, y, size: MARGIN * value(2) * tile.size, angle, score };
  });
}

async function trace(picture: Picture, region: Region, { size, run }: Network) {
  const [values = [], [score = -Infinity] = []] = await run(sample(picture, region, size));
  const landmarks = Array.from({ length: values.length / 3 }, (_, index) =>
    placed([(values[3 * index] ?? 0) / size, (values[3 * index + 1] ?? 0) / size], region),
  );
  const depths = landmarks.map((_, index) => ((values[3 * index + 2] ?? 0) * region.size) / size);
  return { landmarks, depths, score };
}

function regionOf(landmarks: Point[]): Region {
  const angle = tiltOf(landmarks);
  const upright = landmarks.map((point) => turned(point, -angle));
  const [xs, ys] = [upright.map(([x]) => x), upright.map(([, y]) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const [x, y] = turned([(left + right) / 2, (top + bottom) / 2], angle);
  return { x, y, size: MARGIN * Math.max(right - left, bottom - top), angle };
}

/** Of regions on the same face, the first. */
function distinct<T extends Region>(regions: T[]): T[] {
  const kept: T[] = [];
  for (const region of regions) {
    const isSame = ({ x, y, size }: Region) =>
      Math.hypot(x - region.x, y - region.y) < (0.45 * Math.max(size, region.size)) / MARGIN;
    if (!kept.some(isSame)) kept.push(region);
  }
  return kept;
}

/** The region as `size` by `size` colours from 0 to 1, each the mean of its area. Beyond the picture is black. */
function sample({ data, width, height }: Picture, region: Region, size: number): Float32Array {
  const colours = new Float32Array(size * size * 3);
  const channels = Math.round(data.length / (width * height));
  const taps = region.size > 2 * size ? 3 : 2;
  const fine = size * taps;
  const [left, top] = placed([0.5 / fine, 0.5 / fine], region);
  const [cos, sin] = turned([region.size / fine, 0], region.angle);
  const weight = 1 / (255 * taps * taps);
  for (let row = 0; row < fine; row++) {
    const first = size * ((row / taps) | 0);
    for (let column = 0; column < fine; column++) {
      const x = left + column * cos - row * sin;
      const y = top + column * sin + row * cos;
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      const from = channels * ((y | 0) * width + (x | 0));
      const to = 3 * (first + ((column / taps) | 0));
      colours[to] = (colours[to] ?? 0) + weight * (data[from] ?? 0);
      colours[to + 1] = (colours[to + 1] ?? 0) + weight * (data[from + 1] ?? 0);
      colours[to + 2] = (colours[to + 2] ?? 0) + weight * (data[from + 2] ?? 0);
    }
  }
  return colours;
}

/** From shares of the region's sides to the picture's pixels. */
function placed([across, down]: Point, { x, y, size, angle }: Region): Point {
  const offset = turned([(across - 0.5) * size, (down - 0.5) * size], angle);
  return [x + offset[0], y + offset[1]];
}

function turned([x, y]: Point, angle: number): Point {
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

const angleOf = (from: Point, to: Point) => Math.atan2(to[1] - from[1], to[0] - from[0]);
