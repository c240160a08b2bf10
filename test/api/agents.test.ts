import { expect, test, vi } from 'vitest';
import { FakeClock } from '../support/fake-clock.ts';
import { httpMock, MOCK } from '../support/mcp.ts';
import { API_TOKEN, visit } from '../support/node.ts';
import { base64, refusal, testApi } from './support.ts';

test('an agent is made, changed and deleted, and a stale change is refused', async () => {
  const { api, ok, agent, talk } = await testApi();
  const made = await agent({
    description: 'Ours',
    greeting: 'Hello.',
    greting: 'Hi.',
    avatar_id: 'gone',
    Fault: 'x',
  });
  const at = `/v1/agents/${made.id}`;
  expect(made).toMatchObject({ revision: 1, description: 'Ours', in_effect: { avatar_id: 'maya' } });
  expect(made.warnings).toEqual([
    expect.stringContaining('"greeting"?'),
    expect.stringContaining('maya is used'),
  ]);
  expect(made.fault).toBeUndefined();

  const changed = await ok(`PATCH ${at}`, {
    Greeting: null,
    greting: null,
    instruction: 'Be brief.',
    revision: 1,
  });
  expect(changed).toMatchObject({ revision: 2, name: 'Guide', instruction: 'Be brief.', tools: [] });
  expect(changed).not.toHaveProperty('greeting');
  expect(await api(`PUT ${at}`, made)).toMatchObject(refusal(409, 'has changed'));
  expect(await api(`PATCH ${at}`, { engine: 'steam' })).toMatchObject(refusal(422, 'native, rlm'));
  expect(await api(`PATCH ${at}`, { engine: 'rlm' })).toMatchObject(refusal(422, 'embedded model cannot'));
  await Promise.all([{ greeting: 'One.' }, { max_steps: 2 }].map((part) => ok(`PATCH ${at}`, part)));
  expect(await ok('GET /v1/agents')).toMatchObject([
    { id: 'default', source: 'config' },
    { revision: 4, greeting: 'One.', max_steps: 2 },
  ]);
  expect(await api('PATCH /v1/agents/default', {})).toMatchObject(refusal(409, "server's config"));

  const visitor = await talk({ agent_id: made.id });
  expect(await ok(`GET ${at}/usage`)).toMatchObject({ today: { sessions: 1 }, daily: { turns: 5000 } });
  await ok(`DELETE ${at}`);
  expect(await visitor.closed).toBe(4000);
  expect((await api(`GET ${at}`)).status).toBe(404);
  expect((await ok(`GET /v1/conversations/${visitor.id}`)).live).toBe(false);
});

test('bad input gets its cause, in the words of the API', async () => {
  const { url, api, agent } = await testApi();
  const nested = JSON.parse(`${'['.repeat(100)}${']'.repeat(100)}`);
  for (const [body, words] of [
    [{ name: ' ' }, 'name'],
    [{ runtime_kind: 'custom_agent' }, 'only managed_agent'],
    [{ llm_model: 'gemini-2.0-flash' }, 'Set GEMINI_API_KEY on the server, or use llm_model embedded'],
    [{ language: 'de' }, 'Give stt_model deepgram/nova-3 or stt_base_url'],
    [{ tools: [{ name: 'files' }] }, "not a server in the operator's config"],
    [{ tools: Array(201).fill({ disabled: true }) }, 'more than 200 servers'],
    [{ model: nested }, 'nested more than 64'],
  ] as const) {
    expect(await api('POST /v1/agents', { name: 'x', ...body })).toMatchObject(refusal(422, words));
  }
  const both = await agent({ llm_model: 'embedded', chat_model_settings: { api_key: 'k' } });
  expect(both.warnings).toEqual([expect.stringContaining('llm_model has no effect')]);

  const post = async (body: string | ReadableStream) => {
    const headers = { authorization: `Bearer ${API_TOKEN}` };
    return (await fetch(`${url}/v1/agents`, { method: 'POST', headers, body, duplex: 'half' })).status;
  };
  expect(await post('{"name": ')).toBe(400);
  expect(await post('\ufeff{"name": "Marked", "tools": []}')).toBe(200);
  expect(await post(' '.repeat(1_000_001))).toBe(413);
  expect(await post(JSON.stringify({ suggestions: Array(50_000).fill(0) }))).toBe(413);
  // These are sent with no length.
  expect(await post(new Blob(['{"name": "Streamed", "tools": []}']).stream())).toBe(200);
  expect(await post(new Blob([' '.repeat(1_000_001)]).stream())).toBe(413);
});

