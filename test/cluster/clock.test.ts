import { expect, test } from 'vitest';
import { Allowance } from '../../src/base/allowance.ts';
import { timeOfDay } from '../../src/base/clock.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { testNode, visit } from '../support/node.ts';
import { scratchFolder } from '../support/scratch.ts';
import { scriptedModel } from '../support/scripted.ts';

const HOUR = 3_600_000;

/** Lets seconds pass with the machine's time wrong by `offset`, and gives how far ahead ours is after each. */
function machine() {
  let [steady, wrongBy] = [0, 0];
  const now = timeOfDay(
    () => steady,
    () => steady + wrongBy,
  );
  return (seconds: number, offset: number) =>
    Array.from({ length: seconds }, () => {
      [steady, wrongBy] = [steady + 1000, offset];
      return now() - steady;
    });
}

test('a brief jump of the clock is ignored', () => {
  const pass = machine();
  expect([...pass(2, HOUR), ...pass(10, 0), ...pass(2, -HOUR), ...pass(1, 0)]).toEqual(Array(15).fill(0));
});

test('a lasting change is followed, either way', () => {
  const pass = machine();
  expect(pass(7, HOUR)).toEqual([0, 0, 0, 0, 0, HOUR, HOUR]);
  expect(pass(7, 0).slice(-2)).toEqual([0, 0]);
});

test('a clock that is set back uses up no allowance', () => {
  const clock: any = { now: () => HOUR };
  const allowance = new Allowance(clock, { burst: 2, interval: 1000 });
  allowance.take();
  clock.now = () => 0;
  expect([allowance.take(), allowance.take(), allowance.wait]).toEqual([true, false, 1000]);
});

test('after a crash with the clock ahead, visitors resume and empty places are freed', async () => {
  const options = {
    profiles: { guide: { origins: ['https://museum.example'], tools: [] } },
    model: scriptedModel(() => 'Yes.'),
    env: { COMPERE_HOME: scratchFolder() },
  };
  const [ahead, clock] = [new FakeClock(), new FakeClock()];
  await ahead.advance(HOUR);
  const first = await testNode({ ...options, clock: ahead });
  const enter = async () =>
    ((await (await fetch(`${first.url}/a/guide/sessions`, { method: 'POST' })).json()) as any).link;
  const [returns, stays] = [await enter(), await enter()];
  await first.cluster.drain();
  await first.close();
  await first.host.store.nodes.beat('killed', HOUR, 200);

  const { url, host, cluster } = await testNode({ ...options, clock });
  expect(await (await visit(url + returns)).ask('Still there?')).toBe('Yes.');
  await clock.advance(32_000);
  expect((await fetch(`${url}${stays}/status`)).status).toBe(404);
  expect([await cluster.peers.others(), (await host.store.sessions.list()).length]).toEqual([[], 1]);
});
