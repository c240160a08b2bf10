import { existsSync } from 'node:fs';
import { findChromium } from './chromium.js';
import { findOnPath } from './path.js';
import { findPostgres } from './postgres.js';
import { run } from './run.js';

/** Debian's packages of people's speech, each with a folder that it installs. */
const RECORDINGS = {
  'pocketsphinx-testdata': process.env.BENCH_SPEECH ?? '/usr/share/pocketsphinx/test/data',
  'asterisk-core-sounds-en-wav': '/usr/share/asterisk/sounds/en_US_f_Allison',
  'asterisk-core-sounds-en': '/usr/share/doc/asterisk-core-sounds-en',
};

/** Debian's packages, each with the names that its program goes by. */
const PROGRAMS = {
  ffmpeg: ['ffmpeg'],
  'firefox-esr': ['firefox-esr', 'firefox'],
  pulseaudio: ['pulseaudio'],
  'webkit2gtk-driver': ['WebKitWebDriver'],
  xvfb: ['xvfb-run'],
  xauth: ['xauth'],
};

/**
 * Installs the programs that tests start for themselves, and the recordings that they hear: from Debian's packages, where we may.
 * @param {{ withNginx: boolean }} options
 */
export async function installPrograms({ withNginx }) {
  const browser = findChromium() ? [] : ['chromium', 'fonts-liberation'];
  const servers = [
    ...(findPostgres() ? [] : ['postgresql']),
    ...(withNginx && !findOnPath('nginx') ? ['nginx'] : []),
  ];
  const others = Object.entries(PROGRAMS).flatMap(([name, files]) => (findOnPath(...files) ? [] : [name]));
  const programs = [...servers, ...others];
  const recordings = Object.entries(RECORDINGS).flatMap(([name, folder]) =>
    existsSync(folder) ? [] : [name],
  );
  if (existsSync('/etc/debian_version') && process.getuid?.() === 0) {
    const names = [...browser, ...programs, ...recordings].join(' ');
    const install = `DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends ${names}`;
    if (names) await run(`apt-get update -qq && ${install}`);
    return;
  }
  if (browser.length > 0) await run('npx playwright-core install chromium');
  const remedies = [];
  if (programs.length > 0) {
    const names = programs.join(' ');
    remedies.push(
      `Some tests need ${programs.join(', ')}, installed but not necessarily running. ` +
        `Run \`sudo apt-get install ${names}\`, or put the programs on the PATH.`,
    );
  }
  if (recordings.length > 0) {
    remedies.push(
      `Some tests need recorded speech. Run \`sudo apt-get install ${recordings.join(' ')}\`, ` +
        'or unpack those Debian packages at the root.',
    );
  }
  if (remedies.length > 0)
    throw new Error(`${remedies.join(' ')} Meanwhile, \`npx vitest run PATH\` runs any other test.`);
}