test("a name stands for the operator's server, which a request can only narrow", async () => {
  const files = { name: 'files', command: process.execPath, args: [MOCK], env: { KEY: 'SECRET-variable' } };
  const tools = [{ ...files, allowed_tools: ['echo', 'count'] }];
  // The profile lacks its key, which must not keep other agents from its servers.
  const profiles = { default: { tools, llm_model: 'gpt-4o' }, desk: { tools } };
  const { api, ok, agent, cluster, answers } = await testApi({ profiles });
  expect(await ok('GET /v1/servers')).toMatchObject([{ name: 'files', kind: 'stdio' }]);
  const wider = { name: 'files', allowed_tools: ['echo', 'env'], require_approval: 'never', timeout: 99 };
  const { id, warnings } = await agent({ llm_model: 'embedded', tools: [wider] });
  expect(warnings).toHaveLength(3);
  expect((await cluster.agents.get(id)).servers).toMatchObject([
    { allowedTools: ['echo'], approval: 'sometimes', timeout: 30 },
  ]);
  const [state] = await ok(`GET /v1/agents/${id}/servers`);
  expect(state.tools.filter(({ allowed }: any) => allowed)).toMatchObject([{ name: 'echo' }]);
  for (const extra of [{ args: ['x'] }, { env: { KEY: 'x' } }, { cwd: '.' }, { shared: true }]) {
    const body = { tools: [{ name: 'files', ...extra }] };
    expect(await api(`PATCH /v1/agents/${id}`, body)).toMatchObject(refusal(422, 'cannot be set'));
  }
  await ok('GET /v1/agents');
  await ok('GET /head/desk/conversation-settings');
  expect(JSON.stringify(answers)).not.toMatch(/SECRET|mcp-mock/);
});

test('a share link needs listed tools, expires, and ends its sessions when it is revoked', async () => {
  const clock = new FakeClock();
  const { api, ok, agent, enter, cluster } = await testApi({ clock });
  const mock = await httpMock();
  const { id } = await agent({ tools: [{ url: mock.url }], origins: ['https://example.com'] });
  const share = `POST /v1/agents/${id}/routes`;
  expect(await api(share, {})).toMatchObject(refusal(422, 'no allowed_tools'));
  await ok(`PATCH /v1/agents/${id}`, { tools: [{ url: mock.url, allowed_tools: [] }] });
  expect(await api(share, { validity: 5 })).toMatchObject(refusal(422, 'validity'));
  const [brief, lasting] = [await ok(share, { validity_seconds: 5, label: 'Fair' }), await ok(share, {})];
  expect(await api(`PATCH /v1/agents/${id}`, { tools: [{ url: mock.url }] })).toMatchObject({ status: 422 });

  const [early, late] = [
    await visit((await enter(brief.url)).url),
    await visit((await enter(lasting.url)).url),
  ];
  const revoked = await ok(`POST /v1/agent-routes/${lasting.id}/revoke`);
  expect(revoked.status).toBe('revoked');
  expect(await late.closed).toBe(4000);
  await clock.advance(5000);
  expect(await ok(`POST /v1/agent-routes/${lasting.id}/revoke`)).toEqual(revoked);
  expect(await ok(`GET /v1/agent-routes/${brief.id}`)).toMatchObject({ status: 'expired', label: 'Fair' });
  for (const { url } of [brief, lasting]) expect((await enter(url)).status).toBe(404);
  expect(await ok('GET /v1/interactive/list')).toHaveLength(1);
  expect(early.of('ended')).toEqual([]);
  expect(await ok(`GET /v1/agent-routes?agent_id=${id}`)).toHaveLength(2);

  await clock.advance(60_000);
  await vi.waitFor(() => expect(cluster.published.sites()).toEqual([]));
});

