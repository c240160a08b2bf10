import { describe, expect, test, vi } from 'vitest';
import { refusal, testApi } from '../api/support.ts';
import { serveClinic } from '../support/clinic.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { callContext, testPool, toolNames, urlEntry } from '../support/mcp.ts';
import { visit } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { serveWebhook } from '../support/webhook.ts';

const postgres = usePostgres();
const START = 'POST /v1/interactive/start_session';
const SAM = { visitor: { id: 'p17', name: 'Sam' }, secrets: { token: 'token-of-sam' } };
const JOSE = { visitor: { id: 'p18', name: 'José' }, secrets: { token: 'Bearer token-of-jose' } };
const book = (args = {}) => JSON.stringify(['book_visit', { day: 'Monday', ...args }]);

const clinicEntry = (url: string) => ({
  url,
  name: 'clinic',
  authToken: '{{secrets.token}}',
  headers: { 'X-Who': '{{visitor.name}}' },
  fixed_arguments: { patient_id: '{{visitor.id}}' },
  allowed_tools: ['book_visit', 'get_account'],
  require_approval: 'never',
});

async function clinicApi(options = {}, keys = {}) {
  const clinic = await serveClinic();
  const node = await testApi(options);
  const { id } = await node.agent({ tools: [clinicEntry(clinic.url)], ...keys });
  return { ...node, clinic, agent_id: id };
}

test('two visitors use one agent at once, and each call carries only its own identity, also after a move', async () => {
  const databaseUrl = await postgres.database();
  const { talk, clinic, agent_id } = await clinicApi({ databaseUrl });
  const other = await testApi({ databaseUrl });
  const visitors = [await talk({ agent_id, ...SAM }), await talk({ agent_id, ...JOSE })];
  await Promise.all(visitors.map((visitor) => visitor.ask(book({ patient_id: 'p99', PATIENT_ID: 'p99' }))));
  const moved = await Promise.all(
    visitors.map(({ token, lastSeq }) => visit(`${other.url}/c/${token}`, lastSeq())),
  );
  await Promise.all(moved.map((visitor) => visitor.ask(book())));

  const sam = {
    name: 'book_visit',
    args: { day: 'Monday', patient_id: 'p17' },
    token: 'Bearer token-of-sam',
    who: 'Sam',
  };
  const jose = {
    ...sam,
    args: { day: 'Monday', patient_id: 'p18' },
    token: 'Bearer token-of-jose',
    who: 'Jos%C3%A9',
  };
  expect(clinic.calls.sort((one, two) => one.args.patient_id.localeCompare(two.args.patient_id))).toEqual([
    sam,
    sam,
    jose,
    jose,
  ]);
  expect(other.cluster.live.size).toBe(2);
});

test('a secret reaches neither the model, the page, the log nor the disk, and a fixed parameter is not shown', async () => {
  const { talk, model, api, answers, stored, agent_id } = await clinicApi(
    {},
    { instruction: 'Keep {{secrets.token}} safe.' },
  );
  const sam = await talk({ agent_id, ...SAM });
  await sam.ask(book());
  await api(`GET /v1/conversations/${sam.id}/export`);
  expect(model.prompts[1].messages.at(-1).results[0].text).toBe(
    'Booked p17 for Monday, with Bearer [hidden].',
  );
  expect(JSON.stringify([model.prompts, sam.events, answers]) + stored()).not.toContain('token-of-sam');
  expect(JSON.stringify(model.prompts[0].tools)).not.toContain('patient_id');
  expect(JSON.stringify(answers)).toContain('{{secrets.token}}, which is not filled in there');
});

test('placeholders are filled in one pass, and other braces stay as they are', async () => {
  const { talk, agent, model, ok } = await testApi();
  const { id } = await agent({
    instruction:
      'Help {{visitor.name}} ({{ visitor.id }}), on {{plan}} at {{branch}}, with {{other}} and {{toString}}.',
    greeting: 'Hello {{visitor.name}}.',
    variables: { plan: 'free', branch: null },
  });
  const request = {
    agent_id: id,
    visitor: { id: 17, name: '{{plan}} $&' },
    variables: { branch: 'Leeds', other: 'x' },
  };
  const known = await talk(request);
  expect((await known.until('text')).text).toBe('Hello {{plan}} $&.');
  await known.until('reply_end');
  await known.ask('Hi');
  const stranger = await talk({ agent_id: id });
  await stranger.until('reply_end');
  await stranger.ask('Hi');
  expect(model.prompts.map(({ system }) => system.split('\n')[0])).toEqual([
    'Help {{plan}} $& (17), on free at Leeds, with {{other}} and {{toString}}.',
    'Help  (), on free at , with {{other}} and {{toString}}.',
  ]);
  expect((await ok(START, request)).warnings).toEqual([
    expect.stringContaining('variables.other is not among'),
  ]);
});

