import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { httpMock } from '../support/mcp.ts';
import { API_TOKEN, apiAt, visit } from '../support/node.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serveWebhook } from '../support/webhook.ts';
import { bytesIn, refusal, testApi } from './support.ts';

test('secrets reach their own address, and are nowhere else in plain text', async () => {
  let logs = '';
  const logger = pino({ level: 'debug' }, { write: (line) => (logs += line) });
  const { url, ok, agent, talk, enter, answers, stored, warnings } = await testApi({ logger });
  const mock = await httpMock();
  const shop = await serveWebhook((response, { headers }) =>
    response.writeHead(500).end(headers['x-api-key']),
  );
  const never = { require_approval: 'never' };
  const profile = {
    chat_model_settings: { provider: 'openai', api_key: 'SECRET-model' },
    tools: [
      {
        ...{ name: 'mock', url: `${mock.url}?key=SECRET-query`, allowed_tools: ['echo'], ...never },
        ...{ auth_token: 'SECRET-bearer', headers: { 'X-Team': 'SECRET-header' } },
      },
    ],
    webhooks: [{ name: 'book', description: 'Books.', url: shop.url, api_key: 'SECRET-hook', ...never }],
  };
  const { id } = await agent(profile);
  await ok(`PUT /v1/agents/${id}`, await ok(`GET /v1/agents/${id}`));
  await ok('POST /v1/webhooks', { url: `${shop.url}/?token=SECRET-receiver`, secret: 'SECRET-for-signing' });
  const link = await ok(`POST /v1/agents/${id}/routes`, {});
  const entered = await enter(link.url);
  const invited = await talk(profile);
  for (const visitor of [await visit(entered.url), invited]) {
    await visitor.ask('["echo", {"message": "private words"}]');
    await visitor.ask('["book", {}]');
    answers.push(visitor.events);
  }
  expect(
    mock
      .received('tools/call')
      .map(({ url, headers }: any) => [url, headers.authorization, headers['x-team']]),
  ).toEqual(Array(2).fill(['/mcp?key=SECRET-query', 'Bearer SECRET-bearer', 'SECRET-header']));
  expect(shop.requests.filter(({ headers }) => headers['x-api-key'] === 'SECRET-hook')).toHaveLength(2);

  const exports = (await ok('GET /v1/conversations')).map(({ id }: any) => `/v1/conversations/${id}/export`);
  const download = async (path: string) =>
    (await fetch(url + path, { headers: { authorization: `Bearer ${API_TOKEN}` } })).text();
  const exported = (await Promise.all(exports.map(download))).join();
  const metrics = await download('/metrics');
  for (const path of ['agents', `agents/${id}/servers`, 'webhooks', 'tool-calls', 'interactive/list']) {
    await ok(`GET /v1/${path}`);
  }
  await ok(`GET /head/${id}/conversation-settings`);
  await ok(`GET /v1/agent-routes/${link.id}`);

  const tokens = [API_TOKEN, link.id, invited.token, entered.url.split('/').at(-1)];
  const anySecret = new RegExp(['SECRET-', ...tokens].join('|'));
  expect(JSON.stringify(answers)).not.toContain('SECRET-');
  for (const text of [stored(), exported, logs, metrics, warnings.join()]) {
    expect(anySecret.exec(text)?.[0]).toBeUndefined();
  }
  for (const text of [stored(), exported]) expect(text.includes('private words')).toBe(true);
  expect(logs + metrics).not.toMatch(/private words|127\.0\.0\.1/);
  expect(logs).toMatch(/"tool":"mock\/echo","ok":true.*"msg":"tool call"/);
  expect(logs).toContain('"route":"/v1/agent-routes/:id"');
  expect(metrics).toContain('compere_sessions 2');
  expect(metrics).toContain('compere_tool_call_seconds_count{tool="webhook/book",ok="false"} 2');
  expect(metrics).toContain(`compere_replies_total{agent="${id}",outcome="complete"} 2`);
});

test('no route carries a masked secret to a new address', async () => {
  const { api, ok, agent } = await testApi();
  const [home, away] = [await httpMock(), await httpMock()];
  const { id } = await agent({ tools: [{ url: home.url, authToken: 'SECRET-bearer' }] });
  const moved = { name: 'Other', tools: [{ url: away.url, authToken: '***' }] };
  const copied = { name: 'Other', tools: [{ url: home.url, authToken: '***' }] };
  const conversationSettings = { mcp_servers: [{ server_url: away.url, authtoken: '***' }] };
  for (const [route, body] of [
    [`PUT /v1/agents/${id}`, moved],
    [`PATCH /v1/agents/${id}`, moved],
    [`PUT /head/${id}/conversation-settings`, { conversationSettings }],
    ['POST /v1/agents', copied],
    ['POST /v1/interactive/start_session', copied],
  ] as const) {
    expect(await api(route, body)).toMatchObject(refusal(422, 'never sent to a new address'));
  }
  await ok(`PATCH /v1/agents/${id}`, copied);
  await ok(`GET /v1/agents/${id}/servers`);
  expect(home.requests[0].headers.authorization).toBe('Bearer SECRET-bearer');
  expect(away.requests).toEqual([]);
});

