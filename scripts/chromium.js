import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { findOnPath } from './path.js';

/** $COMPERE_CHROMIUM, else the Chromium on PATH, else Playwright's own if it is installed. */
export function findChromium() {
  const installed = findOnPath('chromium', 'chromium-browser', 'google-chrome');
  return process.env.COMPERE_CHROMIUM || installed || [chromium.executablePath()].find(existsSync);
}
