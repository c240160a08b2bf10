import { fileURLToPath } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { findChromium } from '../../scripts/chromium.js';
import { type Ms, sleep } from '../base/time.ts';
import { noise } from '../script/sound.ts';

const PROBE = fileURLToPath(new URL('page-probe.js', import.meta.url));
/** The embedded model can be slow on a small machine. */
export const PATIENCE: Ms = 15_000;

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-background-networking', '--disable-gpu', '--autoplay-policy=no-user-gesture-required'],
  });
}

/** Compere's page in a real browser with an empty cache. Its times are ms since the link was opened. */
export class PageVisitor {
  readonly #page: Page;

  static async open(browser: Browser, link: string): Promise<PageVisitor> {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.addInitScript({ path: PROBE });
    await page.goto(link, { waitUntil: 'commit' });
    return new PageVisitor(page);
  }

  private constructor(page: Page) {
    this.#page = page;
  }

  async goLive(): Promise<void> {
    if (!(await this.#waitFor('probe.isListening()'))) throw new Error('The page opened no microphone.');
    await this.#page.evaluate(`probe.hum([${noise(32_000, 1)}])`);
    await sleep(1000);
  }

  /** Gives the time at which the speech will end. */
  say(samples: Int16Array): Promise<Ms> {
    return this.#page.evaluate(`probe.say([${samples}])`);
  }

  firstSoundAfter(time: Ms): Promise<Ms | undefined> {
    return this.#waitFor(`probe.firstSoundAfter(${time})`);
  }

  interrupt(): Promise<void> {
    return this.#page.keyboard.press('Escape');
  }

  close(): Promise<void> {
    return this.#page.close();
  }

  /** Asks from outside, since the page's security policy forbids Playwright's own polling of a string. */
  async #waitFor<T>(expression: string): Promise<T | undefined> {
    for (let waited = 0; waited < PATIENCE; waited += 100) {
      const found = await this.#page.evaluate<T>(`window.probe && ${expression}`);
      if (found) return found;
      await sleep(100);
    }
    return undefined;
  }
}
