import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** $COMPERE_CHROMIUM, else the Chromium on PATH, else Playwright's own if it is installed. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.COMPERE_CHROMIUM || [...onPath, chromium.executablePath()].find(existsSync);
}
