import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { startCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { httpMock, MOCK } from '../support/mcp.ts';
import { protectedMock, visit } from '../support/mcp-oauth.ts';
import { scratchFolder } from '../support/scratch.ts';

// Each test starts several processes, which is slow on a busy machine.
vi.setConfig({ testTimeout: 120_000 });

function homeWith(tools: object[]) {
  const home = scratchFolder();
  writeFileSync(join(home, 'config.yml'), JSON.stringify({ interactive_profiles: { default: { tools } } }));
  const start = (...args: string[]) => startCli(args, { env: { COMPERE_HOME: home } });
  return { start, run: (...args: string[]) => start(...args).exited };
}

test('mcp test reports each server and its doubtful descriptions, and fails if one does', async () => {
  const tools = [
    { name: 'find', description: 'Find a bike near the given place.', inputSchema: {} },
    { name: 'search', description: 'Find a bike near the given place now', inputSchema: {} },
    { name: 'book', description: 'Book a bike for an hour.', inputSchema: {} },
    { name: 'mystery', inputSchema: {} },
  ];
  const bikes = await httpMock({ tools, sse: true, revision: '2024-11-05' });
  const { run } = homeWith([
    { name: 'bikes', url: bikes.url },
    { command: process.execPath, args: [MOCK], allowed_tools: ['echo'] },
    { name: 'gone', command: 'compere-no-such-command' },
  ]);

  const all = await run('mcp', 'test', '--json');
  expect(all.code).toBe(1);
  expect(JSON.parse(all.stdout)).toMatchObject([
    {
      name: 'bikes',
      ok: true,
      transport: 'sse',
      revision: '2024-11-05',
      connect_ms: expect.any(Number),
      list_ms: expect.any(Number),
      problems: [
        { tool: 'bikes/search', problem: 'too_alike', like: 'bikes/find' },
        { tool: 'bikes/mystery', problem: 'no_description' },
      ],
    },
    { name: 'mock', ok: true, transport: 'stdio', tools: ['mock/echo'], problems: [] },
    { name: 'gone', ok: false, error: expect.stringMatching(/was not found/) },
  ]);
  expect(await run('mcp', 'test', 'mock')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^mock: ok\. stdio, revision 2025-11-25, connected in \d+ ms, 1 tool listed/,
    ),
  });
  expect(await run('mcp', 'test', 'other')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/"other"/),
  });
});

test('mcp login lets processes share one refresh, until mcp logout', async () => {
  const mock = await protectedMock();
  const { start, run } = homeWith([{ name: 'shop', url: mock.url }]);
  const needsLogin = { code: 1, stdout: expect.stringContaining('compere mcp login shop') };
  expect(await run('mcp', 'test')).toMatchObject(needsLogin);

  const login = start('mcp', 'login', 'shop', '--no-open', '--json');
  await visit(await eventually(() => login.output.stderr.match(/^http\S+(?=\n)/m)![0]));
  const { code, stdout } = await login.exited;
  expect([code, JSON.parse(stdout)]).toEqual([
    0,
    { server: 'shop', logged_in: true, issuer: mock.authority.issuer, scope: 'read' },
  ]);

  mock.authority.access.clear();
  const calls = await Promise.all([1, 2, 3].map(() => run('tools', 'call', 'shop/echo', '{"message":"hi"}')));
  expect(calls).toMatchObject(Array(3).fill({ code: 0, stdout: 'hi\n' }));
  expect(mock.authority.grants).toEqual(['authorization_code', 'refresh_token']);

  expect(JSON.parse((await run('mcp', 'logout', mock.url, '--json')).stdout)).toMatchObject({
    server: 'shop',
    removed: true,
  });
  expect(await run('mcp', 'test')).toMatchObject(needsLogin);
});

test('mcp login refuses a server that is unknown or is a command', async () => {
  const { run } = homeWith([{ name: 'local', command: process.execPath, args: [MOCK] }]);
  for (const name of ['local', 'other']) {
    expect(await run('mcp', 'login', name, '--no-open')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(name),
    });
  }
});
