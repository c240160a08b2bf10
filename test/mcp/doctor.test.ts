import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { runCli } from '../support/cli.ts';
import { httpMock, MOCK } from '../support/mcp.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';

// Each test starts several processes, which is slow on a busy machine.
vi.setConfig({ testTimeout: 120_000 });

async function doctor(args: string[], env = {}) {
  const [hub, cache] = [await httpMock(), scratchFolder()];
  const { code, events } = await runCli(['doctor', '--json', ...args], {
    env: { COMPERE_CACHE: cache, COMPERE_MODELS: '', HF_ENDPOINT: hub.origin, ...env },
  });
  expect(hub.requests).toEqual([]);
  expect(
    readdirSync(cache, { recursive: true, withFileTypes: true }).filter((item) => item.isFile()),
  ).toEqual([]);
  return { code, ...Object.fromEntries(events[0].checks.map((found: any) => [found.check, found])) };
}

test('a new install is healthy, and the doctor downloads nothing', async () => {
  const pending = { status: 'note', remedy: expect.stringContaining('models pull') };
  const tools = JSON.stringify([{ name: 'shop', command: process.execPath, args: [MOCK] }]);
  expect(await doctor(['--tools', tools])).toMatchObject({
    code: 0,
    home: { status: 'ok' },
    database: { status: 'ok', message: expect.stringContaining('SQLite') },
    'mcp shop': { status: 'ok' },
    model: pending,
    hearing: pending,
    voice: pending,
  });
});

test('every fault is reported, not just the first', async () => {
  const model = await httpMock({ guard: (_: any, response: any) => response.writeHead(401).end() });
  const tools = JSON.stringify([{ name: 'gone', command: 'compere-no-such-command' }]);
  expect(await doctor(['--tools', tools, '--llm-base-url', model.origin, '-l', 'any'])).toMatchObject({
    code: 1,
    'mcp gone': { status: 'fault', message: expect.stringMatching(/not found\. Install it/) },
    model: { status: 'fault', remedy: expect.stringMatching(/key/i) },
  });
});

test('a remote model that answers is healthy', async () => {
  const chunk = { choices: [{ index: 0, delta: { content: 'Hi.' }, finish_reason: 'stop' }] };
  const guard = (_: any, response: any) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  const model = await httpMock({ guard });
  const found = await doctor(['--tools', '[]', '--llm-base-url', model.origin, '-l', 'any']);
  expect(found).toMatchObject({ code: 0, model: { status: 'ok' } });
  expect(model.requests).toHaveLength(1);
});

test('a bad config and a bad home are faults, and the rest is still checked', async () => {
  expect(await doctor(['--tools', 'nonsense'], { COMPERE_HOME: `${MOCK}/home` })).toMatchObject({
    code: 1,
    node: { status: 'ok' },
    config: { status: 'fault' },
    home: { status: 'fault', remedy: expect.stringContaining('COMPERE_HOME') },
  });
});

describe('on PostgreSQL', () => {
  const postgres = usePostgres();

  test('it names the database, a wrong key and an outage, and never the password', async () => {
    const url = (await postgres.database()).replace('@', ':hunter2@');
    const withKey = (letter: string) =>
      doctor(['--tools', '[]'], { COMPERE_DATABASE_URL: url, COMPERE_SECRET_KEY: letter.repeat(32) });
    const found = [await withKey('a'), await withKey('b'), await postgres.stop().then(() => withKey('a'))];

    const rest = { home: { status: 'ok' }, config: { status: 'ok' } };
    expect(found).toMatchObject([
      {
        ...rest,
        code: 0,
        database: { message: expect.stringContaining(`PostgreSQL at ${url.split('@')[1]}`) },
      },
      { ...rest, code: 1, database: { remedy: expect.stringContaining('COMPERE_SECRET_KEY') } },
      { ...rest, code: 1, database: { message: expect.stringContaining('ECONNREFUSED') } },
    ]);
    expect(JSON.stringify(found)).not.toContain('hunter2');
  });
});
