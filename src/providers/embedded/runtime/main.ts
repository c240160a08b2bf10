// The model's own process. It runs one job at a time, in the order that they came.
import { CompereError, messageOf, usageError } from '../../../base/errors.ts';
import { Replier } from '../reply/replier.ts';
import { loadDecoders } from './decoder.ts';
import type { Job, Report, Request, Setup } from './messages.ts';

const setup: Setup = JSON.parse(process.argv[2] ?? '');
const report = (message: Report) => process.send?.(message);
const jobs = new Map<number, AbortController>();
/** Whether the model has read a prompt yet. Only the first is saved, since the file is large. */
let used = false;
/** Aborted by each request for a reply, so that the preloads before it give way. */
let preloads = new AbortController();

const loading = loadDecoders(setup).catch((error) => {
  throw usageError(
    `Could not load the model ${setup.path}: ${messageOf(error)}.`,
    'Check that it is a chat model in GGUF format and that memory is free, or use --llm-base-url.',
  );
});
let queue: Promise<unknown> = loading.catch(() => {});

async function run(id: number, job: Job, signal: AbortSignal, giveWay: AbortSignal): Promise<void> {
  try {
    const model = new Replier(await loading);
    signal.throwIfAborted();
    const first = !used;
    used ||= job.type !== 'load';
    if (job.type === 'preload') {
      if (first && !job.prompt.isPersonal) await model.prepare(job.prompt, signal);
      await model.preload(job.prompt, AbortSignal.any([signal, giveWay])).catch((error) => {
        if (error !== giveWay.reason) throw error;
      });
    }
    if (job.type === 'generate') {
      const events = model.generate(job.prompt, signal, job.maxTokens);
      for await (const event of events) report({ id, type: 'event', event });
    }
    report({ id, type: 'done' });
  } catch (error) {
    const { code, message, remedy } =
      error instanceof CompereError
        ? error
        : new CompereError('failed', `The embedded model failed: ${messageOf(error)}`);
    report({ id, type: 'failed', code, message, remedy });
  } finally {
    jobs.delete(id);
  }
}

process.on('message', (request: Request) => {
  if (request.type === 'abort') return jobs.get(request.id)?.abort();
  const job = new AbortController();
  jobs.set(request.id, job);
  if (request.type === 'generate') {
    preloads.abort();
    preloads = new AbortController();
  }
  const giveWay = preloads.signal;
  queue = queue.then(() => run(request.id, request, job.signal, giveWay));
});

// `process.exit` would wait for llama.cpp's threads, and there is nothing to save.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C reaches the whole process group, but what it means is for the parent to decide.
process.on('SIGINT', () => {});
