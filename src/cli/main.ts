#!/usr/bin/env node
import { CommanderError } from 'commander';
import { isDiskFull, isForbidden } from '../assets/disk.ts';
import { CompereError, explain } from '../base/errors.ts';
import { printError } from './output.ts';
import { program } from './program.ts';

/** How long a reader of stderr that has stalled is waited for. */
const LAST_LOGS = 2000;

// A reader such as `head` may leave before we have finished.
process.stdout.on('error', () => process.kill(process.pid, 'SIGTERM'));
// Losing the reader of the logs is no reason to drop visitors.
process.stderr.on('error', () => {});

try {
  await program().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof Error && error.name === 'AbortError') process.exitCode = 130;
  else {
    printError(withRemedy(error));
    process.exitCode = error instanceof CompereError && error.code === 'usage' ? 2 : 1;
  }
}
// An open stdin or a kept-alive connection must not hold the process once its work is done.
const exit = () => process.stdout.write('', () => process.exit());
process.stderr.write('', exit);
setTimeout(exit, LAST_LOGS);

/** Any command may meet a disk that will not take what it writes. */
function withRemedy(error: unknown): string {
  const message = explain(error);
  if (isDiskFull(error))
    return `${message}. Free some space, or set COMPERE_HOME to a folder on another disk.`;
  if (isForbidden(error)) return `${message}. Check its permissions, or set COMPERE_HOME to another folder.`;
  return message;
}
