import spawn from 'cross-spawn';
import { CompereError } from '../base/errors.ts';
import { fullDisk, systemCode } from './disk.ts';

const OUTPUT_KEPT = 4000;
const LINES_SHOWN = 6;
const NO_NETWORK = /ENOTFOUND|EAI_AGAIN|ECONNRE|ETIMEDOUT|ENETUNREACH|NewConnectionError|ConnectTimeout/;
const NO_SPACE = /ENOSPC|No space left/;

interface Job {
  /** Completes "Could not ...". */
  purpose: string;
  folder: string;
  signal: AbortSignal;
}

/**
 * Runs the user's own npm or pip, so that their registry, proxy and certificates apply.
 * Gives false if there is no such program.
 */
export function runPackageManager(command: string, args: string[], job: Job): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, {
      cwd: job.folder,
      signal: job.signal,
      // Asked politely, npm first finishes its downloads.
      killSignal: 'SIGKILL',
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    // Left running, it would write into a folder that the next run is clearing.
    const end = () => child.kill('SIGKILL');
    process.once('exit', end);
    child.on('close', () => process.off('exit', end));
    let output = '';
    child.stderr?.setEncoding('utf8').on('data', (text) => (output = (output + text).slice(-OUTPUT_KEPT)));
    child.on('error', (error) => (systemCode(error) === 'ENOENT' ? resolve(false) : reject(error)));
    child.on('close', (code) => (code === 0 ? resolve(true) : reject(failure(command, output, job))));
  });
}

function failure(command: string, output: string, job: Job): CompereError {
  if (NO_SPACE.test(output)) return fullDisk(job.folder, output);
  const said = output.trim().split('\n').slice(-LINES_SHOWN).join('\n');
  return new CompereError(
    NO_NETWORK.test(output) ? 'unreachable' : 'failed',
    `Could not ${job.purpose}. ${command} said:\n${said}\n`,
    { remedy: `Check that ${command} can reach its registry, then try again.` },
  );
}
