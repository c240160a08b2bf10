import { expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { WORD_SAMPLES } from '../support/scripted.ts';
import { expectAccessible, newPage, openPage } from './open-page.ts';
import { DARK_PHONE, sharedBrowser, withoutTools } from './support.ts';

const browser = sharedBrowser();

it('greets inside the first tap, without waiting for the microphone to be allowed', async () => {
  const { url } = await withoutTools([], { agent: { greeting: 'Welcome to the museum.' } });
  const { page, sent, button, shows } = await newPage(browser(), DARK_PHONE);
  // As on iOS: sound starts only when it is asked for during a gesture. The permission never comes.
  await page.addInitScript(`
      navigator.mediaDevices.getUserMedia = () => new Promise(() => {});
      window.AudioContext = class extends AudioContext {
        allowed = false;
        constructor(options) { super(options); this.suspend(); }
        get state() { return this.allowed ? super.state : 'suspended'; }
        async resume() { if (window.event?.type === 'click') { this.allowed = true; await super.resume(); } }
      };`);
  await page.goto(url);
  await shows('Welcome to the museum.');
  await page.getByRole('list', { name: 'Suggestions' }).waitFor();
  expect(sent.filter(({ type }) => type === 'sound')).toEqual([]);
  await button('Talk').tap();
  await eventually(() => expect(sent.at(-1)).toMatchObject({ type: 'played', samples: 4 * WORD_SAMPLES }));
});

it('warns before the idle time-out, and stays when asked to', async () => {
  const { url, conversation } = await withoutTools([], { agent: { idleMinutes: 0.15 } });
  const { page, button, shows } = await openPage(browser(), url);
  await shows(/Are you still there/);
  await button('I’m still here').click();
  await button('I’m still here').waitFor({ state: 'detached' });
  expect(await conversation.waiting()).toBe('turn');
  await expectAccessible(page);
});

it('holds its head still under reduced motion', async () => {
  const { url } = await withoutTools(['One two three four.']);
  const { page, sent, type } = await openPage(browser(), url, { reducedMotion: 'reduce' });
  // The jaw, which ends its layer's transform, still moves.
  const layers = () =>
    page
      .locator('.figure [style]')
      .evaluateAll((all) => all.map((one) => one.style.transform.replace(/translate\([^)]*\) scaleY.*/, '')));
  const before = await layers();
  expect(before.filter(Boolean)).not.toEqual([]);
  await type('Count');
  await eventually(() => expect(sent.at(-1).samples).toBeGreaterThan(2 * WORD_SAMPLES));
  expect(await layers()).toEqual(before);
  expect(await page.evaluate('document.getAnimations().length')).toBe(0);
});

it.each([
  ['#ffe14d', 'light'],
  ['#101060', 'dark'],
] as const)('keeps the brand colour %s readable in the %s', async (accent, colorScheme) => {
  const { url } = await withoutTools([], { agent: { colours: { accent, stage: '#ccddff' } } });
  const { page, button } = await openPage(browser(), url, { colorScheme });
  const fill = await button('Talk').evaluate((talk) => getComputedStyle(talk).backgroundColor);
  const [red, , blue] = fill.match(/\d+/g)!.map(Number);
  expect(red! > blue!).toBe(colorScheme === 'light');
  await expectAccessible(page);
});
