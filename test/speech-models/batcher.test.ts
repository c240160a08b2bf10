import { expect, it } from 'vitest';
import { deferred } from '../../src/base/abort.ts';
import { FRAME_SAMPLES } from '../../src/hearing/types.ts';
import { Batcher, Memory } from '../../src/providers/speech/silero/batcher.ts';
import { Microphone } from '../../src/providers/speech/silero/microphone.ts';
import { FakeClock } from '../support/fake-clock.ts';

const loudFrame = (level: number) => new Int16Array(FRAME_SAMPLES).map((_, i) => (i % 2 ? level : -level));

/** A batcher whose model hears a voice in everything, once `ready` has resolved. */
function batcherOn(clock: FakeClock, ready?: Promise<void>) {
  const batches: number[][] = [];
  const batcher = new Batcher(async ({ counts, states }) => {
    batches.push(counts);
    await ready;
    return { voices: counts.map((count) => new Array(count).fill(1)), states };
  }, clock);
  return { batcher, batches };
}

it('waits briefly for the other active microphones, and not for those at rest', async () => {
  const clock = new FakeClock();
  const { batcher, batches } = batcherOn(clock);
  const sizes = () => batches.map((counts) => counts.length);
  const judge = (memory: Memory) => batcher.judge(memory, [loudFrame(5000)]);
  const [first, second] = [new Memory(), new Memory()];

  await judge(first);
  await Promise.all([judge(second), judge(first)]);
  expect(sizes()).toEqual([1, 2]);

  const alone = judge(first);
  await clock.advance(11);
  expect(sizes()).toEqual([1, 2]);
  await clock.advance(1);
  await alone;

  batcher.rest(second);
  await judge(first);
  expect(sizes()).toEqual([1, 2, 1, 1]);
});

it('catches up in few runs after a slow one, and keeps the frames in order', async () => {
  const [clock, ready] = [new FakeClock(), deferred()];
  const { batcher, batches } = batcherOn(clock, ready.promise);
  const heard: number[] = [];
  const microphone = new Microphone(batcher, {
    signal: new AbortController().signal,
    onFrame: ({ samples }) => void heard.push(samples[1]!),
    onError: (error) => expect.fail(String(error)),
  });
  const levels = Array.from({ length: 12 }, (_, i) => 5000 + i);
  for (const level of levels) microphone.push(loudFrame(level));
  ready.resolve();
  await clock.advance(0);
  expect(batches).toEqual([[1], [8], [3]]);
  expect(heard).toEqual(levels);
});
