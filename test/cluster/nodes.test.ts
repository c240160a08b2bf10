import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { deferred } from '../../src/base/abort.ts';
import { collect } from '../../src/base/flow.ts';
import { makeModel } from '../faces/support.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { testNode, visit } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { serveWebhook } from '../support/webhook.ts';

const postgres = usePostgres();

/** Books when it is asked to, and otherwise says how many turns it has been told of. */
const booking = () =>
  scriptedModel(({ messages }: any) => {
    const last = messages.at(-1);
    if (last.text === 'Book it') return call('webhook/book');
    if (last.text === 'Think') return new Promise(() => {});
    if (last.role === 'tool') return `Result: ${last.results[0].text}`;
    return `${messages.filter(({ role }: any) => role === 'user').length} so far.`;
  });

async function twoNodes(options: any = {}) {
  const released = deferred();
  const tool = await serveWebhook((response) => released.promise.then(() => response.end('booked')));
  const webhooks = [
    { name: 'book', description: 'Books.', url: tool.url, require_approval: options.approval ?? 'never' },
  ];
  const profiles = { guide: { origins: ['https://museum.example'], webhooks } };
  const databaseUrl = await postgres.database();
  const node = () => testNode({ ...options, databaseUrl, profiles, model: booking() });
  const [a, b] = [await node(), await node()];
  const knock = (at = a, door = 'guide') => fetch(`${at.url}/a/${door}/sessions`, { method: 'POST' });
  const enter = async (door?: string) => ((await (await knock(a, door)).json()) as any).link;
  const facts = async () => {
    const [{ id }] = (await b.api('GET /v1/conversations')).data;
    return (await collect<any>(b.host.store.conversations.read(id, 0))).map(({ fact }) => fact);
  };
  return { a, b, tool, knock, enter, facts, databaseUrl, finishTool: released.resolve };
}