test.each([
  {},
  { visitor: SAM.visitor },
  { ...SAM, secrets: { token: ' ' } },
  { ...SAM, visitor: { name: 'Sam' } },
])('a server whose placeholder has no value is left out, and never called (%j)', async (given) => {
  const { talk, model, clinic, agent_id, ok } = await clinicApi();
  await (await talk({ agent_id, ...given })).ask(book());
  expect([model.prompts[0].tools, clinic.requests]).toEqual([[], []]);
  expect(await ok(`GET /v1/agents/${agent_id}/servers`)).toMatchObject([{ ok: false, needs_visitor: true }]);
});

test("a webhook is told who the visitor is, and gets a fixed argument in its parameter's own type", async () => {
  const hook = await serveWebhook((response) => response.end('ok'));
  const { talk } = await testApi();
  const parameters = [{ name: 'member', type: 'integer' }, { name: 'day' }];
  const entry = { name: 'book', description: 'Books.', url: hook.url, parameters, require_approval: 'never' };
  const webhooks = [{ ...entry, api_key: '{{secrets.key}}', fixed_arguments: { member: '{{visitor.id}}' } }];
  const sam = await talk({
    webhooks,
    tools: [],
    visitor: { id: '17', name: 'Sam' },
    secrets: { key: 'sams-key' },
  });
  await sam.ask('["book", {"day": "Monday", "member": 99}]');
  expect(hook.requests).toMatchObject([
    {
      headers: { 'x-api-key': 'sams-key' },
      body: { day: 'Monday', member: 17, session_metadata: { user_id: '17', username: 'Sam' } },
    },
  ]);
  expect(sam.of('tool_call')[0].arguments).toEqual({ day: 'Monday' });
});

test.each([
  [{ visitor: { id: 2 ** 60 } }, 'Put a long number in quotes'],
  [{ visitor: { id: 'p17\u0000' } }, 'one line of text'],
  [{ visitor: { email: 'sam@example.com' } }, 'not a known key'],
  [{ visitor: 'p17' }, 'not a set of keys'],
  [{ secrets: { token: 'a\r\nX-Admin: yes' } }, 'ASCII text on one line'],
  [{ variables: { plan: { tier: 1 } } }, 'variables.plan'],
  [{ time_zone: 'Madrid' }, 'such as Europe/London'],
  [{ language: 'Spanish' }, 'BCP 47'],
])('refuses %j', async (given, words) => {
  const { api, agent } = await testApi();
  expect(await api(START, { agent_id: (await agent()).id, ...given })).toMatchObject(refusal(422, words));
});

test('a visitor at a public link cannot say who they are', async () => {
  const { ok, url, clinic, agent_id, model } = await clinicApi();
  const link = await ok(`POST /v1/agents/${agent_id}/routes`, {});
  const response = await fetch(`${link.url}/sessions?visitor_id=p17`, {
    method: 'POST',
    body: JSON.stringify(SAM),
  });
  await (await visit(url + ((await response.json()) as any).link)).ask(book());
  expect([model.prompts[0].tools, clinic.requests]).toEqual([[], []]);
  expect(await ok('GET /v1/conversations')).toMatchObject([{ visitor: null }]);
});

test("one visitor's conversations are found, and erased with all else that is held about them", async () => {
  const { talk, ok, api, agent_id, stored } = await clinicApi();
  const visitor = { id: 'patients/17 ü', name: 'Wilhelmina' };
  const [earlier, live] = [await talk({ agent_id, ...SAM, visitor }), await talk({ tools: [], visitor })];
  await earlier.ask('My knee hurts');
  await ok('POST /v1/interactive/stop_sessions', { session_ids: [earlier.id] });
  const jose = await talk({ agent_id, ...JOSE });
  const id = encodeURIComponent(visitor.id);
  expect(await ok(`GET /v1/conversations?visitor_id=${id}`)).toMatchObject([
    { id: live.id, visitor },
    { id: earlier.id, visitor },
  ]);
  for (const query of ['visitorid=p17', 'visitor_id=', 'visitor_id=p17&visitor_id=p18'])
    expect((await api(`GET /v1/conversations?${query}`)).status).toBe(422);

  expect((await api(`DELETE /v1/visitors/${id}`)).status).toBe(204);
  expect([await live.closed, await ok('GET /v1/conversations')]).toMatchObject([4000, [{ id: jose.id }]]);
  expect(stored()).not.toMatch(/Wilhelmina|knee|patients\/17/);
});

