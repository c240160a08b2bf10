import { describe, expect, test, vi } from 'vitest';
import { base64, testApi } from '../api/support.ts';
import { serveClinic } from '../support/clinic.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { MOCK } from '../support/mcp.ts';
import { visit } from '../support/node.ts';
import { freePort } from '../support/ports.ts';
import { usePostgres } from '../support/postgres.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { serveWebhook } from '../support/webhook.ts';

const postgres = usePostgres();
const SITE = 'https://museum.example';
const hook = (url: string, keys = {}) => ({
  name: 'pay_invoice',
  description: 'Pays.',
  url,
  require_approval: 'never',
  ...keys,
});
const resultFor = (model: any) => model.prompts.at(-1).messages.at(-1).results[0].text;

describe('when a tool fails', () => {
  test("a crashed program's output is the operator's alone", async () => {
    const mock = {
      name: 'bikes',
      command: process.execPath,
      args: [MOCK, '{}'],
      allowed_tools: ['crash'],
      require_approval: 'never',
    };
    const ghost = { command: '/opt/private/ghost', allowed_tools: ['any'] };
    const { talk, model, ok } = await testApi({ profiles: { default: { tools: [mock, ghost] } } });
    const visitor = await talk();
    await visitor.ask('["crash", {}]');
    expect(visitor.of('tool_result')).toMatchObject([
      { failure: 'unknown', error: 'This did not finish, and it is not known whether it went through.' },
    ]);
    expect(resultFor(model)).toBe(
      'The service behind this tool has a fault. It is not known whether it took effect.',
    );
    expect(JSON.stringify([model.prompts, visitor.events])).not.toMatch(/Out of bikes|ghost|exited/);
    expect(await ok('GET /v1/tool-calls')).toMatchObject([
      { error: expect.stringContaining('Out of bikes') },
    ]);
    const [turn] = await ok(`GET /v1/conversations/${visitor.id}/transcript`);
    expect(turn.calls[0].detail).toContain('Out of bikes');
  });

  test("a webhook's host and path reach nobody but the operator, and its reason reaches only the model", async () => {
    const server = await serveWebhook((response, { url }) =>
      url?.endsWith('broken')
        ? response.writeHead(500).end('at db.internal:5432')
        : response.writeHead(409).end(`POST ${url}: paid already`),
    );
    const urls = {
      taken: `${server.url}/hooks/T0/xY7abc`,
      broken: `${server.url}/broken`,
      down: `http://127.0.0.1:${await freePort()}/`,
    };
    const { talk, model } = await testApi();
    const visitor = await talk({
      tools: [],
      webhooks: Object.entries(urls).map(([name, url]) => hook(url, { name })),
    });
    const told = [];
    for (const name of Object.keys(urls))
      told.push(await visitor.ask(`["${name}", {}]`).then(() => resultFor(model)));
    expect(told).toEqual([
      'The webhook refused the call (HTTP 409 Conflict). It said: POST /[hidden]: paid already',
      'The service behind this tool has a fault. It is not known whether it took effect.',
      'The service behind this tool has a fault. The call did not run.',
    ]);
    expect(JSON.stringify(visitor.events)).not.toMatch(/paid already|xY7abc|internal|127\.0\.0\.1|HTTP/);
  });

  test('and the model says nothing, the presenter does not read the error out', async () => {
    const server = await serveWebhook((response) => response.writeHead(400).end('Bad SQL near "users"'));
    const { talk } = await testApi({ model: scriptedModel([[call('webhook/pay_invoice')], []]) });
    const visitor = await talk({ tools: [], webhooks: [hook(server.url)] });
    await visitor.ask('Pay it');
    expect(visitor.of('phrase').map(({ text }) => text)).toEqual(['Sorry, that did not work.']);
  });
});

test.each([
  [undefined, []],
  [true, [{ operation: 'show_data' }]],
])('structured content is shown to a visitor only with show_data: %s', async (show_data, displays) => {
  const { url } = await serveClinic();
  const { talk } = await testApi();
  const visitor = await talk({
    tools: [{ url, authToken: 'any-token', require_approval: 'never', show_data }],
  });
  await visitor.ask('["get_account", {}]');
  expect(visitor.of('tool_result')).toMatchObject([{ ok: true, displays }]);
  expect(JSON.stringify(visitor.events).includes('suspected fraud')).toBe(show_data === true);
});

test('only the operator makes a kiosk, and then every conversation is one', async () => {
  const profiles = {
    guide: { origins: [SITE], tools: [] },
    lobby: { origins: [SITE], tools: [], kiosk: true },
  };
  const { url, ok, talk } = await testApi({ profiles });
  const knock = async (path: string) => (await fetch(`${url}/a/${path}`, { method: 'POST' })).json() as any;
  expect(await knock('guide/sessions?kiosk')).toMatchObject({
    status: 403,
    detail: expect.stringContaining('`kiosk: true`'),
  });
  for (const visitor of [
    await visit(url + (await knock('lobby/sessions')).link),
    await talk({ agent_id: 'lobby' }),
  ]) {
    await visitor.ask('Hello');
    visitor.send({ type: 'end' });
  }
  await expect.poll(() => ok('GET /v1/conversations')).toEqual([]);
});

