import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../base/errors.ts';

export type Reply<Result> = { result: Result } | { error: string };

export interface ThreadData<Files> {
  files: Files;
  /** Shared with the main thread, which sets it to 1 with each message. It is 0 once that is dealt with. */
  busy: Int32Array;
}

/** The thread's side of a `ModelWorker`. Answers requests in order, and returns when told to close. */
export async function serve<Request, Result>(answer: (request: Request) => Promise<Result>): Promise<void> {
  if (!parentPort) throw new Error('This file runs only as a worker.');
  process.once('exit', becomeIdle);
  for await (const [request] of on(parentPort, 'message')) {
    if (request === null) return;
    const reply: Reply<Result> = await answer(request).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error) }),
    );
    becomeIdle();
    parentPort.postMessage(reply);
  }
}

function becomeIdle(): void {
  const { busy }: ThreadData<unknown> = workerData;
  Atomics.store(busy, 0, 0);
  Atomics.notify(busy, 0);
}
