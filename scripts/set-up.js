// Makes a checkout ready to start or test. Each step is skipped when it has been done.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** @param {string} command */
function run(command) {
  // Our own stdout is kept for results.
  execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });
}

/** @param {string} path */
function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function sourcesChangedAt() {
  const files = ['src', 'web'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  return Math.max(...files.map(changedAt));
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing and building. The first time takes a minute or two.');
  run('npm ci --no-audit --no-fund');
}
if (changedAt('dist/web/index.html') < sourcesChangedAt()) run('npm run --silent build');

if (process.argv.includes('--for-tests')) {
  const { findChromium } = await import('./chromium.js');
  if (!findChromium()) {
    const hasApt = changedAt('/etc/debian_version') > 0 && process.getuid?.() === 0;
    run(
      hasApt
        ? 'apt-get update -q && apt-get install -qy --no-install-recommends chromium fonts-liberation'
        : 'npx playwright-core install chromium',
    );
  }
  // Downloads would not fit within a test's time limit.
  run('node dist/cli/main.js models pull --config scripts/test-models.yml');
}
