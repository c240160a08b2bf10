import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { addModel } from '../../src/faces/model.ts';
import { buildPortrait } from '../../src/faces/portrait/build.ts';
import { diskFolders } from '../../src/store/folders.ts';
import { loadSharp, type ModelKind, makeModel, presenterPicture, scratchFile } from '../faces/support.ts';
import { testAssets } from '../support/assets.ts';
import { launchBrowser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { testServer } from '../support/host.ts';
import { scriptedModel } from '../support/scripted.ts';
import { newPage } from './open-page.ts';

let browser: Browser;
let sharp: any;
beforeAll(async () => {
  [browser, sharp] = await Promise.all([launchBrowser(['--enable-unsafe-swiftshader']), loadSharp()]);
}, 600_000);
afterAll(() => browser.close());

/** A page whose presenter is whatever `add` puts in the home, and who has much to say. */
async function stage(add: (home: string) => Promise<{ id: string }>, { colours, before }: any = {}) {
  const model = scriptedModel(['Father calmly parks the car afar. '.repeat(20)]);
  const { server, host, agent } = await testServer({ model, agent: { servers: [] } });
  const { url } = await server.start({ ...agent, avatar: (await add(host.home)).id, colours }, 'operator');
  const opened = await newPage(browser, { viewport: { width: 700, height: 520 }, reducedMotion: 'reduce' });
  const fetched: string[] = [];
  opened.page.on('request', (request) => fetched.push(request.url()));
  await before?.(opened.page);
  await opened.page.goto(url);
  await opened.page.locator('.figure[data-ready="true"]').waitFor();
  return { ...opened, fetched, origin: server.url };
}

const model = (kind: ModelKind) => (home: string) =>
  addModel(diskFolders(home), { source: scratchFile('model', makeModel(kind)), name: 'Ada' }, testAssets());

/** How many of the stage's pixels pass the test. */
async function count(page: Page, test: (red: number, green: number, blue: number) => boolean) {
  const clip = (await page.locator('.scene').boundingBox())!;
  const pixels = await sharp(await page.screenshot({ clip }))
    .removeAlpha()
    .raw()
    .toBuffer();
  let found = 0;
  for (let at = 0; at < pixels.length; at += 3) found += +test(pixels[at], pixels[at + 1], pixels[at + 2]);
  return found;
}
const red = (r: number, g: number, b: number) => r > 150 && g < 60 && b < 60;
const green = (r: number, g: number, b: number) => g > 150 && r < 100 && b < 100;
const magenta = (r: number, g: number, b: number) => r > 120 && b > 120 && g < 70;

it.each(['oculus', 'arkit', 'valid', 'vrm0', 'vrm1'] as const)(
  'frames, dresses and moves the lips of a model made for %s',
  { timeout: 60_000 },
  async (kind) => {
    const { page, type, fetched, origin } = await stage(model(kind), { colours: { clothes: '#ff00ff' } });
    const { height } = (await page.locator('.figure').boundingBox())!;
    // The head, 0.16 by 0.25, is a little over half as high as the figure's place.
    const headHeight = await eventually(async () => {
      const area = await count(page, green);
      expect(area).toBeGreaterThan(0);
      return Math.sqrt((area * 0.25) / 0.16) / height;
    });
    expect(headHeight).toBeCloseTo(0.6, 1);
    expect(await count(page, magenta)).toBeGreaterThan(100);

    // The figure is smaller once the talk has begun, so the closed mouth is measured after that too.
    await type('Speak');
    await page.getByText('Speaking').waitFor();
    const mouths: number[] = [];
    await eventually(async () => {
      mouths.push(await count(page, red));
      expect(Math.max(...mouths)).toBeGreaterThan(2 * Math.min(...mouths) + 20);
    });
    expect(fetched.filter((url) => !url.includes(origin))).toEqual([]);
    expect(fetched.some((url) => /\/vrm-/.test(url))).toBe(kind.startsWith('vrm'));
  },
);

it('has an illustrated presenter stand in where there is no WebGL, and fetches no model', async () => {
  const before = (page: Page) => page.addInitScript('HTMLCanvasElement.prototype.getContext = () => null');
  const { page, fetched } = await stage(model('oculus'), { before });
  expect(await page.locator('.figure [data-part="opening"]').count()).toBeGreaterThan(0);
  expect(fetched.filter((url) => /model\.glb|\/rig-/.test(url))).toEqual([]);
});

it('has one stand in when the graphics card is lost', async () => {
  const { page } = await stage(model('oculus'));
  await page
    .locator('.figure canvas')
    .evaluate((canvas: any) => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext());
  await page.locator('.figure [data-part="opening"]').first().waitFor({ state: 'attached' });
  expect(await page.locator('.figure canvas').count()).toBe(0);
});

it('dresses a built-in presenter in the brand colour', async () => {
  const { page } = await stage(async () => ({ id: 'leo' }), { colours: { clothes: '#ff00ff' } });
  expect(await count(page, magenta)).toBeGreaterThan(100);
  expect(await page.locator('.figure').innerHTML()).not.toMatch(/#2F4661|#1B2B40|#48648A/i);
});

it('opens the mouth of a photo', { timeout: 60_000 }, async () => {
  const image = scratchFile('photo.png', await presenterPicture('maya'));
  const { page, type } = await stage((home) =>
    buildPortrait(diskFolders(home), { name: 'Ada', image }, testAssets()),
  );
  const darkAroundLips = () =>
    page
      .locator('.figure canvas')
      .last()
      .evaluate((canvas: any) => {
        const { data } = canvas.getContext('2d').getImageData(320, 535, 80, 60);
        return data.filter((value: number, at: number) => at % 4 === 1 && value < 45).length;
      });
  const closed = await darkAroundLips();
  await type('Speak');
  await eventually(async () => expect(await darkAroundLips()).toBeGreaterThan(closed + 150));
});