describe("the day's count", () => {
  test('is not shared by sessions that have no agent_id', async () => {
    const { api } = await testApi();
    const body = { tools: [], limits: { daily: { sessions: 1 } } };
    expect([(await api(START, body)).status, (await api(START, body)).status]).toEqual([200, 200]);
  });

  test('follows a signed-in visitor from session to session', async () => {
    const { api, agent } = await testApi();
    const { id } = await agent({ limits: { daily_per_address: { sessions: 1 } } });
    const statuses = [];
    for (const who of [SAM, SAM, JOSE, {}, {}])
      statuses.push((await api(START, { agent_id: id, ...who })).status);
    expect(statuses).toEqual([200, 429, 200, 200, 200]);
  });
});

test("the model is told the time in the agent's zone, else the session's, else the browser's", async () => {
  const clock = new FakeClock();
  await clock.advance(Date.parse('2027-03-01T23:30:00Z'));
  const { talk, agent, model } = await testApi({ clock });
  const [zoned, free] = [await agent({ time_zone: 'Europe/London' }), await agent()];
  for (const request of [
    { agent_id: zoned.id, time_zone: 'Europe/Madrid' },
    { agent_id: free.id, time_zone: 'Europe/Madrid' },
    { agent_id: free.id },
  ]) {
    const visitor = await talk(request);
    visitor.send({ type: 'time_zone', zone: 'Asia/Kolkata' });
    await visitor.ask('Book me in for tomorrow');
  }
  expect(model.prompts.map(({ messages }) => messages[0].time)).toEqual([
    'Monday 1 March 2027 (2027-03-01), 23:30, Europe/London (GMT+00:00)',
    'Tuesday 2 March 2027 (2027-03-02), 00:30, Europe/Madrid (GMT+01:00)',
    'Tuesday 2 March 2027 (2027-03-02), 05:00, Asia/Kolkata (GMT+05:30)',
  ]);
});

test("a session's language is the one that it is spoken to in, if the agent's speech can be", async () => {
  const speech = { stt_base_url: 'https://speech.example/v1', tts_base_url: 'https://speech.example/v1' };
  const { talk, api, model, host } = await testApi({
    profiles: { default: { tools: [] }, guide: { tools: [], ...speech } },
  });
  const voice = vi.spyOn(host.providers, 'voice');
  await (await talk({ agent_id: 'guide', language: 'es' })).ask('Hola');
  expect([model.prompts[0].system, voice.mock.calls[0]![0]]).toMatchObject([
    expect.stringContaining('Speak Spanish'),
    { language: 'es' },
  ]);
  expect(await api(START, { agent_id: 'default', language: 'es' })).toMatchObject(
    refusal(422, 'knows only English'),
  );
});

describe("a later visitor's connection", () => {
  const as = (url: string, token: string) => {
    const entry = urlEntry(url, { headers: { Authorization: `Bearer ${token}` } });
    return { ...entry, transport: { ...entry.transport, personal: { secrets: [token] } } };
  };

  test('is not waited for if the server says that everyone gets the same tools', async () => {
    const clinic = await serveClinic({ cacheScope: 'public' });
    const { connect } = await testPool();
    await (await connect(as(clinic.url, 'token-of-sam'))).close();
    const release = clinic.hold();
    const jose = await connect(as(clinic.url, 'token-of-jose'));
    expect(await toolNames(jose)).toEqual(['book_visit', 'get_account']);
    release();
    await jose.call('get_account', {}, callContext());
    expect(clinic.calls).toMatchObject([{ token: 'Bearer token-of-jose' }]);
  });

  test("otherwise never starts with an earlier one's tools", async () => {
    const clinic = await serveClinic();
    const { connect, pool } = await testPool();
    expect(await toolNames(await connect(as(clinic.url, 'token-of-staff')))).toContain('read_any_record');
    const release = clinic.hold();
    const jose = pool.open(as(clinic.url, 'token-of-jose'));
    expect(await toolNames(jose)).toEqual([]);
    release();
    await vi.waitFor(async () => expect(await toolNames(jose)).toEqual(['book_visit', 'get_account']));
  });
});
