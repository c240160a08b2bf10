import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * Runs a shell command with its output on stderr, since our own stdout is kept for results.
 * @param {string} command
 */
export async function run(command, remedy = '') {
  const child = spawn(command, { shell: true, stdio: ['ignore', process.stderr, process.stderr] });
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`\`${command}\` failed. ${remedy}`);
}
