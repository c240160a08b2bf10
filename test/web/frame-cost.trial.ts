import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { buildPortrait } from '../../src/faces/portrait/build.ts';
import { diskFolders } from '../../src/store/folders.ts';
import { presenterPicture, scratchFile } from '../faces/support.ts';
import { testAssets } from '../support/assets.ts';
import { launchBrowser } from '../support/browser.ts';
import { testServer } from '../support/host.ts';
import { scriptedModel } from '../support/scripted.ts';
import { openPage } from './open-page.ts';

const SECONDS = 10;

/** What the page costs the processor without a GPU, with the face that `choose` names. */
async function costOf(choose: (home: string) => Promise<{ id: string }>) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const model = scriptedModel(['This is one of the many things that I say. '.repeat(10)]);
  const { server, host, agent } = await testServer({ model, agent: { servers: [] } });
  const { url } = await server.start({ ...agent, avatar: (await choose(host.home)).id }, 'operator');
  const { page, type, shows } = await openPage(browser, url);
  const devTools = await browser.newBrowserCDPSession();
  // Only frames in which the face changed are counted.
  await page.evaluate(() => {
    const counter = Object.assign(globalThis, { drawn: 0 });
    new MutationObserver(() => counter.drawn++).observe(document.querySelector('.figure')!, {
      attributes: true,
      subtree: true,
    });
  });

  const read = async () => {
    const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
    const [drawn, time] = await page.evaluate<number[]>('[drawn, performance.now() / 1000]');
    return { cpu: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0), drawn: drawn!, time: time! };
  };
  const measure = async () => {
    await sleep(3000);
    const before = await read();
    await sleep(SECONDS * 1000);
    const after = await read();
    const seconds = after.time - before.time;
    return {
      'frames a second': Math.round((after.drawn - before.drawn) / seconds),
      '% of one core': Math.round((100 * (after.cpu - before.cpu)) / seconds),
    };
  };

  const resting = await measure();
  await type('Speak');
  await shows('Speaking');
  const speaking = await measure();
  console.table({ resting, speaking });
  expect(resting['frames a second']).toBeLessThan(speaking['frames a second']);
  return speaking['frames a second'];
}

it('draws a built-in presenter 50 times a second without a GPU', async () => {
  expect(await costOf(async () => ({ id: 'maya' }))).toBeGreaterThanOrEqual(50);
});

it('draws a photo 24 times a second without a GPU', async () => {
  const image = scratchFile('photo.png', await presenterPicture('maya'));
  const rate = await costOf((home) => buildPortrait(diskFolders(home), { name: 'Ada', image }, testAssets()));
  expect(rate).toBeGreaterThanOrEqual(24);
});
