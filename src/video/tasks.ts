// Building and rendering take seconds of processor at a stretch, so each runs in a process of its own.
import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { CompereError, type ErrorCode, type Warn } from '../base/errors.ts';
import { packageFile } from '../base/package.ts';
import type { TASKS } from './task-process.ts';

/** How a task tells of itself. `share` runs from 0 to 1. */
export interface Reporter {
  onProgress(share: number): void;
  warn: Warn;
}

export type TaskMessage =
  | { progress: number }
  | { warning: string }
  | { result: unknown }
  | { failure: { code: ErrorCode; message: string; remedy?: string } };

type Tasks = typeof TASKS;

export async function runTask<Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  { signal, onProgress, warn }: Partial<Reporter> & { signal: AbortSignal },
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  signal.throwIfAborted();
  // Its output is kept from ours: LiteRT reports on every graphics card that it did not find.
  const child = fork(packageFile('dist/video/task-process.js'), {
    serialization: 'advanced',
    stdio: 'ignore',
    execArgv: [],
  });
  const exited = once(child, 'exit');
  const gone = new AbortController();
  child.once('close', () => gone.abort());
  try {
    child.send({ name, input });
    for await (const [sent] of on(child, 'message', { signal: AbortSignal.any([signal, gone.signal]) })) {
      const message: TaskMessage = sent;
      if ('result' in message) return message.result as Awaited<ReturnType<Tasks[Name]>>;
      if ('failure' in message)
        throw new CompereError(message.failure.code, message.failure.message, message.failure);
      if ('warning' in message) warn?.(message.warning);
      else onProgress?.(message.progress);
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof CompereError) throw error;
  } finally {
    child.kill('SIGKILL');
    await exited;
  }
  throw new CompereError('failed', `The ${name} stopped before it was done.`, {
    remedy: 'Check that the machine has 2 GB of memory free, and try again.',
  });
}
