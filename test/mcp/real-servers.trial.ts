import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installPython, PYTHON_SERVERS } from '../embedded/python-servers.ts';
import { callContext, commandEntry, officialServer, testPool } from '../support/mcp.ts';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'compere-servers-')));
const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: folder });
const python = (venv: string, name: string) => join(folder, venv, 'bin', name);
const installed = (name: string) =>
  join(folder, 'node_modules/@modelcontextprotocol', `server-${name}`, 'dist/index.js');
const node = process.execPath;

beforeAll(() => {
  installPython(join(folder, 'new'), ...PYTHON_SERVERS);
  // The first Python library, which predates the probe.
  installPython(join(folder, 'old'), 'mcp-server-time==0.6.2', 'mcp==1.1.2', 'pydantic<2.10');
  const packages = ['sequential-thinking@2026.8.31', 'budget-allocator@2.0.3'];
  run(
    'npm',
    'install',
    '--prefix',
    folder,
    '--ignore-scripts',
    ...packages.map((name) => `@modelcontextprotocol/server-${name}`),
  );
  run('git', 'init', '--quiet', '--initial-branch', 'trial', 'repo');
});

const rows: object[] = [];
afterAll(() => {
  console.table(rows);
  rmSync(folder, { recursive: true });
});

const noon = { source_timezone: 'UTC', time: '12:00', target_timezone: 'Asia/Tokyo' };
const thought = { thought: 'Begin.', thoughtNumber: 1, totalThoughts: 1, nextThoughtNeeded: false };

test.for([
  ['everything', [node, officialServer('everything')], 'get-sum', { a: 2, b: 3 }, 'is 5'],
  ['filesystem', [node, officialServer('filesystem'), folder], 'list_directory', { path: folder }, 'repo'],
  ['memory', [node, officialServer('memory')], 'read_graph', {}, 'entities'],
  [
    'sequential-thinking',
    [node, installed('sequential-thinking')],
    'sequentialthinking',
    thought,
    'thoughtNumber',
  ],
  ['budget-allocator', [node, installed('budget-allocator'), '--stdio'], 'get-budget-data', {}, 'categories'],
  ['mcp-server-time', [python('new', 'mcp-server-time')], 'convert_time', noon, '21:00'],
  [
    'mcp-server-time 0.6.2',
    [python('old', 'mcp-server-time'), '--local-timezone', 'UTC'],
    'convert_time',
    noon,
    '21:00',
  ],
  [
    'mcp-server-git',
    [python('new', 'mcp-server-git')],
    'git_status',
    { repo_path: join(folder, 'repo') },
    'trial',
  ],
] as const)('%s connects, lists and answers', async ([server, [command, ...args], tool, input, expected]) => {
  const source = await (await testPool()).connect(commandEntry(command, args));
  expect(source.fault).toBeUndefined();
  const result = await source.call(tool, input, callContext());
  expect([result.ok, JSON.stringify(result)]).toEqual([true, expect.stringContaining(expected)]);
  rows.push({
    server,
    revision: source.facts.revision,
    tools: (await source.tools()).length,
    ...source.timings,
  });
});
