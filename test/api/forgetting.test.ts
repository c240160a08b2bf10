import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { removeLeftovers } from '../../src/agents/leftovers.ts';
import { deferred } from '../../src/base/abort.ts';
import { libraries } from '../retrieval/support.ts';
import { eventually } from '../support/eventually.ts';
import { testNode } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';
import { base64, bytesIn, testApi } from './support.ts';

const postgres = usePostgres();
const newLibrary = libraries();
const document = (name: string) => ({
  name: `${name}.txt`,
  content: base64(`The ${name} is kept in the cellar.`),
});

test('what a killed upload left is removed at the next start, and nothing else', async () => {
  const env = { COMPERE_HOME: scratchFolder() };
  const first = await testApi({ env });
  const kept = await first.ok(`POST /v1/agents/${(await first.agent()).id}/documents`, document('wine'));
  await first.close();
  const [dead, alive] = [spawnSync(process.execPath, ['-v']).pid, process.ppid];
  const others = ['manuals', '.backup', `.${alive}-0123abcd-aB3dE6`];
  const left = [randomUUID(), '.aB3dE6', `.${dead}-0123abcd-aB3dE6`, `.${process.pid}-0123abcd-aB3dE6`];
  const folder = join(env.COMPERE_HOME, 'documents');
  for (const name of [...left, ...others]) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'notes.txt'), 'Private.');
  }
  await testNode({ env });
  await eventually(() => expect(readdirSync(folder).sort()).toEqual([kept.id, ...others].sort()));
});

test('an upload that is under way is not taken for a leftover', async () => {
  const { ok, agent, host, cluster } = await testApi();
  const { id } = await agent();
  const { definitions } = cluster.agents;
  const [save, list] = [definitions.save.bind(definitions), definitions.list.bind(definitions)];
  const looked = deferred();
  let tidying: Promise<void> | undefined;
  definitions.list = () => list().finally(looked.resolve);
  definitions.save = async (draft) => {
    tidying = removeLeftovers(host, definitions);
    await looked.promise;
    return save(draft);
  };
  const upload = await ok(`POST /v1/agents/${id}/documents`, document('wine'));
  await tidying;
  expect(await host.store.folders.list('documents')).toEqual([upload.id]);
});

test.each(['SQLite', 'PostgreSQL'])(
  'on %s, a deleted document leaves no text or vector on any node',
  async (kind) => {
    const databaseUrl = kind === 'PostgreSQL' ? await postgres.database() : undefined;
    const first = await testApi({ databaseUrl });
    const last = databaseUrl ? await testApi({ databaseUrl }) : first;
    const { library, cache } = newLibrary();
    // The model is shared with the next test.
    Object.assign(last.host, { library: Object.assign(library, { async close() {} }) });
    const { id } = await first.agent();
    const wine = await first.ok(`POST /v1/agents/${id}/documents`, document('wine'));
    await first.ok(`POST /v1/agents/${id}/documents`, document('cheese'));
    const { documents = [] } = await last.cluster.agents.get(id);
    await library.shelf(documents);
    const vectors = () =>
      readdirSync(cache, { recursive: true }).filter((path) => /\w{64}.\w{64}$/.test(String(path)));
    expect(vectors()).toHaveLength(2);

    await first.ok(`DELETE /v1/agents/${id}/documents/${wine.id}`);
    expect([vectors().length, existsSync(dirname(documents[0]!))]).toEqual([1, false]);
    await expect(library.shelf(documents)).rejects.toThrow('Cannot open');
    await first.ok(`DELETE /v1/agents/${id}`);
    expect([bytesIn(cache), bytesIn(last.host.home).includes('cellar')]).toEqual(['', false]);
  },
);