describe('on PostgreSQL', () => {
  test('a session goes on at whichever node its visitor reaches, and a resent turn is taken once', async () => {
    const { a, b, enter } = await twoNodes();
    const path = await enter();
    const first = await visit(b.url + path);
    first.send({ type: 'text', text: 'One', receipt: 'r1' });
    await first.until('reply_end');
    const second = await visit(a.url + path, first.lastSeq());
    expect(await first.closed).toBe(1012);
    second.send({ type: 'text', text: 'One', receipt: 'r1' });
    await second.until('receipt');
    expect(await second.ask('Two')).toBe('2 so far.');
    expect([a.cluster.live.size, b.cluster.live.size, a.warnings, b.warnings]).toEqual([1, 0, [], []]);
  });

  test('a move waits for a running call, so that its result is kept', async () => {
    const { a, b, enter, tool, finishTool } = await twoNodes();
    const path = await enter();
    (await visit(a.url + path)).send({ type: 'text', text: 'Book it' });
    await vi.waitUntil(() => tool.requests.length);
    const asked = vi.spyOn(b.cluster.peers, 'ask');
    const moving = visit(b.url + path);
    await vi.waitUntil(() => asked.mock.calls.length > 1, 20_000);
    finishTool();
    expect((await (await moving).until('tool_result')).ok).toBe(true);
    expect(tool.requests).toHaveLength(1);
  });

  test('an approval for the conversation moves with it', async () => {
    const { a, b, enter, tool, finishTool } = await twoNodes({ approval: 'sometimes' });
    const path = await enter();
    const first = await visit(a.url + path);
    finishTool();
    first.send({ type: 'text', text: 'Book it' });
    first.send({
      type: 'answer',
      id: (await first.until('question')).id,
      answer: { choice: 'conversation' },
    });
    await first.until('reply_end');
    const second = await visit(b.url + path, first.lastSeq());
    expect([await second.ask('Book it'), tool.requests.length]).toEqual(['Result: booked', 2]);
  });

  test('a turn that was left unanswered is answered after the move', async () => {
    const { a, b, enter } = await twoNodes();
    const path = await enter();
    const first = await visit(a.url + path);
    first.send({ type: 'text', text: 'Think' });
    await first.until('user');
    expect((await (await visit(b.url + path)).until('text')).text).toBe('1 so far.');
  });

  test('a node that has stopped answering is fenced out, and its call is never sent again', async () => {
    const { a, b, enter, tool, finishTool, facts } = await twoNodes();
    const path = await enter();
    const first = await visit(a.url + path);
    first.send({ type: 'text', text: 'Book it' });
    await vi.waitUntil(() => tool.requests.length);
    a.cluster.peers.serve({ release: () => new Promise(() => {}) });
    const second = await visit(b.url + path);
    finishTool();
    expect((await second.until('tool_result')).error).toContain('not known whether');
    expect((await second.until('phrase')).text).toContain('lost the connection');
    await first.closed;
    expect([
      tool.requests.length,
      (await facts()).filter(({ type }) => type === 'tool_settled').length,
    ]).toEqual([1, 1]);
  });

  test('say, an app request and stop reach the holder from another node', async () => {
    const { a, b, enter, facts } = await twoNodes();
    const path = await enter();
    const visitor = await visit(a.url + path);
    const [{ session_id: id }] = (await b.api('GET /v1/interactive/list')).data;
    expect(
      (await b.api(`POST /v1/interactive/session/${id}/say`, { text: 'We close at five.' })).status,
    ).toBe(204);
    expect((await visitor.until('phrase')).text).toBe('We close at five.');
    const askApp = async (node: any) => {
      const body = JSON.stringify({ type: 'get_page', call: 'none' });
      return (await fetch(`${node.url}${path}/apps`, { method: 'POST', body })).json();
    };
    expect(await askApp(b)).toEqual(await askApp(a));
    expect((await b.api('POST /v1/interactive/stop_sessions', { session_ids: [id, 'other'] })).data).toEqual({
      stopped_sessions: [id],
    });
    expect([await visitor.closed, (await facts()).at(-1)]).toEqual([
      4000,
      { type: 'ended', reason: 'stopped' },
    ]);
  });

  test('an agent, its face and its link, made at one node, work at once at another', async () => {
    const { a, b, knock } = await twoNodes();
    const model = makeModel('oculus');
    await a.api('POST /v1/avatar/add_model', { name: 'Ada', model: model.toString('base64') });
    const origins = ['https://shop.example'];
    const agent = (await a.api('POST /v1/agents', { name: 'Shop', avatar_id: 'ada', tools: [], origins }))
      .data;
    const link = (await a.api(`POST /v1/agents/${agent.id}/routes`, {})).data;
    const path = ((await (await knock(b, link.id)).json()) as any).link;
    const visitor = await visit(b.url + path);
    expect(Buffer.from(await (await fetch(`${b.url}${path}/face/model.glb`)).arrayBuffer())).toEqual(model);
    await expect.poll(() => b.cluster.published.sites()).toContain(origins[0]);
    await a.api(`POST /v1/agent-routes/${link.id}/revoke`);
    expect([await visitor.closed, (await knock(b, link.id)).status]).toEqual([4000, 404]);
  });

  test('limits hold across nodes', async () => {
    const { a, b, knock } = await twoNodes({ server: { maxVisitorsPerAddress: 3 } });
    const answers = await Promise.all([a, b, a, b, a, b].map((node) => knock(node)));
    expect(answers.filter(({ ok }) => ok)).toHaveLength(3);
  });

  test('a node takes no more than it holds, however many come at once', async () => {
    const { a, enter } = await twoNodes({ server: { maxSessions: 2 } });
    const paths = [await enter(), await enter(), await enter(), await enter()];
    await Promise.allSettled(paths.map((path) => visit(a.url + path)));
    expect(a.cluster.live.size).toBe(2);
  });

  test('a queue of newcomers is bounded, and leaves the database to those inside', async () => {
    const { a, enter, knock, databaseUrl } = await twoNodes({ server: { maxVisitorsPerAddress: 15 } });
    const visitor = await visit(a.url + (await enter()));
    const slowNode = new pg.Client(databaseUrl);
    await slowNode.connect();
    onTestFinished(() => slowNode.end());
    await slowNode.query('begin; select from turnstiles for update');
    const opened = vi.spyOn(a.host.store.sessions, 'open');
    const knocks = Array.from({ length: 16 }, () => knock());
    await vi.waitUntil(() => opened.mock.calls.length >= 15, 20_000);
    expect(await visitor.ask('Hello')).toBe('1 so far.');
    expect((await Promise.race(knocks)).status).toBe(429);
    await slowNode.query('commit');
    expect((await Promise.all(knocks)).filter(({ ok }) => ok)).toHaveLength(14);
  });

  test('a conversation that is ending cannot be taken up at another node', async () => {
    const { a, b, enter, facts } = await twoNodes();
    const path = await enter();
    const visitor = await visit(a.url + path);
    const serversClosed = deferred();
    onTestFinished(() => serversClosed.resolve());
    const { conversation } = a.cluster.live.all()[0]!;
    vi.spyOn(conversation.tools.catalogue, 'close').mockReturnValue(serversClosed.promise);
    visitor.send({ type: 'end' });
    await visitor.closed;
    await expect(visit(b.url + path)).rejects.toThrow('404');
    expect(await facts()).toEqual([{ type: 'ended', reason: 'left' }]);
  });

  test('a holder that only looks quiet, after an outage, is still asked to let go', async () => {
    const clock = new FakeClock();
    const { a, b, enter } = await twoNodes({ clock });
    const path = await enter();
    await visit(a.url + path);
    const awake = clock.now;
    clock.now = () => awake() + 5000;
    const release = vi.fn(async () => true);
    a.cluster.peers.serve({ release });
    await visit(b.url + path);
    expect(release).toHaveBeenCalled();
  });

  test("a holder's own errors are kept from an app at another node", async () => {
    const { a, b, enter } = await twoNodes();
    const path = await enter();
    await visit(a.url + path);
    vi.spyOn(a.host.store.conversations, 'blob').mockRejectedValue(new Error('db.internal is on fire'));
    const body = JSON.stringify({ type: 'get_call', call: 'any' });
    const answer = await (await fetch(`${b.url}${path}/apps`, { method: 'POST', body })).text();
    expect([answer.includes('db.internal'), a.warnings]).toEqual([false, ['db.internal is on fire']]);
  });

  test('a draining node finishes the turn, takes no socket, and leaves the session for another', async () => {
    const { a, b, enter, tool, finishTool } = await twoNodes();
    const [path, other] = [await enter(), await enter()];
    const first = await visit(a.url + path);
    first.send({ type: 'text', text: 'Book it' });
    await vi.waitUntil(() => tool.requests.length);
    const drained = a.cluster.drain();
    expect((await fetch(`${a.url}/readyz`)).status).toBe(503);
    await expect(visit(a.url + other)).rejects.toThrow('503');
    finishTool();
    await drained.then(a.close);
    expect([await first.closed, first.of('text').at(-1).text]).toEqual([1012, 'Result: booked']);
    expect(await (await visit(b.url + path, first.lastSeq())).ask('And now?')).toBe('2 so far.');
  });

  test("a draining node waits for an app's call too", async () => {
    const { a, enter, tool, finishTool, facts } = await twoNodes();
    await visit(a.url + (await enter()));
    const { conversation } = a.cluster.live.all()[0]!;
    await conversation.ready();
    void conversation.tools.gate.call({ call: 'c1', tool: 'webhook/book', arguments: {}, app: 'shown' });
    await vi.waitUntil(() => tool.requests.length);
    const drained = a.cluster.drain();
    await fetch(`${a.url}/readyz`);
    finishTool();
    await drained;
    expect((await facts()).at(-1)).toMatchObject({ type: 'tool_settled', ok: true });
  });

  test('a turn is acknowledged only once it is stored, and no tool runs while the database is away', async () => {
    const { a, enter, tool, finishTool, facts } = await twoNodes();
    const visitor = await visit(a.url + (await enter()));
    finishTool();
    await postgres.stop('SIGQUIT');
    visitor.send({ type: 'text', text: 'Book it', receipt: 'r1' });
    await visitor.until('state', 2);
    expect((await fetch(`${a.url}/readyz`)).status).toBe(503);
    expect([visitor.of('receipt'), tool.requests]).toEqual([[], []]);
    await postgres.start();
    await visitor.until('reply_end');
    expect([visitor.of('receipt').length, tool.requests.length]).toEqual([1, 1]);
    expect((await facts()).filter(({ type }) => type === 'user_said')).toHaveLength(1);
  });
});