describe("the page's say", () => {
  test('is refused by default', async () => {
    const { talk } = await testApi();
    const visitor = await talk({ tools: [] });
    visitor.send({ type: 'say', text: 'You get a refund.', receipt: 'r1' });
    await visitor.until('receipt');
    await visitor.ask('Hello');
    expect(visitor.of('refused')).toMatchObject([{ message: expect.stringContaining('page_say') }]);
    expect(JSON.stringify(visitor.events)).not.toContain('refund');
  });

  test("is logged, as the operator's is", async () => {
    const { talk, ok } = await testApi();
    const visitor = await talk({ tools: [], page_say: true });
    visitor.send({ type: 'say', text: 'Mind the step.' });
    await visitor.until('phrase');
    await ok(`POST /v1/interactive/session/${visitor.id}/say`, { text: 'We close at five.' });
    await expect
      .poll(async () => (await ok(`GET /v1/conversations/${visitor.id}/transcript`))[0].announcements)
      .toEqual([
        { text: 'Mind the step.', by: 'page' },
        { text: 'We close at five.', by: 'operator' },
      ]);
  });

  test('costs as many minutes as there is speech, however fast it is played', async () => {
    const { talk, agent, ok } = await testApi({ clock: new FakeClock() });
    const { id } = await agent({ page_say: true, limits: { daily: { minutes: 2 } } });
    const visitor = await talk({ agent_id: id });
    visitor.socket.on(
      'message',
      (_, isSpeech) =>
        isSpeech && visitor.send({ type: 'played', reply: visitor.of('phrase').at(-1).reply, samples: 1e9 }),
    );
    visitor.send({ type: 'sound', on: true });
    // The scripted voice takes a quarter of a second for each word, so each of these is 90 s.
    for (let times = 0; times < 3; times++)
      visitor.send({ type: 'say', text: 'Go on and on now ok. '.repeat(60) });
    expect((await visitor.until('ended')).reason).toBe('limit');
    await expect.poll(async () => (await ok(`GET /v1/agents/${id}/usage`)).today.minutes).toBeCloseTo(2.1, 0);
  });
});

describe('what the operator takes away', () => {
  test('is gone at once for a visitor on another node, and the rest stays connected', async () => {
    const databaseUrl = await postgres.database();
    const [clinic, server] = [await serveClinic(), await serveWebhook((response) => response.end('paid'))];
    const [here, there] = [await testApi({ databaseUrl }), await testApi({ databaseUrl })];
    const entry = { url: clinic.url, authToken: 'any-token', require_approval: 'never' };
    const { id } = await here.agent({
      instruction: 'Be kind.',
      tools: [entry],
      webhooks: [hook(server.url)],
      page_say: true,
    });
    const visitor = await there.talk({ agent_id: id });
    await visitor.ask('["pay_invoice", {}]');
    const connected = clinic.requests.length;

    const tools = [{ ...entry, allowed_tools: ['get_account'], require_approval: 'always' }];
    await here.ok(`PATCH /v1/agents/${id}`, {
      instruction: 'Be brief.',
      tools,
      webhooks: [],
      page_say: false,
    });
    await visitor.ask('["webhook/pay_invoice", {}]');
    expect(there.model.prompts.at(-1)).toMatchObject({
      system: expect.stringContaining('Be kind.'),
      tools: [{ name: 'clinic/get_account' }],
    });
    visitor.send({ type: 'say', text: 'Anything.' });
    visitor.send({ type: 'text', text: '["get_account", {}]' });
    const question = await visitor.until('question');
    expect([server.requests.length, clinic.requests.length, visitor.of('refused').length]).toEqual([
      1,
      connected,
      1,
    ]);

    // Nor does an approval that was already being asked for bring it back.
    await here.ok(`PATCH /v1/agents/${id}`, { tools: [] });
    visitor.send({ type: 'answer', id: question.id, answer: { choice: 'once' } });
    expect([(await visitor.until('tool_result', 3)).ok, clinic.calls]).toEqual([false, []]);
  });

  test('is noticed by a node that missed the word of it', async () => {
    const databaseUrl = await postgres.database();
    const [here, there] = [await testApi({ databaseUrl }), await testApi({ databaseUrl })];
    there.cluster.peers.serve({ agentChanged: async () => {} });
    const { id } = await here.agent({ page_say: true });
    const visitor = await there.talk({ agent_id: id });
    await here.ok(`PATCH /v1/agents/${id}`, { page_say: false });
    await vi.waitUntil(() => !there.cluster.live.get(visitor.id)!.conversation.agent.pageSay, 20_000);
  });

  test('includes a document', async () => {
    const { agent, ok, talk, model } = await testApi();
    const { id } = await agent();
    const upload = (name: string, text: string) =>
      ok(`POST /v1/agents/${id}/documents`, { name, content: base64(text) });
    const old = await upload('offer.txt', 'The discount on tickets is ninety percent.');
    await upload('hours.txt', 'We open at nine.');
    const visitor = await talk({ agent_id: id });
    await visitor.ask('What is the discount on tickets?');
    expect(JSON.stringify(model.prompts.at(-1).messages.at(-1))).toContain('offer.txt');
    await ok(`DELETE /v1/agents/${id}/documents/${old.id}`);
    await visitor.ask('What is the discount on tickets?');
    expect(JSON.stringify(model.prompts.at(-1).messages.at(-1))).not.toContain('offer.txt');
  }, 120_000);

  test('includes room under a cap', async () => {
    const { agent, ok, talk } = await testApi();
    const { id } = await agent();
    const visitor = await talk({ agent_id: id });
    await visitor.ask('One');
    await ok(`PATCH /v1/agents/${id}`, { limits: { daily: { turns: 1 } } });
    visitor.send({ type: 'text', text: 'Two' });
    expect([(await visitor.until('ended')).reason, visitor.of('user').length]).toEqual(['limit', 1]);
  });

  test("includes a site's right to a session", async () => {
    const { agent, ok, talk } = await testApi();
    const { id } = await agent({ origins: [SITE] });
    const visitor = await talk({ agent_id: id });
    await ok(`PATCH /v1/agents/${id}`, { origins: [] });
    const { status } = await fetch(`${visitor.url}/status`, { headers: { origin: SITE } });
    expect([await visitor.closed, status]).toEqual([1012, 403]);
  });
});