test('a request runs no command, reads no file and reaches no private address', async () => {
  const { api, agent } = await testApi({ allowedAddresses: [] });
  const own = await serveWebhook((response) => response.end());
  const { port } = new URL(own.url);
  const mark = join(scratchFolder(), 'mark');
  const command = {
    command: process.execPath,
    args: ['-e', `fs.writeFileSync(${JSON.stringify(mark)}, '')`],
  };
  const spellings = ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'];
  const cases: [object, string][] = [
    [{ tools: [command] }, 'cannot be given over the network'],
    [
      { TOOLS: [{ name: 'x', COMMAND: command.command, args: command.args }] },
      'cannot be given over the network',
    ],
    [{ tools: [{ url: own.url, envFile: mark }] }, 'does not go with'],
    [{ tools: [{ url: `file://${mark}` }] }, 'starts with http'],
    [{ documents: [mark] }, 'cannot be done over the network'],
    [{ llm_model: `${mark}.gguf` }, 'cannot be done over the network'],
    [{ fallback_llm_model: `embedded/${mark}` }, 'cannot be done over the network'],
    ...[
      ...spellings.map((host) => ({ tools: [{ url: `http://${host}:${port}` }] })),
      ...['llm', 'stt', 'tts'].map((stage) => ({ [`${stage}_base_url`]: own.url })),
      { chat_model_settings: { base_url: own.url } },
      { webhooks: [{ name: 'x', url: own.url }] },
    ].map((body): [object, string] => [body, 'not a public address']),
  ];
  const { id } = await agent();
  for (const route of ['POST /v1/agents', `PUT /v1/agents/${id}`, 'POST /v1/interactive/start_session']) {
    for (const [body, words] of cases) {
      expect(await api(route, { name: 'x', ...body })).toMatchObject(refusal(422, words));
    }
  }
  for (const server of [command, { server_url: own.url }]) {
    const body = { conversationSettings: { mcp_servers: [server] } };
    expect(await api(`PUT /head/${id}/conversation-settings`, body)).toMatchObject(
      refusal(422, 'over the network'),
    );
  }
  expect(await api('POST /v1/webhooks', { url: own.url })).toMatchObject(
    refusal(422, 'not a public address'),
  );
  expect([existsSync(mark), own.requests]).toEqual([false, []]);
});

test("a request reads no variable, and its base URL gets none of the server's keys", async () => {
  const env = {
    OPENAI_API_KEY: 'SECRET-openai',
    COMPERE_LLM_API_KEY: 'SECRET-llm',
    COMPERE_TTS_API_KEY: 'SECRET-tts',
  };
  const mock = await httpMock();
  const profiles = { default: { tools: [], llm_base_url: mock.origin, tts_base_url: mock.origin } };
  const { cluster, agent } = await testApi({ env, profiles });
  const running = async (body: object) => cluster.agents.get((await agent(body)).id);
  expect(await running({})).toMatchObject({
    model: { apiKey: 'SECRET-llm' },
    voice: { apiKey: 'SECRET-tts' },
  });
  const given = await running({
    ...{
      instruction: '${OPENAI_API_KEY}',
      llm_model: 'gpt-4o',
      llm_base_url: mock.url,
      tts_base_url: mock.url,
    },
    tools: [{ url: mock.url, authToken: '${OPENAI_API_KEY}' }],
  });
  expect(given.instruction).toBe('${OPENAI_API_KEY}');
  expect(JSON.stringify(given)).not.toContain('SECRET');
});

test('the token is shown once, is stored as a hash, and can be replaced while the server runs', async () => {
  const env = { COMPERE_HOME: scratchFolder() };
  const server = startCli(['serve', '--port', '0', '--json'], { env });
  const { url, api_token: first } = await server.next();
  expect((await apiAt(url, first)('GET /v1/settings')).status).toBe(200);
  const [{ api_token: second }] = (await runCli(['token', '--json'], { env })).events;
  expect((await apiAt(url, first)('GET /v1/settings')).status).toBe(401);
  expect((await apiAt(url, second)('GET /v1/settings')).status).toBe(200);
  expect(bytesIn(env.COMPERE_HOME) + server.output.stderr).not.toMatch(new RegExp(`${first}|${second}`));
});
