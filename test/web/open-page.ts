import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { decodeSpeech } from '../../src/protocol/audio.ts';

/** A page that has not gone anywhere yet. The test fails if it throws or breaks its security policy. */
export async function newPage(browser: Browser, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults: string[] = [];
  const sent: any[] = [];
  const voiced: any[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
  );
  page.on('websocket', (socket) => {
    socket.on('framesent', ({ payload }) =>
      sent.push(typeof payload === 'string' ? JSON.parse(payload) : { type: 'frame', bytes: payload.length }),
    );
    socket.on(
      'framereceived',
      ({ payload }) => typeof payload !== 'string' && voiced.push(decodeSpeech(payload)),
    );
  });
  onTestFinished(async () => {
    await page.context().close();
    expect(faults).toEqual([]);
  });
  return {
    page,
    sent,
    voiced,
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    shows: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    async type(text: string) {
      await page.getByRole('textbox', { name: 'Message' }).fill(text);
      await page.keyboard.press('Enter');
    },
  };
}

export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const opened = await newPage(browser, options);
  await opened.page.goto(url);
  await opened.page.locator('.figure[data-ready="true"]').waitFor();
  return opened;
}

export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join()}`)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBeLessThanOrEqual(0);
}
