import { Worker } from 'node:worker_threads';
import * as z from 'zod/mini';
import { onAbort } from '../base/abort.ts';
import { messageOf } from '../base/errors.ts';
import { type JsonObject, parseJson } from '../base/json.ts';
import { packageFile } from '../base/package.ts';
import { LIMITS, type Limits } from './limits.ts';
import type { FromSandbox, ToSandbox } from './messages.ts';

/** One long native operation cannot be interrupted from within, so the thread is watched from here too. */
const WATCH_INTERVAL = 250;
const WATCH_GRACE = 2000;

const Request = z.union([
  z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()) }),
  z.object({ prompt: z.string() }),
]);
export type SandboxRequest = z.infer<typeof Request>;

export interface Job {
  code: string;
  tools: string[];
  /** What to add to `context`. `isFresh` says that the sandbox is new, and has nothing in it. */
  additions(isFresh: boolean): Promise<JsonObject>;
  /** A rejection becomes an error that the code can catch. */
  answer(request: SandboxRequest): Promise<unknown>;
}

export type JobResult = Omit<Extract<FromSandbox, { type: 'done' }>, 'type'>;

/** Runs model-written JavaScript in QuickJS, on a thread of its own, with no files, network or host objects. */
export class Sandbox {
  readonly #limits: Limits;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(limits = LIMITS) {
    this.#limits = limits;
  }

  /** Jobs take turns, and share their globals until one spoils them or is aborted. */
  run(job: Job, signal: AbortSignal): Promise<JobResult> {
    const result = this.#queue.then(() => this.#run(job, signal));
    this.#queue = result.catch(() => {});
    return result;
  }

  close(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #run(job: Job, signal: AbortSignal): Promise<JobResult> {
    signal.throwIfAborted();
    const additions = JSON.stringify(await job.additions(!this.#worker));
    const worker = (this.#worker ??= this.#start());
    const send = (message: ToSandbox) => worker.postMessage(message);
    const started = worker.performance.eventLoopUtilization();
    let stopWatching = () => {};

    const result = await new Promise<JobResult>((resolve) => {
      const spoil = (error: string) => resolve({ printed: '', error, spoiled: true });
      const onError = (error: unknown) => spoil(`The sandbox failed: ${messageOf(error)}`);
      const onMessage = async (message: FromSandbox) => {
        if (message.type === 'done') resolve(message);
        else send({ type: 'answer', id: message.id, ...(await answer(job, message.json)) });
      };
      const watch = setInterval(() => {
        const { active } = worker.performance.eventLoopUtilization(started);
        if (active > this.#limits.computeMs + WATCH_GRACE)
          spoil(`The code ran for more than ${this.#limits.computeMs / 1000} s.`);
      }, WATCH_INTERVAL);
      const stopListening = onAbort(signal, () => spoil('The code was interrupted.'));
      stopWatching = () => {
        clearInterval(watch);
        stopListening();
        worker.off('message', onMessage).off('error', onError);
      };
      worker.on('message', onMessage).on('error', onError);
      send({ type: 'run', code: job.code, tools: job.tools, additions });
    });
    stopWatching();
    if (result.spoiled) this.close();
    return result;
  }

  #start(): Worker {
    const options = { workerData: this.#limits, env: {}, execArgv: [], resourceLimits: { stackSizeMb: 16 } };
    return new Worker(packageFile('dist/sandbox/thread.js'), options).on('error', () => {});
  }
}

async function answer(job: Job, json: string): Promise<{ ok: boolean; json: string }> {
  try {
    const request = Request.safeParse(parseJson(json)).data;
    if (!request) throw new Error("A tool's arguments must be one object.");
    return { ok: true, json: JSON.stringify((await job.answer(request)) ?? null) };
  } catch (error) {
    return { ok: false, json: JSON.stringify(messageOf(error)) };
  }
}
