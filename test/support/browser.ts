import { type Browser, chromium } from 'playwright-core';
import { findChromium } from '../../scripts/chromium.js';

/** Launches $COMPERE_CHROMIUM, else the Chromium on PATH, else Playwright's own. The caller closes it. */
export function launchBrowser(args: string[] = [], { backForwardCache = false } = {}): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    // Playwright turns off the cache that visitors' browsers have.
    ignoreDefaultArgs: backForwardCache ? ['--disable-back-forward-cache'] : [],
    // Without the second, Chromium spends whole cores on emulating a GPU where there is none.
    args: ['--disable-background-networking', '--disable-gpu', ...args],
  });
}

/** Arguments that grant the microphone and play a WAV file into it, once, from when it is opened. */
export function fakeMicrophone(wav: string): string[] {
  return [
    '--use-fake-ui-for-media-stream',
    '--use-fake-device-for-media-stream',
    `--use-file-for-fake-audio-capture=${wav}%noloop`,
  ];
}
