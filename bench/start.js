// Makes a checkout ready for the benchmark, then runs it. Each step is skipped when it has been done.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} command */
function run(command) {
  // Our own stdout is kept for results.
  execSync(command, {
    cwd: root,
    stdio: ['ignore', process.stderr, process.stderr],
    env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip', ONNXRUNTIME_NODE_INSTALL_CUDA: 'skip' },
  });
}

/** @param {string} path */
function changedAt(path) {
  return statSync(new URL(path, import.meta.url), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

if (process.platform !== 'linux') {
  console.error('The benchmark reads CPU time and memory from /proc, so it needs Linux.');
  process.exit(2);
}

run('node scripts/set-up.js --for-tests');
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing the peers.');
  // Some peers ask for Node 22 and warn of it at length, but all run on Node 20.
  run('npm ci --prefix bench --no-audit --no-fund --loglevel error');
}

(await import('tsx/esm/api')).register();
const { HUMAN_SPEECH } = await import('./script/human.ts');
const hasApt = existsSync('/etc/debian_version') && process.getuid?.() === 0;
if (hasApt && !process.env.BENCH_SPEECH && !existsSync(HUMAN_SPEECH)) {
  run('apt-get update -q && apt-get install -qy --no-install-recommends pocketsphinx-testdata');
}
await import('./main.ts');
