import { describe, expect, test } from 'vitest';
import { deferred } from '../../src/base/abort.ts';
import { eventually } from '../support/eventually.ts';
import { testNode, visit } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { serveWebhook } from '../support/webhook.ts';

const postgres = usePostgres();
const FIELDS = {
  wants_callback: { type: 'boolean', description: 'They asked to be called' },
  guests: { type: 'integer', maximum: 8 },
  phone: { type: 'string' },
};
const DESK = { tools: [], analysis: { summary: true, fields: FIELDS }, memory: true, handover: true };
const SAM = { id: 'm42', name: 'Sam' };

const isAnalysis = ({ system }: any) => system.includes('records');

/** Its summary is the visitor's first line, so that a test can tell which conversation it came from. */
const deskModel = (beforeAnalysis: () => unknown = () => '') =>
  scriptedModel((prompt) => {
    const last = prompt.messages.at(-1);
    if (!isAnalysis(prompt))
      return last.text === 'A person, please' ? call('compere/ask_for_person') : 'Noted.';
    if (last.text.includes('JSON object'))
      return '```json\n{"wants_callback": "true", "guests": 20, "other": 1}\n```';
    return [beforeAnalysis(), `They said: ${/Visitor: (.*)/.exec(last.text)![1]}`];
  });

async function desk({ profile = {}, model = deskModel(), ...options }: any = {}) {
  const profiles = { desk: { ...DESK, ...profile }, other: DESK };
  const node = await testNode({ ...options, profiles, model });
  return {
    ...node,
    model,
    async begin(visitor: object = SAM, agent_id = 'desk') {
      const { data } = await node.api('POST /v1/interactive/start_session', { agent_id, visitor });
      const id = data.session.session_id;
      const stop = () => node.api('POST /v1/interactive/stop_sessions', { session_ids: [id] });
      return { ...(await visit(data.url)), id, stop, url: data.url, at: `/v1/conversations/${id}` };
    },
    analysisOf: (at: string) =>
      eventually(async () => (await node.api(`GET ${at}`)).data.analysis ?? expect.fail()),
    told: () => JSON.stringify(model.prompts.findLast((prompt: any) => !isAnalysis(prompt)).messages),
  };
}

test.for(['SQLite', 'two PostgreSQL nodes'])(
  'a visit, a takeover, the CRM and a second visit, on %s',
  async (where) => {
    const databaseUrl = where === 'SQLite' ? undefined : await postgres.database();
    const a = await desk({ databaseUrl });
    const b = databaseUrl ? await desk({ databaseUrl }) : a;
    const crm = await serveWebhook((response) => response.end());
    await a.api('POST /v1/webhooks', { url: crm.url });
    const events = (type: string) =>
      crm.requests.map(({ body }) => body).filter(({ event_type }) => event_type === type);
    const sam = await a.begin();
    await sam.ask('A table on Friday');
    await sam.ask('A person, please');
    await eventually(() => expect(events('person_requested')).toMatchObject([{ session_id: sam.id }]));
    expect((await b.api('GET /v1/conversations?person=waiting')).data).toMatchObject([{ id: sam.id }]);

    const act = async (action: string, body: object) =>
      (await b.api(`POST ${sam.at}/${action}`, body)).status;
    const race = await Promise.all([
      act('takeover', { operator: 'Jo' }),
      a.api(`POST ${sam.at}/takeover`, { operator: 'Al' }),
    ]);
    expect([race[0], race[1].status].sort()).toEqual([204, 409]);
    const [operator, loser] = race[0] === 204 ? ['Jo', 'Al'] : ['Al', 'Jo'];
    expect([await act('reply', { operator: loser, text: 'No' }), await act('release', {})]).toEqual([
      409, 409,
    ]);
    const asked = a.model.prompts.length;
    await sam.ask('Can I bring a dog?');
    expect(await act('reply', { operator, text: 'Dogs are welcome.' })).toBe(204);
    expect([(await sam.until('person_text')).text, a.model.prompts.length]).toEqual([
      'Dogs are welcome.',
      asked,
    ]);
    await act('release', { operator });
    await sam.ask('Thanks');
    expect(a.told()).toMatch(/taken over.*bring a dog.*Dogs are welcome.*handed the conversation back/);
    expect(sam.of('person').map(({ change }) => change)).toEqual(['requested', 'joined', 'released']);
    expect(JSON.stringify(sam.events)).not.toContain(`"${operator}"`);

    await sam.stop();
    const analysis = {
      summary: 'They said: A table on Friday',
      fields: { wants_callback: true, guests: null, phone: null },
    };
    expect(await b.analysisOf(sam.at)).toEqual(analysis);
    await eventually(() =>
      expect(events('conversation_analysed')).toMatchObject([{ analysis, visitor: SAM }]),
    );
    expect(events('conversation_analysed')[0].transcript).toContainEqual(
      expect.objectContaining({ speaker: 'person', text: 'Dogs are welcome.' }),
    );
    expect(await act('takeover', {})).toBe(409);

    const found = async (q: string) =>
      (await b.api(`GET /v1/conversations?q=${encodeURIComponent(q)}`)).data.length;
    expect([
      await found('FRÍDAY dog'),
      await found('friday cat'),
      await found('able'),
      await found('%'),
    ]).toEqual([1, 0, 0, 0]);
    await (await b.begin()).ask('Hello again');
    expect(b.told()).toContain('They said: A table on Friday');
    expect([a.warnings, b.warnings]).toEqual([[], []]);
  },
);