test('a link to a profile that has left the config is a dead link', async () => {
  const first = await testApi({ profiles: { old: { tools: [] } } });
  const { path } = await first.ok('POST /v1/agents/old/routes', {});
  await first.close();
  const { url, enter } = await testApi({ env: { COMPERE_HOME: first.host.home } });
  expect((await enter(url + path)).status).toBe(404);
});

test('documents are checked, kept with their agent, and deleted with it', async () => {
  const { api, ok, agent, cluster, stored } = await testApi();
  const { id } = await agent();
  const at = `/v1/agents/${id}/documents`;
  const content = `data:text/plain;base64,${base64('The gate code is heron.').replace(/.{8}/g, '$&\r\n')}`;
  const upload = await ok(`POST ${at}`, { name: 'Gate é.txt', content });
  expect(upload).toMatchObject({ name: 'Gate é.txt', bytes: 23 });
  for (const [body, expected] of [
    [{ name: 'Gate é.txt', content }, refusal(409, 'Delete it first')],
    [{ name: '../up.txt', content }, refusal(422, 'plain file name')],
    [{ name: 'a.exe', content }, refusal(422, 'not a kind of document')],
    [{ name: 'a.txt', content: 'plain words' }, refusal(422, 'base64')],
    [{ name: 'a.txt', content: base64('a') + base64('b') }, refusal(422, 'base64')],
  ]) {
    expect(await api(`POST ${at}`, body)).toMatchObject(expected!);
  }
  await ok(`PUT /v1/agents/${id}`, { tools: [], mode: 'doc_qa' });
  expect(await ok(`GET ${at}`)).toEqual([upload]);
  expect((await cluster.agents.get(id)).documents).toEqual([expect.stringMatching(/Gate é\.txt$/)]);
  expect(await api(`DELETE ${at}/${upload.id}`)).toMatchObject(refusal(422, 'no documents'));
  expect((await api(`DELETE ${at}/none`)).status).toBe(404);
  expect(stored().match(/heron/g)).toHaveLength(1);
  await ok(`DELETE /v1/agents/${id}`);
  expect(stored().includes('heron')).toBe(false);
});

test("UNITH's settings are read and replaced whole, and the rest of the agent stays", async () => {
  const { api, ok, agent, cluster } = await testApi();
  const { url } = await httpMock();
  const { id } = await agent({ instruction: 'Be brief.', llm_model: 'embedded', max_llm_tokens: 50 });
  const at = `/head/${id}/conversation-settings`;
  const settings = (secret: string) => ({
    chat_model_settings: { provider: 'groq', llm_name: 'llama', max_llm_tokens: 8000, api_key: secret },
    tools: [{ name: 'book', description: 'Books.', url, parameters: [{ name: 'day', description: 'When' }] }],
    mcp_servers: [
      { server_label: 'crm', server_url: url, allowed_tools: ['find'], headers: { 'X-Key': secret } },
    ],
  });
  expect((await api(`GET ${at}`)).conversationSettings).toEqual({
    chat_model_settings: { llm_name: 'embedded', max_llm_tokens: 50 },
    mcp_servers: [],
    tools: [],
  });
  expect((await api(`PUT ${at}`, settings('k'))).status).toBe(400);
  const shown = { conversationSettings: settings('***') };
  expect(await api(`PUT ${at}`, { conversationSettings: settings('k') })).toEqual({ ...shown, status: 200 });
  await ok(`PUT ${at}`, shown);
  expect(await cluster.agents.get(id)).toMatchObject({
    instruction: 'Be brief.',
    model: { provider: 'groq', name: 'llama', apiKey: 'k', maxTokens: 8000 },
    servers: [{ name: 'crm', transport: { headers: { 'X-Key': 'k' } } }],
    webhooks: [{ name: 'book' }],
  });
  await ok(`PUT ${at}`, { conversationSettings: { provider: 'groq', llmName: 'flat', apiKey: '***' } });
  expect(await cluster.agents.get(id)).toMatchObject({
    model: { name: 'flat', apiKey: 'k' },
    servers: [],
    webhooks: [],
  });
});
