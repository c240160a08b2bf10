import type { Browser, Page } from 'playwright-core';
import { build } from 'vite';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { launchBrowser } from '../support/browser.ts';

const RATE = 48_000;
const VOICE_RATE = 22_050;

let browser: Browser;
let page: Page;

beforeAll(async () => {
  const lib = { entry: 'web/audio/player.ts', name: 'audio', formats: ['iife' as const] };
  const [bundle]: any = await build({ configFile: false, logLevel: 'silent', build: { lib, write: false } });
  browser = await launchBrowser();
  page = await browser.newPage();
  await page.addScriptTag({ content: bundle.output[0].code });
});
afterAll(() => browser?.close());

/** 200 ms of a steady level, by which the output shows whose sound it is. */
const frame = (reply: number, index: number, level = 0.5, viseme = 'aa') => ({
  reply,
  phrase: 0,
  offset: index * 4410,
  sampleRate: VOICE_RATE,
  visemes: [{ viseme, at: 0 }],
  words: [{ end: 3 * (index + 1), at: 0 }],
  samples: Array(4410).fill(level * 32768),
});

type Step = [seconds: number, method: string, argument?: unknown];

/** Renders a second of the player's output off line, pausing the clock at each step, so that timing is exact. */
async function render(steps: Step[], outputLatency = 0) {
  const result = await page.evaluate(
    async ({ steps, rate, outputLatency }) => {
      const context = Object.assign(new OfflineAudioContext(1, rate, rate), { outputLatency });
      const reports: any[] = [];
      const mouths: (string | undefined)[] = [];
      const player = new (globalThis as any).audio.Player(context, (position) => reports.push(position));
      const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
      for (const time of new Set(steps.map(([time]) => time))) {
        context.suspend(time).then(async () => {
          for (const [, method, argument] of steps.filter(([at]) => at === time) as any) {
            if (method === 'look')
              mouths.push(player.shapes().find(({ start, end }) => start <= 0 && end > 0)?.viseme);
            else if (method === 'enqueue')
              player.enqueue({ ...argument, samples: Int16Array.from(argument.samples) });
            else player[method](argument);
          }
          await pause();
          context.resume();
        });
      }
      const sound = (await context.startRendering()).getChannelData(0);
      await pause();
      return { sound: JSON.stringify([...sound]), reports, mouths };
    },
    { steps, rate: RATE, outputLatency },
  );
  const sound: number[] = JSON.parse(result.sound);
  return {
    ...result,
    /** The distinct levels between two times, to two places. */
    levels: (from: number, to: number) => [
      ...new Set(sound.slice(from * RATE, to * RATE).map((x) => +x.toFixed(2) || 0)),
    ],
    secondsOfSound: sound.filter((x) => Math.abs(x) > 0.01).length / RATE,
  };
}

const queued = (...frames: unknown[]) => frames.map((frame): Step => [0, 'enqueue', frame]);

it('starts at once, leaves no seam between frames, and reports the end of each', async () => {
  const { levels, reports } = await render(queued(frame(1, 0), frame(1, 1), frame(1, 2)));
  expect(levels(0.02, 0.61)).toEqual([0.5]);
  // A report may also fall in mid-frame.
  expect(reports.filter(({ samples }) => samples % 4410 === 0 && samples > 0)).toMatchObject([
    { reply: 1, samples: 4410, characters: 3 },
    { reply: 1, samples: 8820, characters: 6 },
    { reply: 1, samples: 13_230, characters: 9 },
  ]);
});

it('keeps the lips with the sound through a stall', async () => {
  const { levels, mouths } = await render([
    ...queued(frame(1, 0)),
    [0.1, 'look'],
    [0.3, 'look'],
    [0.7, 'enqueue', frame(1, 1, 0.5, 'O')],
    [0.8, 'look'],
  ]);
  expect([levels(0.25, 0.7), levels(0.73, 0.9)]).toEqual([[0], [0.5]]);
  expect(mouths).toEqual(['aa', undefined, 'O']);
});

it('allows for the time that sound takes to reach the speaker', async () => {
  const { mouths, reports } = await render(
    [...queued(frame(1, 0), frame(1, 1, 0.5, 'O')), [0.1, 'look'], [0.3, 'look'], [0.5, 'look']],
    0.2,
  );
  expect(mouths).toEqual([undefined, 'aa', 'O']);
  expect(reports.map(({ samples }) => samples / VOICE_RATE)).toContainEqual(expect.closeTo(0.085, 2));
});

it('hushes one reply, with its lips and late frames, and moves the next up', async () => {
  const { levels, mouths, reports } = await render([
    ...queued(frame(1, 0), frame(1, 1), frame(2, 0, 0.25, 'U')),
    [0.1, 'hush', 1],
    [0.15, 'enqueue', frame(1, 2)],
    [0.15, 'look'],
  ]);
  expect([levels(0.125, 0.31), levels(0.33, 1)]).toEqual([[0.25], [0]]);
  expect(mouths).toEqual(['U']);
  expect(reports.at(-1)).toMatchObject({ reply: 2, samples: 4410 });
});

it('leaves the sounding reply untouched when a later one is hushed', async () => {
  const { levels } = await render([...queued(frame(1, 0), frame(1, 1), frame(2, 0, 0.25)), [0.1, 'hush', 2]]);
  expect([levels(0.02, 0.41), levels(0.42, 1)]).toEqual([[0.5], [0]]);
});

it('ducks by more than 14 dB within a few milliseconds, and comes back', async () => {
  const { levels } = await render([
    ...queued(frame(1, 0), frame(1, 1)),
    [0.096, 'adjust', 'ducked'],
    [0.2, 'adjust', 'normal'],
  ]);
  expect(Math.max(...levels(0.102, 0.2))).toBeLessThan(0.5 * 10 ** (-14 / 20));
  expect(levels(0.22, 0.4)).toEqual([0.5]);
});

it('holds its place, and resumes without losing or repeating sound', async () => {
  const { levels, mouths, reports, secondsOfSound } = await render([
    ...queued(frame(1, 0)),
    [0.1, 'adjust', 'held'],
    [0.3, 'enqueue', frame(1, 1)],
    [0.3, 'look'],
    [0.5, 'adjust', 'normal'],
    [0.55, 'look'],
  ]);
  expect(levels(0.125, 0.5)).toEqual([0]);
  expect(secondsOfSound).toBeCloseTo(0.4, 1.7);
  expect(mouths).toEqual([undefined, 'aa']);
  const played = reports.map(({ samples }) => samples);
  expect(played).toEqual(played.toSorted((a, b) => a - b));
  expect(played.at(-1)).toBe(8820);
});
