import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findChromium } from './chromium.js';
import { findPostgres } from './postgres.js';
import { run } from './run.js';

function hasNginx() {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return folders.some((folder) => existsSync(join(folder, 'nginx')));
}

/**
 * Installs the programs that tests start for themselves: from Debian's packages, where we may.
 * @param {{ withNginx: boolean }} options
 */
export async function installPrograms({ withNginx }) {
  const browser = findChromium() ? [] : ['chromium', 'fonts-liberation'];
  const servers = [...(findPostgres() ? [] : ['postgresql']), ...(withNginx && !hasNginx() ? ['nginx'] : [])];
  if (existsSync('/etc/debian_version') && process.getuid?.() === 0) {
    const names = [...browser, ...servers].join(' ');
    const install = `DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends ${names}`;
    if (names) await run(`apt-get update -qq && ${install}`);
    return;
  }
  if (browser.length > 0) await run('npx playwright-core install chromium');
  if (servers.length === 0) return;
  const names = servers.join(' ');
  throw new Error(
    `Some tests need ${servers.join(' and ')}, installed but not necessarily running. ` +
      `Run \`sudo apt-get install ${names}\` or \`brew install ${names}\`, or put the programs on the PATH. ` +
      'Meanwhile, `npx vitest run PATH` runs any other test.',
  );
}
