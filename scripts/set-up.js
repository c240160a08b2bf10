// Makes a checkout ready to start or test. Each step is skipped when it has been done.
import { readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { run } from './run.js';

const isForTests = process.argv.includes('--for-tests') || process.argv.includes('--for-trials');

/** @param {string} path */
function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

async function install() {
  if (changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return;
  console.error('Installing and building. The first time takes a minute or two.');
  // The only scripts are SQLite's and our own build, which run side by side below.
  await run('npm ci --ignore-scripts --no-audit --no-fund');
}

/** It is missing after an install, and unfit after a change to another version of Node. */
async function fitSqlite() {
  try {
    createRequire(import.meta.url)('better-sqlite3')(':memory:').close();
  } catch {
    await run('npm rebuild better-sqlite3', 'On Node 20, SQLite needs python3, make and a C++ compiler.');
  }
}

async function build() {
  const sources = ['src', 'web', 'examples/servers'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  const newest = Math.max(...[...sources, 'package-lock.json'].map(changedAt));
  if (changedAt('dist/web/index.html') < newest) await run('npm run --silent build');
}

/** Downloads would not fit within a test's time limit. */
async function pullTestModels() {
  await run('node dist/cli/main.js models pull --config scripts/test-models.yml');
}

async function installTestPrograms() {
  const { installPrograms } = await import('./programs.js');
  await installPrograms({ withNginx: process.argv.includes('--for-trials') });
}

/** @param {Promise<unknown>[]} steps None is left running when another fails. */
async function sideBySide(steps) {
  for (const result of await Promise.allSettled(steps)) {
    if (result.status === 'fulfilled') continue;
    console.error(result.reason.message);
    process.exitCode = 1;
  }
}

await sideBySide([install()]);
if (!process.exitCode) {
  await sideBySide([
    fitSqlite(),
    ...(isForTests ? [build().then(pullTestModels), installTestPrograms()] : [build()]),
  ]);
}