test('memory crosses neither visitors nor agents, is there at once, and is erased with its conversation', async () => {
  const { begin, told, api } = await desk();
  const first = await begin();
  await first.ask('My secret is tulips');
  const knows = async (...who: Parameters<typeof begin>) => {
    await (await begin(...who)).ask('Hello');
    return told().includes('tulips');
  };
  expect([
    await knows(),
    await knows({ id: 'm43' }),
    await knows({ name: 'Sam' }),
    await knows(SAM, 'other'),
  ]).toEqual([true, false, false, false]);
  await api(`DELETE ${first.at}`);
  expect(await knows()).toBe(false);
  expect((await api('GET /v1/conversations?q=tulips')).data).toEqual([]);
});

describe('an analysis', () => {
  test('outlasts a restart, and an unsent one is erased with its visitor', async () => {
    const env = { COMPERE_HOME: scratchFolder() };
    const before = await desk({ env, model: deskModel(() => new Promise(() => {})) });
    const crm = await serveWebhook((response) => response.writeHead(500).end());
    await before.api('POST /v1/webhooks', { url: crm.url });
    const sam = await before.begin();
    await sam.ask('Call me');
    await sam.stop();
    await eventually(() => expect(before.model.prompts.some(isAnalysis)).toBe(true));
    await before.close();

    const after = await desk({ env });
    expect((await after.analysisOf(sam.at)).summary).toBe('They said: Call me');
    const waiting = async () => (await after.api('GET /v1/webhooks')).data[0].waiting;
    expect(await waiting()).toBe(3);
    await after.api('DELETE /v1/visitors/m42');
    expect(await waiting()).toBe(2);
  });

  test('by a model that serves one request at a time gives way to a visitor', async () => {
    const slow = deferred();
    const { begin, model, analysisOf, warnings } = await desk({
      profile: { llm_model: 'ollama/any' },
      model: deskModel(() => slow.promise),
    });
    const [sam, next] = [await begin(), await begin({})];
    await sam.ask('Call me');
    await sam.stop();
    const summaries = () =>
      model.prompts.filter((prompt: any) => prompt.messages[0].text.includes('three sentences'));
    await eventually(() => expect(summaries()).toHaveLength(1));
    await next.ask('Hello');
    slow.resolve();
    await analysisOf(sam.at);
    expect([summaries().length, warnings]).toEqual([2, []]);
  });

  test('counts against the caps, and is not made for a kiosk or for silence', async () => {
    const { begin, analysisOf, api } = await desk();
    const tokens = async () => (await api('GET /v1/agents/desk/usage')).data.today.tokens;
    const [silent, sam] = [await begin(), await begin()];
    await sam.ask('Call me');
    await silent.stop();
    await sam.stop();
    const spent = await tokens();
    await analysisOf(sam.at);
    await eventually(async () => expect(await tokens()).toBeGreaterThan(spent));
    expect((await api(`GET ${silent.at}`)).data.analysis).toBeUndefined();

    const kiosk = await desk({ profile: { kiosk: true } });
    const passer = await kiosk.begin();
    await passer.ask('My secret is tulips');
    await (await kiosk.begin()).ask('Hello');
    await passer.stop();
    expect([kiosk.told().includes('tulips'), await kiosk.host.store.analyses.takeDue(9e15, 9e15)]).toEqual([
      false,
      undefined,
    ]);
  });
});