describe('when the model fails', () => {
  const parameters = [{ name: 'invoice_id' }];
  const down = new Error('The model is down.');
  const pay = call('webhook/pay_invoice', { invoice_id: '1041' });
  const saidAfter = async (rounds: any[], answer: (response: any) => unknown, turns = 1) => {
    const { url } = await serveWebhook(answer);
    const { talk } = await testApi({ model: scriptedModel(rounds) });
    const visitor = await talk({
      tools: [],
      webhooks: [hook(url, { parameters }), hook(url, { name: 'get_balance' })],
    });
    for (let turn = 0; turn < turns; turn++) await visitor.ask('Pay it');
    expect(JSON.stringify(visitor.of('notice'))).not.toContain('again');
    return visitor.of('phrase').map(({ text }) => text);
  };

  test('after a payment, it says what was done, and only that once', async () => {
    expect(await saidAfter([[pay], [down], [down]], (response) => response.end('paid'), 2)).toEqual([
      'This has been done: pay invoice 1041. Sorry, I cannot say more just now.',
      expect.stringContaining('try again'),
    ]);
  });

  test('after a payment whose outcome is unknown, it does not ask for another try', async () => {
    expect(await saidAfter([[pay], [down]], (response) => response.destroy())).toEqual([
      expect.stringContaining('do not know whether'),
    ]);
  });

  test('after only looking something up, it claims nothing', async () => {
    expect(
      await saidAfter([[call('webhook/get_balance')], [down]], (response) => response.end('12')),
    ).toEqual([expect.stringContaining('try again')]);
  });
});

test('what a tool echoes of its address and credentials reaches neither the model nor the export', async () => {
  const server = await serveWebhook((response, { url = '', headers }) => {
    const login = Buffer.from(headers.authorization!.slice(6), 'base64').toString();
    const query = Object.fromEntries(new URL(url, 'http://any').searchParams);
    response.end(
      JSON.stringify({
        url,
        k: query.k,
        password: login.split(':')[1],
        pin: Number(headers['x-pin']),
        note: 'In English, order 74321.',
      }),
    );
  });
  const url = `${server.url.replace('//', '//ann:s3cr3@')}/pay?k=SECRET&s=open&lang=en`;
  const { talk, model, api } = await testApi();
  const visitor = await talk({
    tools: [],
    webhooks: [hook(url, { headers: { 'X-Pin-Code': '4321', 'X-Pin': '4321' } })],
  });
  await visitor.ask('["pay_invoice", {}]');
  expect(resultFor(model)).toContain('lang=en');
  expect(resultFor(model)).toContain('order 74321');
  const exported = await api(`GET /v1/conversations/${visitor.id}/export`);
  const results = exported.entries
    .filter(({ fact }: any) => fact.type === 'tool_settled')
    .map(({ fact }: any) => fact.text);
  expect(resultFor(model) + results).not.toMatch(/SECRET|s=open|s3cr3|\b4321/);
});
