import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { onAbort } from '../../base/abort.ts';
import { CompereError } from '../../base/errors.ts';
import { Channel } from '../../base/flow.ts';
import { packageFile } from '../../base/package.ts';
import type { ModelEvent } from '../../reasoning/model.ts';
import type { Job, Report, Request, Setup } from './runtime/messages.ts';

const MAX_WAITING_JOBS = 64;
const KEPT_LOG_CHARACTERS = 500;
const USE_A_SERVER = 'use a model server with --llm-base-url.';

/** Keeps llama.cpp in a process of its own, and starts another when the next job follows a crash. */
export class ModelProcess {
  readonly #setup: Setup;
  readonly #jobs = new Map<number, Channel<ModelEvent>>();
  #child: ChildProcess | undefined;
  #lastId = 0;
  #closed = false;

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  async *run(job: Job, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    signal.throwIfAborted();
    if (this.#closed) throw closedError();
    if (this.#jobs.size >= MAX_WAITING_JOBS) {
      throw new CompereError('refused', `${MAX_WAITING_JOBS} replies are waiting for the embedded model.`, {
        remedy: `For this many conversations, ${USE_A_SERVER}`,
        retryable: true,
      });
    }
    const child = (this.#child ??= this.#start());
    // A send fails only when the process has gone, and its end fails the job.
    const send = (request: Request) => child.send(request, () => {});
    const id = ++this.#lastId;
    const events = new Channel<ModelEvent>();
    const leave = () => this.#jobs.delete(id) && send({ id, type: 'abort' });
    this.#jobs.set(id, events);
    send({ id, ...job });
    const stop = onAbort(signal, () => {
      events.fail(signal.reason);
      leave();
    });
    try {
      yield* events;
    } finally {
      stop();
      leave();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    const child = this.#child;
    if (child?.kill('SIGKILL')) await once(child, 'close');
  }

  #start(): ChildProcess {
    const script = packageFile('dist/providers/embedded/runtime/main.js');
    const child = fork(script, [JSON.stringify(this.#setup)], {
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let log = '';
    const note = (text: string) => (log = (log + text).slice(-KEPT_LOG_CHARACTERS));
    child.stderr?.setEncoding('utf8').on('data', note);
    child.on('error', (error) => note(error.message));
    child.on('message', (report: Report) => this.#receive(report));
    child.on('close', (code, signal) => {
      this.#child = undefined;
      const error = this.#closed ? closedError() : crashError(signal ?? `exit code ${code}`, log);
      for (const events of this.#jobs.values()) events.fail(error);
      this.#jobs.clear();
    });
    return child;
  }

  #receive(report: Report): void {
    const events = this.#jobs.get(report.id);
    if (report.type === 'event') events?.push(report.event);
    else if (report.type === 'done') events?.close();
    else events?.fail(new CompereError(report.code, report.message, { remedy: report.remedy }));
    if (report.type !== 'event') this.#jobs.delete(report.id);
  }
}

function closedError(): CompereError {
  return new CompereError('failed', 'The embedded model has been closed.');
}

function crashError(how: string, log: string): CompereError {
  return new CompereError('failed', `The embedded model stopped unexpectedly (${how}).`, {
    remedy: `It restarts for the next reply. If this recurs, free some memory or ${USE_A_SERVER}`,
    retryable: true,
    cause: log,
  });
}
