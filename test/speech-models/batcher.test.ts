import { expect, it } from 'vitest';
import { Batcher, Microphone } from '../../src/providers/speech/silero/batcher.ts';
import { WINDOW_SAMPLES } from '../../src/providers/speech/silero/shapes.ts';
import { FakeClock } from '../support/fake-clock.ts';

it('waits briefly for the other active microphones, and not for those at rest', async () => {
  const clock = new FakeClock();
  const sizes: number[] = [];
  const batcher = new Batcher(async ({ windows, states }) => {
    sizes.push(windows.length / WINDOW_SAMPLES);
    return { voices: new Float32Array(2), states };
  }, clock);
  const [first, second] = [new Microphone(), new Microphone()];

  await batcher.judge(first);
  await Promise.all([batcher.judge(second), batcher.judge(first)]);
  expect(sizes).toEqual([1, 2]);

  const alone = batcher.judge(first);
  expect(sizes).toEqual([1, 2]);
  await clock.advance(12);
  await alone;

  batcher.rest(second);
  await batcher.judge(first);
  expect(sizes).toEqual([1, 2, 1, 1]);
});
