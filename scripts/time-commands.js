// Times each command of a full build, against a model on loopback: `node scripts/time-commands.js [RUNS]`.
// A command that stays running is timed to its first line. The embedded models must be downloaded.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LLMock } from '@copilotkit/aimock';

const RUNS = Number(process.argv[2] ?? 9);
const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const CASES = fileURLToPath(new URL('../examples/evals/demo.yml', import.meta.url));
const STAYS_RUNNING = /^(chat|serve|interactive start)/;

const model = new LLMock({ port: 0 });
model.on({ predicate: () => true }, { content: 'Hello.' });
const modelUrl = `${await model.start()}/v1`;
const home = mkdtempSync(join(tmpdir(), 'compere-timing-'));
const env = {
  ...process.env,
  COMPERE_HOME: home,
  COMPERE_DATABASE_URL: '',
  OPENAI_API_KEY: 'unused',
  OPENAI_BASE_URL: modelUrl,
};

/** A word in capitals stands for these arguments. @type {Record<string, string[]>} */
const WORDS = { REMOTE: ['--llm-base-url', modelUrl, '-l', 'any'], CASES: [CASES], URL: [modelUrl] };
const COMMANDS = [
  '--help',
  'chat --json REMOTE',
  'chat --json -l gpt-4o-mini',
  'chat --json REMOTE --tools []',
  'interactive start --json --no-open --port 0 REMOTE',
  'interactive list',
  'serve --json --port 0',
  'token',
  'tools list',
  'tools call video/get_video',
  'approvals list',
  'mcp test',
  'mcp add shop URL --config other.yml',
  'mcp list --config other.yml',
  'mcp logout shop --config other.yml',
  'mcp remove shop --config other.yml',
  'avatar list',
  'voice list',
  'speech tts -t Welcome -o said.wav',
  'speech stt -a said.wav',
  'eval CASES --threshold 0 REMOTE',
  'models pull REMOTE',
  'doctor REMOTE',
];

/** @param {string[]} args @param {boolean} staysRunning */
async function time(args, staysRunning) {
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd: home, env });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const closed = once(child, 'close');
  const firstLine = once(child.stdout, 'data');
  await Promise.race(staysRunning ? [closed, firstLine] : [closed]);
  const took = performance.now() - start;
  if (child.exitCode) throw new Error(`${args.join(' ')} failed: ${errors}`);
  child.kill();
  await closed;
  return took;
}

/** @type {Map<string, number[]>} */
const times = new Map(['(Node alone)', ...COMMANDS].map((command) => [command, []]));
try {
  // The first round makes the database and warms the disk's cache.
  for (let round = 0; round <= RUNS; round++) {
    for (const [command, taken] of times) {
      const words = command.split(' ').flatMap((word) => WORDS[word] ?? word);
      const args = COMMANDS.includes(command) ? [MAIN, ...words] : ['-e', '0'];
      const took = await time(args, STAYS_RUNNING.test(command));
      if (round > 0) taken.push(Math.round(took));
    }
  }
} finally {
  await model.stop();
  rmSync(home, { recursive: true });
}

console.log(
  `| Command, ${RUNS} runs on Node ${process.versions.node} | Median ms | Slowest |\n|---|---|---|`,
);
for (const [command, taken] of times) {
  taken.sort((a, b) => a - b);
  console.log(`| \`${command}\` | ${taken[RUNS >> 1]} | ${taken.at(-1)} |`);
}
