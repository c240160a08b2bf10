import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { runCli } from '../support/cli.ts';
import { testHost } from '../support/host.ts';
import { testNode, visit } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';
import { scriptedModel } from '../support/scripted.ts';

const postgres = usePostgres();

/** A home as release 0.1.0 left it: three turns, two calls, a long result, a grant, a secret and a face. */
function releasedHome() {
  const home = scratchFolder();
  cpSync(packageFile('test/store/fixtures/home-0.1.0'), home, { recursive: true });
  const old = new Database(join(home, 'compere.db'));
  const facts = old
    .prepare('select fact from entries order by seq')
    .pluck()
    .all()
    .map((fact: any) => JSON.parse(fact));
  const blob: any = old.prepare('select data from blobs').pluck().get();
  old.close();
  return { home, facts, blob, key: readFileSync(join(home, 'secret.key'), 'utf8') };
}

async function expectWhole({ facts, blob }: any, options: object) {
  const { api, host } = await testNode(options);
  const [conversation] = (await api('GET /v1/conversations')).data;
  expect(conversation).toMatchObject({ title: 'Grüß dich', turns: 3, live: false });
  const exported = await api(`GET /v1/conversations/${conversation.id}/export`);
  expect(exported.entries.map(({ fact }: any) => fact)).toEqual(facts);
  expect(exported.blobs).toMatchObject([{ base64: blob.toString('base64') }]);
  expect(conversation.active_at).toBe(exported.entries.at(-1).at);
  expect((await api(`GET /v1/conversations/${conversation.id}/transcript`)).data).toHaveLength(3);
  expect((await api('GET /v1/tools')).data).toMatchObject([
    { tool: 'webhook/book', calls: 1, failures: 1 },
    { tool: 'webhook/tides', calls: 1, failures: 0 },
  ]);
  expect((await api('GET /v1/approvals')).data).toMatchObject([{ tool: 'webhook/tides' }]);
  expect((await api('GET /v1/avatar/ada')).data).toMatchObject({ name: 'Ada', kind: 'model' });
  expect(await host.vault.get('example')).toEqual({ token: 'kept' });
}

test('opens whole', async () => {
  const released = releasedHome();
  await expectWhole(released, { env: { COMPERE_HOME: released.home, COMPERE_SECRET_KEY: '' } });
});

test('is copied whole to PostgreSQL, once, where it opens only with its own key', async () => {
  const released = releasedHome();
  const databaseUrl = await postgres.database();
  const copy = () =>
    runCli(['db', 'copy', '--database-url', databaseUrl], { env: { COMPERE_HOME: released.home } });
  expect(await copy()).toMatchObject({ code: 0, stdout: expect.stringContaining('secret.key') });
  expect(await copy()).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing was copied') });
  await expect(testHost({ databaseUrl })).rejects.toThrow('needs a secret key');
  await expect(testNode({ databaseUrl })).rejects.toThrow('another key');
  await expectWhole(released, { databaseUrl, env: { COMPERE_SECRET_KEY: released.key } });
});

/** What the release c0a245b answered about its home, which was copied while four sessions were running. */
const LATER = JSON.parse(readFileSync(packageFile('test/store/fixtures/home-c0a245b.json'), 'utf8'));

test.each(['SQLite', 'PostgreSQL'])(
  'a home with agents and live sessions opens whole on %s',
  async (kind) => {
    const home = scratchFolder();
    cpSync(packageFile('test/store/fixtures/home-c0a245b'), home, { recursive: true });
    const databaseUrl = kind === 'SQLite' ? undefined : await postgres.database();
    if (databaseUrl)
      await runCli(['db', 'copy', '--database-url', databaseUrl], { env: { COMPERE_HOME: home } });
    const key = readFileSync(join(home, 'secret.key'), 'utf8');
    const model = scriptedModel(() => 'Welcome back.');
    const env = databaseUrl ? { COMPERE_SECRET_KEY: key } : { COMPERE_HOME: home, COMPERE_SECRET_KEY: '' };
    const { api, url, cluster } = await testNode({ env, databaseUrl, model });
    for (const [route, data] of Object.entries(LATER.answers))
      expect(await api(`GET ${route}`)).toMatchObject({ data });

    // A session of `interactive start` could not resume in that release, so its log is closed.
    await expect.poll(async () => (await api(`GET /v1/conversations/${LATER.desk}`)).data.live).toBe(false);
    for (const token of Object.values(LATER.tokens)) {
      const visitor = await visit(`${url}/c/${token}`, 1e6);
      expect(await visitor.ask('I am back')).toBe('Welcome back.');
    }
    expect(JSON.stringify(model.prompts[0].messages)).toMatch(/Grüß dich, \{\{friend\}\}.*Booked for four/);
    expect(model.prompts[1].system).toContain('Be brief.');
    const { agent } = cluster.live.all()[0]!.conversation;
    expect(agent.webhooks[0]!.headers).toEqual({ 'X-API-KEY': 'key-of-the-webhook' });
    await expect
      .poll(async () => (await api(`GET /v1/agents/${agent.name}/usage`)).data.today.turns)
      .toBeGreaterThan(0);
  },
);
