import { Worker } from 'node:worker_threads';
import { onAbort } from '../../../base/abort.ts';
import { CompereError, messageOf } from '../../../base/errors.ts';
import type { Reply, ThreadData } from './serve.ts';

export interface Closable {
  close(): Promise<void>;
}

interface Job<Request, Result> {
  request: Request;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Far more than could be answered in useful time. */
const MAX_WAITING = 256;
/** Ending a thread inside native code aborts the process, so `process.exit()` waits this long for its job. */
const EXIT_PATIENCE = 15_000;
/** A small nursery is collected often, which frees the large buffers of finished jobs. */
const HEAP = { maxYoungGenerationSizeMb: 3 };

/**
 * A model on a thread of its own, which `serve` runs. Jobs wait on this side and go over one at a time,
 * so that one aborted before its turn costs nothing. A thread that dies is replaced for the next job.
 */
export class ModelWorker<Request extends object, Result> implements Closable {
  readonly #name: string;
  readonly #script: string;
  readonly #data: ThreadData<unknown>;
  readonly #waiting = new Set<Job<Request, Result>>();
  #running: Job<Request, Result> | undefined;
  #thread: Worker | undefined;
  #closing: Promise<void> | undefined;

  /** `name` begins a sentence, such as "The voice". */
  constructor(name: string, script: string, files: unknown) {
    this.#name = name;
    this.#script = script;
    this.#data = { files, busy: new Int32Array(new SharedArrayBuffer(4)) };
  }

  /** Loads the model and runs it once, since its first run is slow. Closes it if that fails. */
  async warmUp(request: Request): Promise<void> {
    try {
      await this.run(request);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async run(request: Request, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    if (this.#closing) throw this.#closedError();
    if (this.#waiting.size >= MAX_WAITING) {
      throw new CompereError('failed', `${this.#name} has more work than this machine can do.`, {
        remedy: 'Run fewer conversations at once, or use a speech server.',
        retryable: true,
      });
    }
    let stopListening: (() => void) | undefined;
    return new Promise<Result>((resolve, reject) => {
      const job = { request, resolve, reject };
      this.#waiting.add(job);
      stopListening =
        signal &&
        onAbort(signal, () => {
          this.#waiting.delete(job);
          reject(signal.reason);
        });
      this.#next();
    }).finally(() => stopListening?.());
  }

  /** Waiting jobs are refused, and the running one finishes. */
  close(): Promise<void> {
    this.#closing ??= new Promise((resolve) => {
      for (const job of this.#waiting) job.reject(this.#closedError());
      this.#waiting.clear();
      if (!this.#thread) return resolve();
      this.#thread.once('exit', () => resolve());
      if (!this.#running) this.#post(null);
    });
    return this.#closing;
  }

  #next(): void {
    if (this.#running) return;
    if (this.#closing) {
      if (this.#thread) this.#post(null);
      return;
    }
    const [job] = this.#waiting;
    if (!job) {
      this.#thread?.unref();
      return;
    }
    this.#waiting.delete(job);
    this.#running = job;
    this.#post(job.request);
  }

  /** Null tells the thread to free its model and end. */
  #post(request: Request | null): void {
    this.#thread ??= this.#spawn();
    this.#thread.ref();
    Atomics.store(this.#data.busy, 0, 1);
    this.#thread.postMessage(request);
  }

  #spawn(): Worker {
    // ONNX Runtime reads the real environment, which only the main thread can change.
    process.env.ORT_DISABLE_TELEMETRY = '1';
    const thread = new Worker(this.#script, { workerData: this.#data, execArgv: [], resourceLimits: HEAP });
    const waitUntilIdle = () => Atomics.wait(this.#data.busy, 0, 1, EXIT_PATIENCE);
    process.once('exit', waitUntilIdle);
    let crash: unknown;
    thread.on('message', (reply: Reply<Result>) => this.#settle(reply));
    thread.on('error', (error) => (crash = error));
    thread.on('exit', (code) => {
      process.off('exit', waitUntilIdle);
      this.#thread = undefined;
      this.#settle({ error: `its thread stopped (${crash ? messageOf(crash) : `exit code ${code}`})` });
    });
    return thread;
  }

  #settle(reply: Reply<Result>): void {
    const job = this.#running;
    this.#running = undefined;
    if ('result' in reply) job?.resolve(reply.result);
    else job?.reject(this.#failure(reply.error));
    this.#next();
  }

  #failure(cause: string): CompereError {
    return new CompereError('failed', `${this.#name} failed: ${cause}.`, {
      remedy: 'Try again. If it recurs, run `compere doctor`.',
      retryable: true,
    });
  }

  #closedError(): CompereError {
    return new CompereError('failed', `${this.#name} has been closed.`);
  }
}
