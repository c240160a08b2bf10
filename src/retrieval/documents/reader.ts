import { type ChildProcess, fork } from 'node:child_process';
import { onAbort, until } from '../../base/abort.ts';
import { systemClock } from '../../base/clock.ts';
import { CompereError, messageOf } from '../../base/errors.ts';
import { packageFile } from '../../base/package.ts';
import type { Content, Reading } from './thread.ts';

const MOST_SECONDS = 120;
const MOST_WAITING = 32;

/** All readers take turns, so that many uploads at once cost no more memory than one. */
const queue = { last: Promise.resolve() as Promise<unknown>, length: 0 };

/** Reads documents in another process. One that hangs or swells costs only that process. */
export class Reader {
  #process: ChildProcess | undefined;

  async read(content: Content, signal: AbortSignal): Promise<Reading> {
    if (queue.length >= MOST_WAITING) {
      throw new CompereError('refused', `${MOST_WAITING} documents are already waiting to be read.`, {
        remedy: 'Try again when they are done.',
        retryable: true,
      });
    }
    queue.length++;
    const reading = queue.last.then(() => this.#read(content, signal)).finally(() => queue.length--);
    queue.last = reading.catch(() => {});
    return until(reading, signal);
  }

  close(): void {
    this.#process?.kill('SIGKILL');
    this.#process = undefined;
  }

  #read(content: Content, signal: AbortSignal): Promise<Reading> {
    signal.throwIfAborted();
    if (!this.#process?.connected) this.#process = start();
    const child = this.#process;
    return new Promise((resolve) => {
      const finish = (reading: Reading) => {
        cancelTimer();
        stopListening();
        child.off('message', finish).off('exit', died).off('error', failed);
        if (!('fault' in reading && reading.isFatal)) return resolve(reading);
        this.close();
        resolve({ fault: `${reading.fault}. Split it, or save it again.` });
      };
      const giveUp = (cause: string) => finish({ fault: cause, isFatal: true });
      const died = () => giveUp('the process that read it was ended');
      const failed = (error: unknown) => giveUp(messageOf(error));
      const cancelTimer = systemClock.after(MOST_SECONDS * 1000, () =>
        giveUp(`it took more than ${MOST_SECONDS} seconds`),
      );
      const stopListening = onAbort(signal, died);
      child.on('message', finish).on('exit', died).on('error', failed).send(content);
    });
  }
}

function start(): ChildProcess {
  const options = { execArgv: [], serialization: 'advanced' as const, stdio: 'ignore' as const };
  // An error between two readings concerns neither.
  return fork(packageFile('dist/retrieval/documents/process.js'), options).on('error', () => {});
}
