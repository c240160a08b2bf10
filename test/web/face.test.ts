import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { VISEMES, type Viseme } from '../../src/protocol/audio.ts';
import type { Shape } from '../../web/audio/shapes.ts';
import { Driver, type Moment } from '../../web/face/driver.ts';
import { articulate } from '../../web/face/lips.ts';

/** The mouth `now` seconds into these visemes, each held for its seconds. */
function mouthAt(now: number, held: [Viseme, number][], loudness = 1) {
  let time = -now;
  return articulate(
    held.map(([viseme, seconds]): Shape => ({ viseme, start: time, end: (time += seconds), loudness })),
  );
}

function run(driver: Driver, seconds: number, moment: Partial<Moment> = {}) {
  return Array.from({ length: seconds * 30 }, () =>
    driver.advance(1 / 30, { phase: 'idle', shapes: [], calm: false, ...moment }),
  );
}

describe('the lips', () => {
  it('close fully on a brief p between open vowels, wherever the frames fall', () => {
    for (let offset = 0; offset < 1 / 30; offset += 0.004) {
      const frames = Array.from({ length: 12 }, (_, i) =>
        mouthAt(offset + i / 30, [
          ['aa', 0.2],
          ['PP', 0.02],
          ['aa', 0.2],
        ]),
      );
      expect(frames.some(({ press, open }) => press === 1 && open === 0)).toBe(true);
    }
  });

  it('round for a vowel during the consonant before it', () => {
    expect(
      mouthAt(0.05, [
        ['DD', 0.08],
        ['U', 0.2],
      ]).round,
    ).toBeGreaterThan(0.25);
    expect(
      mouthAt(0.05, [
        ['DD', 0.08],
        ['I', 0.2],
      ]).round,
    ).toBe(0);
  });

  it('open wider for a louder vowel', () => {
    expect(mouthAt(0.2, [['aa', 0.4]], 0).open).toBeCloseTo(0.6);
    expect(mouthAt(0.2, [['aa', 0.4]], 1).open).toBeCloseTo(0.85);
  });

  it('stay in range and never jump, whatever is said', () => {
    const speech = fc.array(
      fc.tuple(fc.constantFrom(...VISEMES), fc.double({ min: 0.005, max: 0.2, noNaN: true })),
    );
    const property = fc.property(speech, fc.double({ min: 0, max: 1, noNaN: true }), (held, now) => {
      const next = mouthAt(now + 0.001, held);
      for (const [feature, value] of Object.entries(mouthAt(now, held))) {
        expect(Math.abs(value - 0.5)).toBeLessThan(0.5001);
        expect(Math.abs(value - next[feature])).toBeLessThan(0.1);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('the driver', () => {
  it('blinks every few seconds, and rests in between', () => {
    const driver = new Driver(() => 0.5);
    const frames = Array.from({ length: 600 }, () => ({ ...run(driver, 1 / 30)[0]!, lively: driver.lively }));
    expect(frames.filter(({ blink }, i) => blink > 0.8 && frames[i - 1]!.blink <= 0.8)).toHaveLength(5);
    expect(frames.filter(({ lively }) => lively).length).toBeLessThan(100);
  });

  it('looks away to think, and comes back from a glance', () => {
    const driver = new Driver(() => 0.5);
    expect(run(driver, 2, { phase: 'thinking' }).at(-1)!.gazeY).toBeLessThan(-0.5);
    driver.glance(-1, 0);
    expect(run(driver, 1).at(-1)!.gazeX).toBeCloseTo(-1);
    expect(run(driver, 1).at(-1)!.gazeX).toBeCloseTo(0);
  });

  it('closes the mouth when the sound is dropped', () => {
    const driver = new Driver();
    const shapes: Shape[] = [{ viseme: 'aa', start: -1, end: 1, loudness: 1 }];
    expect(run(driver, 1, { shapes }).at(-1)!.mouth.open).toBeGreaterThan(0.8);
    expect(run(driver, 0.2, { phase: 'speaking' }).at(-1)!.mouth.open).toBeLessThan(0.02);
  });

  it('keeps the head still under reduced motion, while the lips go on', () => {
    const driver = new Driver();
    driver.glance(1, 1);
    const poses = run(driver, 3, { calm: true, shapes: [{ viseme: 'O', start: -1, end: 1, loudness: 1 }] });
    expect(
      new Set(poses.map(({ yaw, pitch, roll, breath }) => `${yaw} ${pitch} ${roll} ${breath}`)).size,
    ).toBe(1);
    expect(poses.at(-1)!.mouth.round).toBeCloseTo(0.75);
  });
});
