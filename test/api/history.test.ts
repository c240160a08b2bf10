import { expect, test, vi } from 'vitest';
import { timeline } from '../../src/history/timeline.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { httpMock } from '../support/mcp.ts';
import { usePostgres } from '../support/postgres.ts';
import { storeConversation, turnFacts } from './records.ts';
import { base64, refusal, testApi } from './support.ts';

const DAY = 86_400_000;
const postgres = usePostgres();
const onBoth = test.each(['SQLite', 'PostgreSQL']);
const urlOf = (database: string) => (database === 'SQLite' ? undefined : postgres.database());

async function allPages(api: any, route: string) {
  const items = [];
  for (let after = ''; ; ) {
    const { data, next } = await api(`${route}${after}`);
    items.push(...data);
    if (!next) return items;
    after = `&after=${next}`;
  }
}

test('a conversation is read, exported and erased', async () => {
  const { api, ok, talk, stored } = await testApi();
  const { url } = await httpMock();
  const visitor = await talk({ greeting: 'Welcome.', tools: [{ name: 'shop', url }] });
  const at = `/v1/conversations/${visitor.id}`;
  await visitor.ask('My name is Zebedee');
  const content = [{ type: 'image', mimeType: 'image/png', data: base64('Zebedee smiling') }];
  visitor.send({ type: 'text', text: JSON.stringify(['raw', { result: { content } }]) });
  visitor.send({ type: 'answer', id: (await visitor.until('question')).id, answer: { choice: 'once' } });
  await vi.waitUntil(
    () =>
      visitor.of('text').at(-1).text === 'Done.' &&
      visitor.events.findLast(({ seq }) => seq).type === 'reply_end',
    20_000,
  );

  expect(await ok(`GET ${at}`)).toMatchObject({ title: 'My name is Zebedee', turns: 2, live: true });
  expect(await ok('GET /v1/conversations?live=true')).toHaveLength(1);
  expect(await ok('GET /v1/conversations?live=false')).toEqual([]);
  const turns = await ok(`GET ${at}/transcript`);
  expect(turns).toMatchObject([
    { cause: 'other', reply: 'Welcome.' },
    { cause: 'text', reply: 'You said: My name is Zebedee', timings: { token: expect.any(Number) } },
    { reply: 'One moment. Done.', calls: [{ tool: 'shop/raw', ok: true, questions: [{ answer: 'once' }] }] },
  ]);
  expect(await allPages(api, `GET ${at}/transcript?limit=1`)).toEqual(turns);
  const { conversation, entries, blobs } = await api(`GET ${at}/export`);
  expect(conversation.id).toBe(visitor.id);
  expect(entries.map(({ seq }: any) => seq)).toEqual(entries.map((_: unknown, index: number) => index + 1));
  expect(blobs).toMatchObject([{ base64: content[0]!.data }]);

  await ok(`DELETE ${at}`);
  expect(await visitor.closed).toBe(4000);
  expect((await api(`GET ${at}/export`)).status).toBe(404);
  expect(await ok('GET /v1/tool-calls')).toEqual([]);
  expect(stored().includes('Zebedee')).toBe(false);
});

test('a late result stays with its turn across pages, and what was heard counts the joining space', async () => {
  const [said, wrote, requested, started, settled, , ended] = turnFacts(1, { tool: 'a/b', ok: true, ms: 5 });
  const facts = [said, wrote, requested, started, wrote, { ...ended, heard: 13 }, said, settled];
  const entries = async function* () {
    yield* facts.map((fact, index) => ({ seq: index + 1, at: index, fact }));
  };
  const { turns, next } = await timeline(entries(), 1, true);
  expect([next, turns[0]!.calls[0]!.ok]).toEqual([6, true]);
  expect(turns[0]!.reply.slice(0, turns[0]!.heard)).toBe('Let me see. Le');
});

