import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { eventually } from '../support/eventually.ts';
import { API_TOKEN, visit } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { serveWebhook } from '../support/webhook.ts';
import { testApi } from './support.ts';

const postgres = usePostgres();

const model = () =>
  scriptedModel(({ system, messages }) => {
    const { text } = messages.at(-1);
    if (system.includes('records'))
      return text.includes('JSON object')
        ? `{"booked": ${text.includes('Visitor: Book')}}`
        : '=HYPERLINK("x"), é';
    return text === 'Book'
      ? call('webhook/book')
      : ['Done.', { type: 'usage', inputTokens: 100, outputTokens: 5 }];
  });

test.for(['SQLite', 'PostgreSQL'])(
  'the overview, the filters and the table agree with what happened, on %s',
  async (kind) => {
    const databaseUrl = kind === 'SQLite' ? undefined : await postgres.database();
    const { url, ok, agent, enter, host } = await testApi({ databaseUrl, model: model() });
    const tool = await serveWebhook((response) => response.writeHead(500).end());
    const { id } = await agent({
      webhooks: [{ name: 'book', description: 'Books.', url: tool.url, require_approval: 'always' }],
      analysis: { fields: { booked: { type: 'boolean' } } },
    });
    const link = await ok(`POST /v1/agents/${id}/routes`, {});
    const start = async (more = {}) =>
      (await ok('POST /v1/interactive/start_session', { agent_id: id, ...more })).url;
    const book = async (address: string, choice: string) => {
      const visitor = await visit(address);
      const asking = visitor.ask('Book');
      visitor.send({ type: 'answer', id: (await visitor.until('question')).id, answer: { choice } });
      await asking;
    };
    await book(await start({ visitor: { id: '+1', name: '@Sam' } }), 'once');
    await book((await enter(link.url)).url, 'deny');
    await (await visit(await start({ trial: true }))).ask('Hello');
    await start();
    const all = await ok('GET /v1/conversations');
    const [, trial, declined, failed] = all.map(({ id }: any) => id);
    const before = await ok(`GET /v1/overview?agent_id=${id}`);
    await ok('POST /v1/interactive/stop_sessions', { session_ids: all.map(({ id }: any) => id) });

    const ids = async (filter: string) =>
      (await ok(`GET /v1/conversations?${filter}`)).map(({ id }: any) => id);
    await eventually(async () => expect(await ids('outcome=booked')).toEqual([declined, failed]));
    expect([await ids('failed=true'), await ids(`link_id=${link.id}`), await ids('trial=true')]).toEqual([
      [failed],
      [declined],
      [trial],
    ]);
    const [day, ...others] = await ok('GET /v1/overview');
    expect([day, others]).toMatchObject([
      { agent_id: id, conversations: 2, failed_calls: 1, outcomes: { booked: 2 } },
      [],
    ]);
    expect([day.tokens, day.minutes]).toEqual([before[0].tokens, before[0].minutes]);
    expect(day.tokens).toBe(210);
    expect(await ok('GET /v1/tools')).toMatchObject([{ calls: 2, failures: 1 }]);
    expect((await ok(`GET /v1/agents/${id}/usage`)).today.sessions).toBe(3);

    const log = await collect<any>(host.store.conversations.read(failed, 0));
    expect((await ok(`GET /v1/conversations/${failed}`)).active_at).toBe(
      new Date(log.at(-2).at).toISOString(),
    );

    const headers = { authorization: `Bearer ${API_TOKEN}` };
    const csv = await fetch(`${url}/v1/conversations.csv?agent_id=${id}&failed=true`, { headers });
    expect(parse(Buffer.from(await csv.arrayBuffer()), { bom: true, columns: true })).toMatchObject([
      {
        id: failed,
        visitor_id: "'+1",
        visitor_name: "'@Sam",
        summary: `'=HYPERLINK("x"), é`,
        booked: 'true',
      },
    ]);
  },
);

test('a conversation keeps the name of the presenter who spoke', async () => {
  const { ok, agent } = await testApi();
  const { id } = await agent({ avatar_id: 'leo' });
  await ok('POST /v1/interactive/start_session', { agent_id: id });
  await ok(`PATCH /v1/agents/${id}`, { avatar_id: 'maya' });
  expect(await ok('GET /v1/conversations')).toMatchObject([
    { avatar: { id: 'leo', name: 'Leo' }, live: true, connected: false },
  ]);
});

test('a webhook can be tested, and says why it last failed', async () => {
  const { ok } = await testApi();
  const statuses = [503, 200];
  const crm = await serveWebhook((response) => response.writeHead(statuses.shift()!).end());
  const { id } = await ok('POST /v1/webhooks', { url: crm.url });
  const errors = async () => [
    (await ok(`POST /v1/webhooks/${id}/test`)).error,
    (await ok('GET /v1/webhooks'))[0].error,
  ];
  expect(await errors()).toEqual(['HTTP 503', 'HTTP 503']);
  expect(await errors()).toEqual([undefined, undefined]);
});

test('a cap of 1.000 is never taken for 1', async () => {
  const { api } = await testApi();
  const answer = await api('POST /v1/agents', { name: 'A', limits: { daily: { turns: '1.000' } } });
  expect(answer).toMatchObject({ status: 422, detail: expect.stringContaining('such as 1000') });
});
