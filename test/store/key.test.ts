import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { testHost } from '../support/host.ts';
import { testNode } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';

const postgres = usePostgres();
const OTHER_KEY = 'another key, which sealed nothing here';

const SEALS: Record<string, (node: any) => Promise<unknown>> = {
  agent: ({ api }) => api('POST /v1/agents', { name: 'Guide', tools: [] }),
  link: ({ cluster }) => cluster.links.create('default'),
  hook: ({ api }) => api('POST /v1/webhooks', { url: 'http://127.0.0.1:1/' }),
  session: ({ api }) => api('POST /v1/interactive/start_session', {}),
  login: ({ host }) => host.vault.put('login', {}),
};

/** A home at rest, whose key file has been taken away. */
async function restoredWith(...things: string[]) {
  const env = { COMPERE_HOME: scratchFolder(), COMPERE_SECRET_KEY: '' };
  const node = await testNode({ env });
  for (const thing of things) await SEALS[thing]!(node);
  await node.cluster.drain();
  await node.close();
  const file = join(env.COMPERE_HOME, 'secret.key');
  const key = readFileSync(file, 'utf8');
  rmSync(file);
  return { env, file, key };
}

test.each(Object.keys(SEALS))('a home with one %s opens only with its key', async (thing) => {
  const { env, file, key } = await restoredWith(thing);
  await expect(testHost({ env })).rejects.toMatchObject({
    message: expect.stringContaining('secret.key is missing'),
    remedy: expect.stringContaining('Restore secret.key'),
  });
  expect(existsSync(file)).toBe(false);
  await expect(testHost({ env: { ...env, COMPERE_SECRET_KEY: OTHER_KEY } })).rejects.toThrow('does not open');
  await testHost({ env: { ...env, COMPERE_SECRET_KEY: key } });
});

test('`db copy` copies only with a key that opens a sealed row', async () => {
  const { env, file, key } = await restoredWith('agent');
  const databaseUrl = await postgres.database();
  const copy = (COMPERE_SECRET_KEY: string) =>
    runCli(['db', 'copy', '--database-url', databaseUrl], { env: { ...env, COMPERE_SECRET_KEY } });
  writeFileSync(file, OTHER_KEY);
  expect(await copy('')).toMatchObject({ code: 2, stderr: expect.stringContaining('does not open') });
  expect(await copy(key)).toMatchObject({ code: 0, stdout: expect.stringContaining('the same as here') });
  await expect(testHost({ databaseUrl, env: { COMPERE_SECRET_KEY: OTHER_KEY } })).rejects.toThrow(
    'another key',
  );
  const { api } = await testNode({ databaseUrl, env: { COMPERE_SECRET_KEY: key } });
  expect((await api('GET /v1/agents')).data).toContainEqual(expect.objectContaining({ name: 'Guide' }));
});

test('`db reset-key` makes a home usable again, and only if its key is lost', async () => {
  const { env, key } = await restoredWith('agent', 'session');
  const reset = (flags: string[], COMPERE_SECRET_KEY = '') =>
    runCli(['db', 'reset-key', '--json', ...flags], { env: { ...env, COMPERE_SECRET_KEY } });
  expect(await reset([])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(await reset(['--yes'], key)).toMatchObject({ code: 2, stderr: expect.stringContaining('not lost') });
  expect((await reset(['--yes'])).events).toMatchObject([{ deleted: { agents: 1, sessions: 1 } }]);
  expect((await (await testNode({ env })).api('GET /v1/conversations')).data).toHaveLength(1);
});
