import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { ModelWorker } from '../../src/providers/speech/workers/model-worker.ts';

function start(script = 'counting-thread.js') {
  const path = fileURLToPath(new URL(`fixtures/${script}`, import.meta.url));
  const worker = new ModelWorker<{ action?: string }, { served: number }>('The counter', path, {});
  onTestFinished(() => worker.close());
  return worker;
}

it('drops work that is aborted before its turn', async () => {
  const worker = start();
  const abort = new AbortController();
  const jobs = [worker.run({}), worker.run({}, abort.signal), worker.run({})];
  abort.abort('late');
  expect(await Promise.allSettled(jobs)).toMatchObject([
    { value: { served: 1 } },
    { reason: 'late' },
    { value: { served: 2 } },
  ]);
});

it('keeps the thread after a job that fails', async () => {
  const worker = start();
  await worker.run({});
  await expect(worker.run({ action: 'throw' })).rejects.toThrow('The counter failed: bad input.');
  expect(await worker.run({})).toEqual({ served: 2 });
});

it('replaces a thread that dies, and loses only the job that it held', async () => {
  const worker = start();
  const [died, next] = [worker.run({ action: 'exit' }), worker.run({})];
  await expect(died).rejects.toThrow('its thread stopped (exit code 3)');
  expect(await next).toEqual({ served: 1 });
});

it('says why a thread could not start', async () => {
  await expect(start('missing.js').warmUp({})).rejects.toThrow(/The counter failed.*missing\.js/);
});

it('refuses work past its bound, and on closing finishes only the running job', async () => {
  const worker = start();
  const outcomes = Promise.allSettled(Array.from({ length: 300 }, () => worker.run({})));
  await worker.close();
  const [running, waiting, ...rest] = (await outcomes).map((job: any) => job.value ?? job.reason.message);
  expect([running, waiting]).toEqual([{ served: 1 }, 'The counter has been closed.']);
  expect(rest.at(-1)).toContain('more work than this machine can do');
  await expect(worker.run({})).rejects.toThrow('closed');
});
