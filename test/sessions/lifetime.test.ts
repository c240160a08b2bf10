import { expect, test, vi } from 'vitest';
import { deferred } from '../../src/base/abort.ts';
import { Compactor } from '../../src/conversation/compactor.ts';
import { SharedParts } from '../../src/runtime/shared-parts.ts';
import { testApi } from '../api/support.ts';
import { startCli } from '../support/cli.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { obedientModel } from '../support/model-server.ts';
import { testNode, visit } from '../support/node.ts';
import { scratchFolder } from '../support/scratch.ts';
import { scriptedVoice } from '../support/scripted.ts';
import { talk } from '../support/talk.ts';
import { serveWebhook } from '../support/webhook.ts';

const DAY = 86_400_000;

test('the session of `interactive start` goes on after its server is killed', async () => {
  const env = { COMPERE_HOME: scratchFolder(), TMPDIR: scratchFolder() };
  const { mock, flags } = await obedientModel();
  const start = async () => {
    const cli = startCli(
      [
        'interactive',
        'start',
        '--no-open',
        '--json',
        '--port',
        '0',
        '--tools',
        '[]',
        '-i',
        'Be curt.',
        ...flags,
      ],
      { env },
    );
    return { ...cli, link: new URL((await cli.next(undefined, 100_000)).url) };
  };
  const first = await start();
  const before = await visit(first.link.href);
  await before.ask('One');
  first.child.kill('SIGKILL');
  await first.exited;

  const { link } = await start();
  const after = await visit(link.origin + first.link.pathname, before.lastSeq());
  expect([await after.ask('Two'), after.events[0].role]).toEqual(['I got: Two', 'operator']);
  expect(JSON.stringify(mock.getLastRequest()?.body)).toMatch(/Be curt.*I got: One/);
}, 200_000);

test('a second server on one SQLite home waits for a running call, and keeps its result', async () => {
  const paid = deferred();
  const tool = await serveWebhook((response) => paid.promise.then(() => response.end('paid')));
  const env = { COMPERE_HOME: scratchFolder() };
  const clocks = [new FakeClock(), new FakeClock()];
  const [one, other] = [await testApi({ env, clock: clocks[0] }), await testApi({ env, clock: clocks[1] })];
  const webhooks = [{ name: 'pay', description: 'Pays.', url: tool.url, require_approval: 'never' }];
  const visitor = await one.talk({ tools: [], webhooks });
  visitor.send({ type: 'text', text: '["pay", {}]' });
  await vi.waitUntil(() => tool.requests.length);

  // The holder's heartbeat comes just after the other's, so its answer takes nearly two of them.
  const asked = vi.spyOn(other.cluster.peers, 'ask');
  const moving = visit(`${other.url}/c/${visitor.token}`);
  await vi.waitUntil(() => asked.mock.calls.length);
  const beat = async () => {
    for (const clock of clocks.toReversed()) await clock.advance(1000);
  };
  await beat();
  await beat();
  paid.resolve();
  await visitor.until('reply_end');
  for (let beats = 0; beats < 4; beats++) await beat();
  expect((await (await moving).until('tool_result')).ok).toBe(true);
});

test("turns that were used up before midnight are a new day's after it", async () => {
  const clock = new FakeClock();
  await clock.advance(DAY - 120_000);
  const node = await testApi({ clock });
  const visitor = await node.talk({ agent_id: (await node.agent({ limits: { daily: { turns: 1 } } })).id });
  await visitor.ask('One');
  // Nothing is counted, and so no total is read again, while nobody is connected.
  visitor.socket.close();
  await vi.waitUntil(() => !node.cluster.live.get(visitor.id)!.isAttended);
  await clock.advance(120_000);
  expect(await (await visit(visitor.url, visitor.lastSeq())).ask('Two')).toBe('You said: Two');
});

test('a restart asks the voice for nothing, stores no conversation, and is ready only once its agents are', async () => {
  const env = { COMPERE_HOME: scratchFolder() };
  const before = await testApi({ env });
  for (const greeting of ['One.', 'Two.', 'Three.'])
    await before.ok(`POST /v1/agents/${(await before.agent({ greeting })).id}/routes`, {});
  await before.close();

  const loaded = deferred<any>();
  const voice = scriptedVoice();
  const speak = vi.spyOn(voice, 'speak');
  const { url, api } = await testNode({ env, voice: loaded.promise });
  expect(await (await fetch(`${url}/readyz`)).json()).toMatchObject({
    status: 503,
    detail: expect.stringContaining('loading'),
  });
  expect((await api('GET /v1/conversations')).data).toEqual([]);
  loaded.resolve(voice);
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
  expect(speak).not.toHaveBeenCalled();
});

test('providers that nobody uses are let go, and those in use are kept', async () => {
  const parts = new SharedParts();
  const closed: unknown[] = [];
  const get = (name: unknown, use?: AbortSignal) =>
    parts.get(name, async () => ({ close: () => closed.push(name) }), use);
  const [kept, inUse] = [await get('kept'), await get('in use', new AbortController().signal)];
  for (let request = 0; request < 40; request++) await get(request, AbortSignal.abort());
  await vi.waitFor(() => expect(closed).toEqual([0, 1, 2, 3, 4, 5, 6, 7]));
  expect([(await get('kept')) === kept, (await get('in use')) === inUse]).toEqual([true, true]);
});

test('a reply that breaks outside the model is reported, and the next turn works', async () => {
  const t = await talk(['Hello.', 'Again.'], { sound: false });
  vi.spyOn(Compactor.prototype, 'afterReply').mockImplementationOnce(() => {
    throw new Error('A fault of ours.');
  });
  await t.type('One');
  expect(await t.conversation.waiting()).toBe('turn');
  await t.type('Two');
  expect([t.of('notice')[0].message, t.of('reply_end').map(({ outcome }) => outcome)]).toEqual([
    'A fault of ours.',
    ['failed', 'complete'],
  ]);
});
