import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { writeWav } from '../../src/speech/wav.ts';
import { openDatabase } from '../../src/store/store.ts';
import { makeModel } from '../faces/support.ts';
import { httpMock } from '../support/mcp.ts';
import { API_TOKEN, testNode } from '../support/node.ts';
import { usePostgres } from '../support/postgres.ts';
import { storeConversation, turnFacts } from './records.ts';
import { base64 } from './support.ts';

// It prints each route's CPU time, and the longest that it held the main thread. It needs Linux.

const postgres = usePostgres();
const SIZES = {
  small: { conversations: 10, turns: 10, agents: 2, tools: 10, megabytes: 0.1, sentences: 1 },
  large: { conversations: 100_000, turns: 10_000, agents: 200, tools: 5000, megabytes: 100, sentences: 238 },
};

/** A hundred different words, as a conversation of a few minutes has. Each copy adds one of its own. */
const WORDS = ` ${Array.from({ length: 100 }, (_, at) => (at * 7919 + 50_000).toString(36).padEnd(5, 'e')).join(' ')} gallery only`;

/** It costs nothing, and answers in a later turn of the event loop as a real one does. */
const SILENT = {
  async *speak(text: string) {
    await delay(0);
    yield { samples: new Int16Array(text.length * 1500), sampleRate: 22_050, visemes: [], words: [] };
  },
};

setFlagsFromString('--expose-gc');
/** What the trial itself has left must not be charged to a route. */
const collectGarbage = runInNewContext('gc');

const cpuOf = (task: string | number) =>
  Number(readFileSync(`/proc/${task}/schedstat`, 'utf8').split(' ')[0]) / 1e6;

/** Copies one conversation, with a call of each tool in turn. Only the oldest calls failed. */
async function fill(home: string, url: string | undefined, { conversations, tools }: typeof SIZES.small) {
  const { db } = await openDatabase(home, url);
  for (let first = 1; first <= conversations; first += 5000) {
    const each = sql.raw(
      `with recursive n(i) as (select ${first} union all select i + 1 from n where i < ${Math.min(first + 4999, conversations)})`,
    );
    await sql`${each} insert into conversations (id, agent, role, started_at, active_at, epoch, last_seq, words_seq, turns, title)
    select 'c' || i, 'agent' || i % 200, role, i, i, 1, last_seq, last_seq, 1, title from n, conversations where id = 'model'`.execute(
      db,
    );
    await sql`${each} insert into entries select 'c' || i, seq, i, version, fact from n, entries where conversation = 'model'`.execute(
      db,
    );
    await sql`${each} insert into words select 'c' || i, i, ${WORDS} || i from n`.execute(db);
    await sql`${each} insert into figures select 'c' || i, 'agent' || i % 200, i, 60000, 5000, 600, 1, cast(i < 5 as integer), 0, 1 from n`.execute(
      db,
    );
    await sql`${each} insert into calls
    select 'c' || i, 5, i, 'a/t' || i % ${sql.lit(tools)}, cast(i < 5 as integer), i * 7 % 900 from n`.execute(
      db,
    );
  }
  if (url) await sql`analyze`.execute(db);
  await db.destroy();
}

const runs = ['SQLite', 'PostgreSQL'].flatMap((database) =>
  Object.entries(SIZES).map(([name, size]) => ({ database, name, size })),
);

