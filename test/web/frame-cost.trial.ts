import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { testServer } from '../support/host.ts';
import { scriptedModel } from '../support/scripted.ts';
import { openPage } from './open-page.ts';

const SECONDS = 10;

it('measures what the page costs the processor without a GPU', async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const model = scriptedModel(['This is one of the many things that I say. '.repeat(10)]);
  const { url } = await testServer({ model, agent: { servers: [] } });
  const { page, type, shows } = await openPage(browser, url);
  const devTools = await browser.newBrowserCDPSession();
  await page.evaluate(() => {
    const counter = Object.assign(globalThis, { drawn: 0 });
    new MutationObserver(() => counter.drawn++).observe(document.querySelector('.figure')!, {
      attributes: true,
      subtree: true,
    });
  });

  const read = async () => {
    const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
    return {
      cpu: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0),
      drawn: await page.evaluate<number>('drawn'),
    };
  };
  const measure = async () => {
    await sleep(3000);
    const before = await read();
    await sleep(SECONDS * 1000);
    const after = await read();
    return {
      'frames a second': Math.round((after.drawn - before.drawn) / SECONDS),
      '% of one core': Math.round((100 * (after.cpu - before.cpu)) / SECONDS),
    };
  };

  const resting = await measure();
  await type('Speak');
  await shows('Speaking');
  const speaking = await measure();
  console.table({ resting, speaking });
  expect(resting['frames a second']).toBeLessThan(speaking['frames a second']);
});
