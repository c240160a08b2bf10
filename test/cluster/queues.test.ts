import { expect, test } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { EmbeddedLoad } from '../../src/runtime/embedded-load.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { testNode } from '../support/node.ts';

const { signal } = new AbortController();

/** Each embedded part as something that does one job at a time, in `ms` each. */
function partsOn(clock: FakeClock, ms: number) {
  const load = new EmbeddedLoad(clock);
  let last: Promise<any> = Promise.resolve();
  const job = () => (last = last.then(() => new Promise((resolve) => clock.after(ms, () => resolve('')))));
  async function* flow() {
    yield await job();
  }
  const voice = load.voice('kristin', { speak: flow } as any);
  const { recognizer } = load.hearing({ recognizer: { transcribe: job } } as any);
  const model = load.model({ name: 'embedded', generate: flow } as any);
  const use = {
    voice: () => collect(voice.speak('Hello', signal)),
    recogniser: () => recognizer.transcribe(new Int16Array(), signal),
    model: () => collect(model.generate({} as any, signal)),
  };
  return { load, use };
}

test.each(['voice', 'recogniser', 'model'] as const)(
  'newcomers wait while the %s is behind',
  async (part) => {
    const clock = new FakeClock();
    const profiles = { guide: { origins: ['https://museum.example'], tools: [] } };
    const { url, host } = await testNode({ profiles, clock });
    const { load, use } = partsOn(clock, 400);
    host.providers.queueDelay = () => load.delay;
    const knock = async () => (await fetch(`${url}/a/guide/sessions`, { method: 'POST' })).status;
    expect([await knock(), await knock()]).toEqual([201, 201]);

    for (let visitors = 0; visitors < 16; visitors++) void use[part]();
    await clock.advance(5000);
    expect(await knock()).toBe(429);
    await clock.advance(10_000);
    expect(await knock()).toBe(201);
  },
);

test('a slow job that keeps nobody waiting is no delay', async () => {
  const clock = new FakeClock();
  const { load, use } = partsOn(clock, 20_000);
  void use.model();
  await clock.advance(15_000);
  expect(load.delay).toBe(0);
});