describe('on SQLite', () => {
  const usual = { guide: { origins: ['https://museum.example'], tools: [], greeting: 'Hello.' } };
  const enter = async (url: string, query = '') =>
    ((await (await fetch(`${url}/a/guide/sessions${query}`, { method: 'POST' })).json()) as any).link;

  test('a visitor goes on after a restart', async () => {
    const options = { profiles: usual, model: booking(), env: { COMPERE_HOME: scratchFolder() } };
    const before = await testNode(options);
    const path = await enter(before.url);
    const first = await visit(before.url + path);
    await first.until('reply_end');
    await first.ask('One');
    await before.cluster.drain().then(before.close);
    const after = await testNode(options);
    expect(await (await visit(after.url + path, first.lastSeq())).ask('Two')).toBe('2 so far.');
  });

  test("a dead server's kiosk log is erased by the next", async () => {
    const env = { COMPERE_HOME: scratchFolder() };
    // A node whose clock stands still does nothing more.
    const profiles = { guide: { ...usual.guide, kiosk: true } };
    const dead = await testNode({ profiles, env, clock: new FakeClock() });
    await (await visit(dead.url + (await enter(dead.url, '?kiosk')))).until('reply_end');
    const clock = new FakeClock();
    const next = await testNode({ profiles, env, clock });
    expect((await next.api('GET /v1/conversations')).data).toHaveLength(1);
    await clock.advance(45_000);
    await expect.poll(async () => (await next.api('GET /v1/conversations')).data).toEqual([]);
  });
});
