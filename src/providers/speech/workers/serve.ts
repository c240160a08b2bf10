import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../../base/errors.ts';

export type Reply<Result> = { result: Result } | { error: string };

/** The thread's side of a `ModelWorker`. Answers requests in order, and returns when told to close. */
export async function serve<Request, Result>(answer: (request: Request) => Promise<Result>): Promise<void> {
  if (!parentPort) throw new Error('This file runs only as a worker.');
  for await (const [request] of on(parentPort, 'message')) {
    if (request === null) return;
    const reply: Reply<Result> = await answer(request).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error) }),
    );
    parentPort.postMessage(reply);
  }
}