onBoth('%s: lists are filtered and paged, and tools have figures', async (database) => {
  const { api, ok, host } = await testApi({ databaseUrl: await urlOf(database) });
  for (let index = 0; index < 20; index++) {
    const call = { tool: index < 15 ? 'a/often' : 'a/seldom', ok: index % 5 > 0, ms: index * 10 };
    // Several start in the same millisecond.
    const record = { id: `c${index}`, agent: index % 2 ? 'odd' : 'even', at: Math.floor(index / 4) * DAY };
    await storeConversation(host.store, record, turnFacts(1, call));
  }
  for (const list of ['conversations', 'tool-calls']) {
    const whole = await ok(`GET /v1/${list}`);
    expect(whole).toHaveLength(20);
    expect(await allPages(api, `GET /v1/${list}?limit=3`)).toEqual(whole);
    expect(await ok(`GET /v1/${list}?from=1970-01-02&to=1970-01-04T00:00:00Z`)).toEqual(whole.slice(8, 16));
    for (const query of ['after=x', 'limit=0', 'from=yesterday']) {
      expect(await api(`GET /v1/${list}?${query}`)).toMatchObject(refusal(422, query.split('=')[0]!));
    }
  }
  expect(await ok('GET /v1/conversations?agent_id=odd')).toHaveLength(10);
  expect(await ok('GET /v1/tool-calls?tool=a/seldom&failed=true')).toMatchObject([
    { conversation_id: 'c15', error: expect.any(String) },
  ]);
  expect(await ok('GET /v1/tools')).toEqual([
    { tool: 'a/often', calls: 15, failures: 3, median_ms: 70, p95_ms: 140 },
    { tool: 'a/seldom', calls: 5, failures: 1, median_ms: 170, p95_ms: 190 },
  ]);
});

test('tool figures count each of the latest calls once', async () => {
  const { host } = await testApi();
  const settled = (ms: number) => turnFacts(ms, { tool: 'a/b', ok: true, ms })[4];
  await storeConversation(
    host.store,
    { id: 'c', at: 1 },
    Array.from({ length: 4500 }, (_, ms) => settled(ms)),
  );
  expect(await host.store.archive.toolFigures({}, 4100)).toMatchObject([{ calls: 4100, median: 2449 }]);
});

onBoth('%s: retention erases what is old, however long, and nothing that is live', async (database) => {
  const clock = new FakeClock();
  const { ok, host, talk, stored } = await testApi({ clock, databaseUrl: await urlOf(database) });
  const long = Array.from({ length: 700 }, (_, turn) => turnFacts(turn + 1)).flat();
  await storeConversation(host.store, { id: 'long', at: -3 * DAY }, long);
  for (let index = 0; index < 120; index++) {
    await storeConversation(host.store, { id: `old${index}`, at: -2 * DAY }, turnFacts(1));
  }
  await storeConversation(host.store, { id: 'recent', at: -DAY / 2 }, []);
  const live = await talk({ idle_timeout: -1 });
  const kept = async () => (await ok('GET /v1/conversations')).map(({ id }: any) => id);

  expect(await ok('PUT /v1/settings', { retention_days: 1 })).toMatchObject({ retention_days: 1 });
  await vi.waitFor(async () => {
    await clock.advance(20_000);
    expect(await kept()).toEqual([live.id, 'recent']);
  }, 20_000);
  await vi.waitFor(() => expect(stored().includes('Question number')).toBe(false));
  await host.store.archive.eraseBefore(DAY);
  expect(await kept()).toEqual([live.id]);
});

test('a flag fixes retention, and approvals can be withdrawn', async () => {
  const { api, ok, host } = await testApi({ server: { retentionDays: 30 } });
  expect(await ok('GET /v1/settings')).toMatchObject({ retention_days: 30, retention_is_fixed: true });
  expect((await api('PUT /v1/settings', { retention_days: null })).status).toBe(409);

  await host.store.grants.put({ key: 'k', tool: 'a/b', definition: 'd', grantedAt: 0 });
  const [{ id }] = await ok('GET /v1/approvals');
  await ok(`DELETE /v1/approvals/${id}`);
  expect((await api(`DELETE /v1/approvals/${id}`)).status).toBe(404);
});
