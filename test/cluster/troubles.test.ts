import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { startServer } from '../../src/server/server.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { testHost } from '../support/host.ts';
import { testNode, visit } from '../support/node.ts';
import { freePort } from '../support/ports.ts';
import { scriptedModel } from '../support/scripted.ts';

const FULL = new Error('database or disk is full');

async function oneNode(model = scriptedModel(() => 'Yes.')) {
  const clock = new FakeClock();
  const profiles = { guide: { origins: ['https://museum.example'], tools: [] } };
  const node = await testNode({ profiles, model, clock });
  const { store } = node.host;
  const knock = (query = '') => fetch(`${node.url}/a/guide/sessions${query}`, { method: 'POST' });
  async function enter(query?: string) {
    const link = node.url + ((await (await knock(query)).json()) as any).link;
    const { id } = (await node.cluster.sessions.byToken(link.split('/').at(-1)!))!;
    const facts = async () => (await collect<any>(store.conversations.read(id, 0))).map(({ fact }) => fact);
    return { link, id, facts, conversation: node.cluster.live.get(id)!.conversation };
  }
  return { ...node, store, clock, model, knock, enter };
}

test('a log longer than the send queue is replayed whole', async () => {
  const { enter, store, cluster } = await oneNode();
  const { link, id, conversation } = await enter();
  await conversation.release().then(() => cluster.live.gone(id));
  const fact = { type: 'user_said', text: 'x'.repeat(30_000), via: 'text' };
  const entries = Array.from({ length: 200 }, (_, at) => ({ seq: at + 1, at, version: 1, fact }));
  await store.conversations.append({ conversation: id, epoch: 1 }, entries);
  expect(await (await visit(link)).until('user', 200)).toMatchObject({ seq: 200 });
});

test('a command that is not logged is still obeyed once for its receipt', async () => {
  const { enter } = await oneNode(scriptedModel(() => new Promise(() => {})));
  const visitor = await visit((await enter()).link);
  visitor.send({ type: 'interrupt', receipt: 'r1' });
  visitor.send({ type: 'text', text: 'Think' });
  visitor.send({ type: 'interrupt', receipt: 'r1' });
  await visitor.until('receipt', 2);
  expect(visitor.of('reply_end')).toEqual([]);
});

test('a draining node starts no session, which it would have to wait for', async () => {
  const { enter, knock, cluster, clock } = await oneNode();
  const { link } = await enter();
  await clock.advance(16_000);
  await cluster.drain();
  expect((await knock()).status).toBe(503);
  const agent = cluster.agents.profile('guide')!;
  await expect(
    cluster.sessions.start(agent, { startedBy: 'command', role: 'operator', source: { inline: agent } }),
  ).rejects.toThrow('stopping');
  expect([cluster.live.size, (await fetch(`${link}/status`)).status]).toEqual([0, 204]);
});

test.each(['its visitor', 'the sweep'])('a session whose row outlives it is closed by %s', async (finder) => {
  const { enter, store, cluster, clock } = await oneNode();
  const { link, id, facts, conversation } = await enter();
  vi.spyOn(store.sessions, 'close').mockRejectedValueOnce(FULL);
  await conversation.end('limit').then(() => cluster.live.gone(id));
  const closed = vi.fn();
  cluster.live.events.on('closed', (_, reason) => closed(reason));
  if (finder === 'its visitor') await expect(visit(link)).rejects.toThrow('404');
  await clock.advance(32_000);
  expect([await facts(), closed.mock.calls]).toEqual([[{ type: 'ended', reason: 'limit' }], [['limit']]]);
});

test('a session whose log cannot be read can still be ended', async () => {
  const { enter, store, cluster } = await oneNode();
  const { id, conversation } = await enter();
  await conversation.release().then(() => cluster.live.gone(id));
  await store.conversations.append({ conversation: id, epoch: 1 }, [{ seq: 1, at: 0, version: 1, fact: {} }]);
  expect([await cluster.sessions.stop([id]), await store.sessions.list()]).toEqual([[id], []]);
});

test('a turn that cannot be stored is not acknowledged, nor tried without end', async () => {
  const { enter, store, clock } = await oneNode();
  const { link, facts } = await enter();
  const append = vi.spyOn(store.conversations, 'append').mockRejectedValue(FULL);
  const turn = { type: 'text', text: 'One', receipt: 'r1' };
  const tryOften = async () => {
    for (let tries = 0; tries < 30; tries++) {
      const visitor = await visit(link);
      visitor.send(turn);
      expect([await visitor.closed, visitor.of('receipt')]).toEqual([1012, []]);
    }
  };
  await expect(tryOften()).rejects.toThrow('503');
  append.mockRestore();
  await clock.advance(10_000);
  const visitor = await visit(link);
  visitor.send(turn);
  await visitor.until('receipt');
  expect((await facts()).filter(({ type }) => type === 'user_said')).toHaveLength(1);
});

test('a node is not ready while it cannot write', async () => {
  const { url, store, clock } = await oneNode();
  const beat = vi.spyOn(store.nodes, 'beat').mockRejectedValue(FULL);
  await clock.advance(1000);
  expect((await fetch(`${url}/readyz`)).status).toBe(503);
  beat.mockRestore();
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
});

test('a server that fails to start leaves no port or timer', async () => {
  const clock = new FakeClock();
  const { host } = await testHost({ clock });
  const port = await freePort();
  writeFileSync(join(host.home, 'servers'), '');
  await expect(startServer(host, { port })).rejects.toThrow('servers');
  expect(clock.pending).toBe(0);
  await expect(fetch(`http://127.0.0.1:${port}/healthz`)).rejects.toThrow();
});
