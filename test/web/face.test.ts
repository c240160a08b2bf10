import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { VISEMES, type Viseme } from '../../src/protocol/audio.ts';
import type { Shape } from '../../src/protocol/shapes.ts';
import { animate } from '../../web/face/animate.ts';
import { Driver, type Moment } from '../../web/face/driver.ts';
import { articulate, blendVisemes } from '../../web/face/lips.ts';
import { modelQuality } from '../../web/face/model/quality.ts';
import { Pace } from '../../web/face/pace.ts';

/** The shapes `now` seconds into these visemes, each held for its seconds. */
function shapesAt(now: number, held: [Viseme, number][], loudness = 1) {
  let time = -now;
  return held.map(([viseme, seconds]): Shape => ({ viseme, start: time, end: (time += seconds), loudness }));
}

const mouthAt = (...at: Parameters<typeof shapesAt>) => articulate(shapesAt(...at));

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

  it('show only the viseme for p while it lasts', () => {
    const said: [Viseme, number][] = [
      ['aa', 0.2],
      ['PP', 0.02],
      ['aa', 0.2],
    ];
    expect(blendVisemes(shapesAt(0.21, said))).toEqual({ aa: 0, PP: 1 });
    expect(blendVisemes(shapesAt(0.1, said))).toEqual({ aa: 0.85, PP: 0 });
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
      const shares = Object.values(blendVisemes(shapesAt(now, held)));
      expect(shares.reduce((sum, share) => sum + share, 0)).toBeLessThan(1.0001);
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
    const { mouth, visemes } = run(driver, 0.2, { phase: 'speaking' }).at(-1)!;
    expect(mouth.open).toBeLessThan(0.02);
    expect(visemes.aa).toBeLessThan(0.02);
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

describe('the pace', () => {
  const offer = (pace: Pace, seconds: number, rate: number) =>
    Array.from({ length: seconds * rate + 1 }, () => pace.measure(1000 / rate)).findLast(Boolean);
  const drawsEveryFrame = (pace: Pace) => pace.interval < 1000 / 60;

  it('is full on a machine with room, halves when frames come late, and recovers', () => {
    const pace = new Pace();
    expect(offer(pace, 2, 60)).toBeCloseTo(60);
    expect(drawsEveryFrame(pace)).toBe(true);
    offer(pace, 2, 35);
    offer(pace, 2, 60);
    expect(drawsEveryFrame(pace)).toBe(false);
    offer(pace, 4, 60);
    expect(drawsEveryFrame(pace)).toBe(true);
  });

  it('draws speech in every frame of the screen, and in every other while the processor is pressed', () => {
    let report: any;
    vi.useFakeTimers();
    vi.stubGlobal('window', globalThis).stubGlobal('top', globalThis);
    vi.stubGlobal('matchMedia', () => ({ matches: false }));
    vi.stubGlobal('requestAnimationFrame', (draw: any) => setTimeout(() => draw(performance.now()), 17));
    vi.stubGlobal('PressureObserver', function observer(listener: any) {
      report = listener;
      return { observe: async () => {} };
    });
    onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
    const draw = vi.fn();
    const drawnUnder = (state: string) => {
      report([{ state }]);
      draw.mockClear();
      vi.advanceTimersByTime(120 * 17);
      return draw.mock.calls.length;
    };

    animate({ draw }, new Driver(), () => ({ phase: 'speaking', shapes: shapesAt(1, [['aa', 2]]) }));
    expect(['nominal', 'critical', 'fair'].map(drawnUnder)).toEqual([120, 60, 120]);
  });

  it('takes a spell in a hidden tab for no fault of the machine', () => {
    const pace = new Pace();
    offer(pace, 0.5, 60);
    expect(pace.measure(90_000)).toBeCloseTo(60);
  });
});

describe("a model's quality", () => {
  const verdicts = (quality: any, rates: number[]) => rates.map((rate) => quality.judge(rate));

  it('survives hiccups', () => {
    expect(new Set(verdicts(modelQuality(true), [60, 3, 60, 3, 30]))).toEqual(new Set(['keep']));
  });

  it('drops to the cheapest level and stays there while lips can still be read', () => {
    const quality = modelQuality(true);
    expect(quality.level).toEqual({ sharpness: 1, flat: false });
    expect(verdicts(quality, Array(60).fill(12))).not.toContain('give up');
    expect(quality.level).toEqual({ sharpness: 0.5, flat: true });
    expect(verdicts(quality, Array(6).fill(3)).indexOf('give up')).toBe(5);
  });

  it('starts flat without a graphics card', () => {
    expect(modelQuality(false).level.flat).toBe(true);
  });
});
