import { setTimeout as delay } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { beats, HALF_BEAT, SOUND_PROBE } from './beats.ts';
import { openPage } from './open-page.ts';
import { sharedBrowser, withoutTools } from './support.ts';

const PHRASES = 60;

const browser = sharedBrowser();

/** Also notes how open each drawn mouth is. */
const PROBE = `${SOUND_PROBE}
  const mouth = document.querySelector('path[id$="mouth-interior"]');
  new MutationObserver(() => window.audio && mouths.push([audio.currentTime - audio.outputLatency, mouth.getBBox().height]))
    .observe(mouth, { attributes: true });`;

it('keeps the lips within 40 ms of the sound over a two-minute reply with stalls', {
  timeout: 300_000,
}, async () => {
  // Every tenth phrase is held back until the page has run dry for 800 ms.
  let played = () => 0;
  let phrases = 0;
  const voice = {
    async *speak(text: string) {
      const before = text.includes('beat') ? phrases++ : 0;
      if (before > 0 && before % 10 === 0) {
        await vi.waitUntil(() => played() >= before * 4 * HALF_BEAT, 60_000);
        await delay(800);
      }
      yield* beats.speak(text);
    },
  };
  const { url } = await withoutTools([Array.from({ length: PHRASES }, () => 'Here is one more beat. ')], {
    voice,
  });
  const { page, sent, type } = await openPage(browser(), url);
  played = () => sent.findLast(({ type }) => type === 'played')?.samples ?? 0;
  await page.evaluate(`{${PROBE}}`);
  await type('Go');
  await vi.waitUntil(() => played() >= PHRASES * 4 * HALF_BEAT, 280_000);

  const { onsets, mouths, gaps } = await page.evaluate<any>('({ onsets, mouths, gaps })');
  const heights = mouths.map(([, height]) => height);
  const half = (Math.min(...heights) + Math.max(...heights)) / 2;
  const openings = mouths.slice(1).flatMap(([time, height], i) => {
    const [earlier, lower] = mouths[i];
    return lower < half && height >= half
      ? earlier + ((time - earlier) * (half - lower)) / (height - lower)
      : [];
  });
  // A frame reaches the screen one refresh after it is drawn.
  const errors = onsets
    .map((onset: number) =>
      Math.min(...openings.map((time: number) => Math.abs(time + 1 / 60 - onset) * 1000)),
    )
    .sort((a: number, b: number) => a - b);
  const [median, p95, worst] = [0.5, 0.95, 1].map((share) =>
    Math.round(errors[Math.ceil(share * errors.length) - 1]),
  );
  console.log(
    `${onsets.length} beats, ${gaps} stalls; lips from sound: median ${median} ms, p95 ${p95} ms, worst ${worst} ms`,
  );
  expect([onsets.length, gaps]).toEqual([2 * PHRASES, PHRASES / 10 - 1]);
  expect(worst).toBeLessThanOrEqual(40);
});