test.each(runs)('$database, $name', async ({ database, size }) => {
  const databaseUrl = database === 'SQLite' ? undefined : await postgres.database();
  const { url, host, api } = await testNode({ databaseUrl, voice: SILENT });
  const outcome = { tool: 'a/t0', ok: true, ms: 50 };
  await storeConversation(host.store, { id: 'model', at: 0 }, turnFacts(1, outcome));
  const long = Array.from({ length: size.turns }, (_, turn) => turnFacts(turn + 1, outcome)).flat();
  await storeConversation(host.store, { id: 'long', at: 0 }, long);
  await fill(host.home, databaseUrl, size);

  const names = Array.from({ length: size.tools }, (_, index) => `t${index}`);
  const mock = await httpMock({
    tools: names.map((name) => ({ name, description: 'Finds it.', inputSchema: { type: 'object' } })),
  });
  const profile = (allowed_tools: string[]) => ({
    name: 'Guide',
    tools: [{ url: mock.url, authToken: 'its-token', allowed_tools }],
  });
  for (let count = 1; count < size.agents; count++) await api('POST /v1/agents', profile(names.slice(0, 10)));
  const agent = `/v1/agents/${(await api('POST /v1/agents', profile(names))).data.id}`;

  const backends = async (): Promise<number[]> =>
    databaseUrl
      ? (
          await postgres.query(
            databaseUrl,
            'select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()',
          )
        ).map(({ pid }) => pid)
      : [];
  const lines = ['  CPU ms  held'];
  onTestFinished(() => console.log(lines.join('\n')));
  async function time(label: string, work: () => Promise<unknown>, times = 1) {
    collectGarbage();
    await delay(50);
    const before = new Map((await backends()).map((pid) => [pid, cpuOf(pid)]));
    let [last, longest] = [cpuOf('thread-self'), 0];
    const look = () =>
      ([last, longest] = [cpuOf('thread-self'), Math.max(longest, cpuOf('thread-self') - last)]);
    const watch = setInterval(look, 2);
    const start = process.cpuUsage();
    for (let count = 0; count < times; count++) await work();
    const { user, system } = process.cpuUsage(start);
    look();
    clearInterval(watch);
    const inDatabase = (await backends()).reduce((sum, pid) => sum + cpuOf(pid) - (before.get(pid) ?? 0), 0);
    const ms = ((user + system) / 1000 + inDatabase) / times;
    lines.push(
      `${ms.toFixed(1).padStart(8)} ${longest.toFixed(0).padStart(5)}  ${label.replace(/[\w-]{36}/, 'ID')}`,
    );
  }
  /** The client shares the thread, so it does as little as it can. */
  async function route(line: string, body?: unknown, times = 5) {
    const [method, path] = line.split(' ');
    const bytes = body && Buffer.from(JSON.stringify(body));
    const send = async () => {
      const headers = { authorization: `Bearer ${API_TOKEN}` };
      const [response] = await once(request(url + path, { method, headers }).end(bytes), 'response');
      await once(response.resume(), 'end');
      expect(response.statusCode, line).toBeLessThan(300);
    };
    if (times > 1) await send();
    await time(line, send, times);
  }

  for (const path of [
    ...[
      'settings',
      'agents',
      'agent-routes',
      'interactive/list',
      'avatar/list',
      'voice/premade_profiles',
      'webhooks',
    ],
    ...['servers', 'approvals', 'conversations', 'conversations?agent_id=agent7', 'conversations?live=true'],
    ...['conversations?q=gallery', 'conversations?q=gallery+absent', 'conversations?q=gallery&agent_id=none'],
    ...[
      'overview?from=1970-01-01',
      'conversations?failed=true',
      'conversations?failed=false',
      'conversations?trial=true',
    ],
    ...['conversations?limit=1000', 'conversations/long', 'conversations/long/transcript'],
    ...['conversations/long/transcript?limit=1000', 'conversations/long/export'],
    ...['tools', 'tool-calls', 'tool-calls?tool=a/t7', 'tool-calls?failed=true'],
  ]) {
    await route(`GET /v1/${path}`);
  }
  for (const path of [agent, `${agent}/usage`, `${agent}/servers`, '/metrics', '/openapi.json'])
    await route(`GET ${path}`);
  await route('POST /v1/agents', profile(names));
  await route(`PATCH ${agent}`, { greeting: 'Hello.' });
  await route('POST /v1/agents/default/routes', {});
  await route('POST /v1/interactive/start_session', {});
  await route(
    'POST /v1/speech/tts',
    { text: 'The gallery is open from nine until five. '.repeat(size.sentences) },
    1,
  );

  const bytes = size.megabytes * 1e6;
  await route('POST /v1/speech/stt', { audio: base64(writeWav(new Int16Array(bytes / 2), 96_000)) }, 1);
  const content = base64('The gallery is open from nine until five. '.repeat(bytes / 2000));
  await route(`POST ${agent}/documents`, { name: 'a.txt', content }, 1);
  const model = makeModel('oculus');
  await route('POST /v1/avatar/add_model', { name: 'Large', model: base64(padded(model, bytes * 0.99)) }, 1);
  await route('DELETE /v1/avatar/large', undefined, 1);
  await route('DELETE /v1/conversations/long', undefined, 1);
  await route(`DELETE ${agent}`, undefined, 1);
  await time('retention of a tenth', () => host.store.archive.eraseBefore(size.conversations / 10));
});

/** A GLB may end in a chunk that readers pass over. */
function padded(model: Buffer, bytes: number) {
  const file = Buffer.concat([model, Buffer.alloc(8 + bytes)]);
  file.writeUInt32LE(file.length, 8);
  file.writeUInt32LE(bytes, model.length);
  return file;
}
