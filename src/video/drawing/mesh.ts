// The lower face is a mesh of rings around the mouth. Each ring starts at the corner on the viewer's
// left and runs clockwise: along the top to the other corner, and back along the bottom.
import type { Head, Lips, Vertex } from '../../protocol/film.ts';
import type { Point } from '../../protocol/landmarks.ts';
import { at, dot, range } from './numbers.ts';
import type { Triangle } from './triangles.ts';

/** A real mouth covers the picture out to `skin` and fades by `rim`. The jaw moves it out to `edge`. */
export const RINGS = { innerLips: 0, outerLips: 1, skin: 2, rim: 3, jaw: 4, edge: 5 };
export const RING_POINTS = 20;
/** Places on a ring. */
export const SIDES = { left: 0, top: 5, right: 10, bottom: 15 };

export const vertexAt = (ring: number, place: number) => ring * RING_POINTS + (place % RING_POINTS);
export const ringOf = (vertex: number) => Math.floor(vertex / RING_POINTS);
export const verticesOf = (ring: number) => range(vertexAt(ring, 0), vertexAt(ring + 1, 0));

/** The place on the lower lip that lies under one on the upper. */
const beneath = (place: number) => (RING_POINTS - place) % RING_POINTS;

export const BETWEEN_LIPS = range(SIDES.left, SIDES.right).flatMap((place): Triangle[] => [
  [place, place + 1, beneath(place + 1)],
  [place, beneath(place + 1), beneath(place)],
]);

/** The triangles from one ring out to another. */
export function band(inner: number, outer: number): Triangle[] {
  return range(inner, outer).flatMap((ring) =>
    range(0, RING_POINTS).flatMap((place): Triangle[] => [
      [vertexAt(ring, place), vertexAt(ring + 1, place), vertexAt(ring + 1, place + 1)],
      [vertexAt(ring, place), vertexAt(ring + 1, place + 1), vertexAt(ring, place + 1)],
    ]),
  );
}

/** The triangles that a real mouth fills. */
export const MOUTH = [...BETWEEN_LIPS, ...band(RINGS.innerLips, RINGS.rim)];

/** Where the mesh lies in a frame. */
export function placeMesh(mesh: Vertex[], lips: Lips, [toX, toY]: Head): Point[] {
  const onFace = mesh.map(({ at: [x = 0, y = 0, z = 0], across, down }) => ({
    x: x + dot(across, lips),
    y: y + dot(down, lips),
    z,
  }));
  // Lips that would pass through each other meet instead.
  for (const place of range(SIDES.left + 1, SIDES.right)) {
    const [upper, lower] = [at(onFace, place), at(onFace, beneath(place))];
    if (upper.y > lower.y) upper.y = lower.y = (upper.y + lower.y) / 2;
  }
  return onFace.map(({ x, y, z }) => [dot(toX, [x, y, z, 1]), dot(toY, [x, y, z, 1])]);
}
