import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { branch } from '../../base/abort.ts';
import { systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/errors.ts';
import { packageFile } from '../../base/package.ts';
import type { DocumentFile } from './files.ts';
import type { Reading } from './thread.ts';

const MOST_SECONDS = 120;
const MOST_HEAP_MB = 1024;

/** Reads files one at a time on another thread. A file that hangs or swells costs only that thread. */
export class Reader {
  #thread: Worker | undefined;

  async read(file: DocumentFile, signal: AbortSignal): Promise<Reading> {
    this.#thread ??= new Worker(packageFile('dist/retrieval/documents/thread.js'), {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
    });
    const work = branch(signal);
    const cancel = systemClock.after(MOST_SECONDS * 1000, () => work.abort());
    try {
      this.#thread.postMessage(file);
      const [reading] = await once(this.#thread, 'message', { signal: work.signal });
      return reading;
    } catch (error) {
      const cause = work.signal.aborted ? `it took more than ${MOST_SECONDS} seconds` : messageOf(error);
      await this.close();
      signal.throwIfAborted();
      return { fault: `${cause}. Split it, or save it again.` };
    } finally {
      cancel();
      work.abort();
    }
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.terminate();
  }
}
