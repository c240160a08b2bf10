import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { PROTOCOL } from '../../src/protocol/events.ts';
import { Hooks } from '../../src/store/hooks.ts';
import { testNode } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { serveWebhook } from '../support/webhook.ts';

const postgres = usePostgres();
const VISITORS = 4;
const SEEDS = process.env.SEEDS?.split(',').map(Number) ?? [1];

const step = fc.record({
  action: fc.oneof(
    { weight: 20, arbitrary: fc.constantFrom('speak', 'connect') },
    { weight: 4, arbitrary: fc.constantFrom('hangUp', 'leave', 'stop') },
    { weight: 1, arbitrary: fc.constantFrom('cutDatabase', 'restart') },
  ),
  who: fc.nat(VISITORS - 1),
  where: fc.nat(1),
  pause: fc.nat(15),
});

/** The seed fixes the steps, and not how they overlap. What is checked holds however they do. */
test.each(SEEDS)('two nodes keep their promises through random steps, seed %i', async (seed) => {
  const tool = await serveWebhook((response) => delay(5).then(() => response.end('booked')));
  const model = () =>
    scriptedModel(({ messages }: any) => {
      const { role, text } = messages.at(-1);
      return role === 'user' ? call('webhook/book', { text }) : 'Done.';
    });
  const parameters = { type: 'object', properties: { text: { type: 'string' } } };
  const webhooks = [
    { name: 'book', description: 'Books.', url: tool.url, parameters, require_approval: 'never' },
  ];
  const profiles = { guide: { origins: ['https://museum.example'], webhooks } };
  const databaseUrl = await postgres.database();
  const query = (text: string) => postgres.query(databaseUrl, text);
  // Events then stay in their table, to be counted.
  vi.spyOn(Hooks.prototype, 'withDue').mockResolvedValue([]);
  const start = () =>
    testNode({ databaseUrl, profiles, model: model(), server: { maxVisitorsPerAddress: 20 } });
  const nodes = [await start(), await start()];
  await nodes[0]!.api('POST /v1/webhooks', { url: tool.url });

  const visitors: any[] = [];
  const acknowledged: string[] = [];
  const kiosks: string[] = [];
  let turns = 0;
  async function connect(who: number, node: any) {
    if (!visitors[who]) {
      const agent = { ...node.cluster.agents.profile('guide'), isKiosk: who === 0 };
      const request = { startedBy: 'visitor', role: 'visitor', source: { agent: 'guide' }, client: 'here' };
      const { token, session } = await node.cluster.sessions.start(agent, request);
      if (who === 0) kiosks.push(session.id);
      visitors[who] = { token, id: session.id, outbox: new Set() };
    }
    const visitor = visitors[who];
    const socket = new WebSocket(`${node.url.replace('http', 'ws')}/c/${visitor.token}/socket`, PROTOCOL);
    socket.on('error', () => {});
    socket.on('message', (data) => {
      const { type, receipt } = JSON.parse(String(data));
      if (type === 'receipt' && visitor.outbox.delete(receipt) && who > 0) acknowledged.push(receipt);
      if (type !== 'hello') return;
      visitor.socket = socket;
      for (const text of visitor.outbox) socket.send(JSON.stringify({ type: 'text', text, receipt: text }));
    });
    await new Promise((resolve) => socket.once('message', resolve).once('close', resolve));
  }
  const actions: Record<string, (who: number, where: number) => unknown> = {
    connect: (who, where) => connect(who, nodes[where]),
    speak(who) {
      const text = `Turn ${++turns}.`;
      visitors[who]?.outbox.add(text);
      visitors[who]?.socket?.send(JSON.stringify({ type: 'text', text, receipt: text }));
    },
    hangUp: (who) => visitors[who]?.socket?.terminate(),
    leave: (who) => visitors.splice(who, 1, undefined)[0]?.socket?.send('{"type":"end"}'),
    stop: (who, where) =>
      nodes[where]!.cluster.sessions.stop([visitors.splice(who, 1, undefined)[0]?.id ?? '']),
    cutDatabase: () =>
      query(`select pg_terminate_backend(pid) from pg_stat_activity
        where datname = current_database() and application_name = 'compere'`),
    async restart(_, where) {
      const old = nodes[where]!;
      nodes[where] = await start();
      await old.cluster.drain().then(old.close);
    },
  };

  await actions.connect!(1, 0);
  await actions.speak!(1, 0);
  await vi.waitUntil(() => acknowledged.length && tool.requests.length, 20_000);

  // A step may well fail, since nodes and the database come and go. It must settle, though.
  const underWay: Promise<unknown>[] = [];
  for (const { action, who, where, pause } of fc.sample(step, { seed, numRuns: 150, unbiased: true })) {
    const work = (async () => actions[action]!(who, where))().catch(() => {});
    underWay.push(work);
    await (pause < 5 ? work : delay(pause));
  }
  await Promise.all(underWay);
  await vi.waitFor(async () => {
    const open = await query('select id from sessions');
    await nodes[0]!.cluster.sessions.stop(open.map(({ id }) => id));
    expect([open, nodes.map(({ cluster }) => cluster.live.size)]).toEqual([[], [0, 0]]);
  }, 20_000);

  const entries = await query('select conversation, fact from entries order by conversation, seq');
  const facts = entries.map(({ conversation, fact }) => ({ conversation, ...JSON.parse(fact) }));
  const ofType = (type: string) => facts.filter((fact) => fact.type === type);
  const said = ofType('user_said').map(({ text }) => text);
  const booked = tool.requests.map(({ body }: any) => body.text);
  expect(said).toEqual(expect.arrayContaining(acknowledged));
  expect([said, booked]).toEqual([[...new Set(said)], [...new Set(booked)]]);
  expect(ofType('tool_settled')).toHaveLength(ofType('tool_requested').length);
  expect(facts.filter(({ conversation }) => kiosks.includes(conversation))).toEqual([]);
  const last = new Map(facts.map((fact) => [fact.conversation, fact]));
  expect(ofType('ended')).toEqual([...last.values()]);
  const events = (await query('select body from deliveries')).map(({ body }) => JSON.parse(body));
  const told = (type: string) =>
    events.flatMap((event) => (event.event_type === type ? event.session_id : []));
  expect(told('start_conversation').length).toBeGreaterThan(0);
  expect(told('end_conversation').sort()).toEqual(told('start_conversation').sort());
});
