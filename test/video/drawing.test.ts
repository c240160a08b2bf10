import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Articulation, OPEN } from '../../src/protocol/film.ts';
import type { Shape } from '../../src/protocol/shapes.ts';
import { shapesOf } from '../../src/speech/estimated-cues.ts';
import { planClips, sourcesOf } from '../../src/video/build/clips.ts';
import { morph } from '../../src/video/build/morph.ts';
import { JOIN } from '../../src/video/build/runs.ts';
import { LipMover, SOUNDS, speechInputs } from '../../src/video/drawing/articulation.ts';
import { blankBitmap } from '../../src/video/drawing/bitmap.ts';
import { range } from '../../src/video/drawing/numbers.ts';
import { AT_REST } from '../../src/video/drawing/painter.ts';
import { shapesAround } from '../../src/video/drawing/timing.ts';
import { eachRow } from '../../src/video/drawing/triangles.ts';
import { SCRIPT } from '../../web/console/presenters/script.ts';
import { Quality } from '../../web/face/quality.ts';

const FRAME = 1 / 25;
/** Someone who opens wide for every sound. */
const GAPING: Articulation = {
  weights: speechInputs([]).map((_, input) => AT_REST.with(OPEN, input < SOUNDS.length ? 4 : 0)),
  pressed: AT_REST,
};
const shape = (viseme: Shape['viseme'], start: number, end: number) => ({
  viseme,
  start,
  end,
  loudness: 0.5,
});

it('closes the lips for a brief p, wherever it falls between two frames', () => {
  for (const start of range(0, 8).map((step) => 0.5 + (step * FRAME) / 8)) {
    const shapes = [shape('aa', 0, start), shape('PP', start, start + 0.03), shape('aa', start + 0.03, 1)];
    const mover = new LipMover(GAPING);
    const openings = range(0, 20).map(
      (frame) => mover.advance(FRAME, shapesAround(shapes, frame * FRAME, 0.25)).lips[OPEN]!,
    );
    expect(Math.min(...openings.slice(8))).toBeLessThan(0.2);
  }
});

it('closes the mouth within two frames of an interruption, and then stops painting', () => {
  const mover = new LipMover(GAPING);
  expect(mover.advance(1, [shape('aa', -1, 1)]).lips[OPEN]).toBe(4);
  const after = range(0, 12).map(() => mover.advance(FRAME, []));
  expect(after[1]).toEqual({ lips: AT_REST, opacity: 1 });
  expect(after.at(-1)!.opacity).toBe(0);
});

it('fills each pixel of two triangles that share an edge exactly once', () => {
  const inside = fc.double({ min: 0, max: 7, noNaN: true });
  fc.assert(
    fc.property(inside, inside, (x, y) => {
      const points: any = [
        [0, 0],
        [8, 0],
        [8, 8],
        [0, 8],
        [x + 0.5, y + 0.5],
      ];
      const visits = Array(64).fill(0);
      for (const side of range(0, 4)) {
        eachRow([side, (side + 1) % 4, 4], points, blankBitmap(8, 8), (row, start, end) =>
          range(start, end).map((column) => visits[8 * row + column]++),
        );
      }
      expect(visits).toEqual(Array(64).fill(1));
    }),
    { seed: 1 },
  );
});

it('moves a thing halfway in a join, where a fade would show it twice', () => {
  const spotAt = (middle: number) => {
    const picture = blankBitmap(120, 120);
    const level = (pixel: number) =>
      255 * Math.exp(-(((pixel % 120) - middle) ** 2 + (Math.floor(pixel / 120) - 60) ** 2) / 100);
    return { ...picture, data: picture.data.map((_, byte) => level(byte >> 2)) };
  };
  // A fade would give 178.
  expect(morph(spotAt(54), spotAt(66), 0.5).data[4 * (60 * 120 + 60)]).toBeGreaterThan(245);
});

it('links the clips so that each goes on from where the last left off, and either loop can be reached', () => {
  const listening = { runs: [{ start: 0, end: 60 }], bridges: [{ exit: 30, entry: 120 }], slowed: [20, 21] };
  const speaking = {
    runs: [
      { start: 100, end: 160 },
      { start: 240 - JOIN, end: 300 - JOIN },
    ],
    bridges: [{ exit: 250, entry: 10 }],
    slowed: [],
  };
  const clips = planClips([listening, speaking], 200);
  const first = (clip: number) => sourcesOf(clips[clip]!.frames[0]!)[0]!;
  for (const { frames, next } of clips) {
    for (const other of Object.values(next))
      expect(Math.abs(first(other) - sourcesOf(frames.at(-1)!).at(-1)!)).toBeLessThanOrEqual(1);
  }
  const settled = (clip: number, mood: 'listening' | 'speaking') =>
    range(0, 20).reduce((now) => clips[now]!.next[mood], clip);
  const talking = settled(0, 'speaking');
  expect(first(talking)).toBeGreaterThanOrEqual(100);
  expect(first(settled(talking, 'listening'))).toBeLessThan(100);
});

it("has every shape of the mouth at least five times in the recorder's script", () => {
  const said = SCRIPT.flatMap((line) => line.match(/\w+/g)!).flatMap(shapesOf);
  expect(SOUNDS.filter((sound) => said.filter((other) => other === sound).length < 5)).toEqual([]);
});

it('takes its quality back after a busy spell, but ever more slowly', () => {
  const quality = new Quality(['best', 'middle', 'worst']);
  for (const rate of [10, 10, 10, 10]) quality.judge(rate);
  expect(quality.level).toBe('worst');
  expect(range(1, 20).filter(() => quality.recover(60))).toEqual([4, 12]);
  expect(quality.level).toBe('best');
});
