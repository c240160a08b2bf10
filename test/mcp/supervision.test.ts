import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CompereError } from '../../src/base/errors.ts';
import { packageFile } from '../../src/base/package.ts';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import {
  callText,
  commandEntry,
  httpMock,
  isAlive,
  MOCK,
  stdioMock,
  testPool,
  toolNames,
  urlEntry,
} from '../support/mcp.ts';
import { serveModern } from '../support/mcp-modern.js';
import { scratchFolder } from '../support/scratch.ts';

describe('a lost session', () => {
  test.for([{ lostStatus: 404 }, { lostStatus: 400 }])(
    '(%o) is started again, and each call runs once',
    async (options) => {
      const mock = await httpMock(options);
      const source = await (await testPool()).connect(mock.entry);
      const tools = await source.tools();
      await callText(source, 'count');
      mock.sessions.clear();
      const counts = await Promise.all([1, 2, 3].map(() => callText(source, 'count')));
      expect(counts.sort()).toEqual(['1', '2', '3']);
      expect(mock.received('initialize')).toHaveLength(2);
      expect(await source.tools()).toBe(tools);
    },
  );

  test('over SSE is started again', async () => {
    const mock = await httpMock({ sse: true });
    const source = await (await testPool()).connect(mock.entry);
    mock.sessions.clear();
    expect(await callText(source, 'count')).toBe('1');
  });

  test('is retried only once', async () => {
    const guard = (_: any, response: any, body: any) =>
      body?.method === 'tools/call' && response.writeHead(404).end();
    const mock = await httpMock({ guard });
    await expect(callText(await (await testPool()).connect(mock.entry), 'count')).rejects.toThrow(
      /session was lost/,
    );
    expect(mock.received('tools/call')).toHaveLength(2);
  });
});

describe('a call whose outcome is unknown is not repeated', () => {
  test('when the process exits', async () => {
    const mock = stdioMock();
    const source = await (await testPool()).connect(mock.entry);
    await expect(callText(source, 'crash')).rejects.toThrow(
      /exited with code 3.*Out of bikes.*outcome is unknown/,
    );
    expect(await callText(source, 'count')).toBe('1');
    expect(mock.received('tools/call').map(({ name }) => name)).toEqual(['crash', 'count']);
  });

  test('when the process is killed while its child holds the pipes', async () => {
    const mock = stdioMock({ helper: true });
    const source = await (await testPool()).connect(mock.entry);
    const call = callText(source, 'hang');
    await eventually(() => expect(mock.received('tools/call')).toHaveLength(1));
    const [server, helper] = mock.pids();
    process.kill(server!, 'SIGKILL');
    await expect(call).rejects.toThrow(/killed by SIGKILL.*outcome is unknown/);
    await eventually(() => expect(isAlive(helper!)).toBe(false));
  });

  test.for([{}, { resumable: true }, { sse: true }])('when an HTTP server (%o) dies', async (options) => {
    const mock = await httpMock(options);
    const source = await (await testPool()).connect(mock.entry);
    const progress = vi.fn();
    const call = expect(callText(source, 'hang', {}, { progress })).rejects.toThrow(
      /broke.*outcome is unknown/,
    );
    await eventually(() => expect(mock.received('tools/call')).toHaveLength(1));
    await callText(source, 'count');
    await mock.close();
    await call;
    await expect(callText(source, 'count')).rejects.toThrow(
      /refused the connection\. Check that it is running\.$/,
    );
    const again = await httpMock({ ...options, port: mock.port });
    expect(await callText(source, 'count')).toBe('1');
    expect(again.received('tools/call')).toHaveLength(1);
  });

  test.for([400, 404])('nor is one that a server without sessions answers with %i', async (status) => {
    const guard = (_: any, response: any, { id, method }: any = {}) => {
      if (method === 'tools/call') return response.writeHead(status).end('That session is sold out');
      const result = { supportedVersions: ['2026-07-28'], tools: [{ name: 'book' }] };
      return response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    };
    const mock = await httpMock({ guard });
    await expect(callText(await (await testPool()).connect(mock.entry), 'book')).rejects.toThrow(/sold out$/);
    expect(mock.received('tools/call')).toHaveLength(1);
  });

  test('when a proxy answers 502', async () => {
    const guard = (_: any, response: any, body: any) =>
      body?.method === 'tools/call' && response.writeHead(502).end();
    const mock = await httpMock({ guard });
    await expect(callText(await (await testPool()).connect(mock.entry), 'count')).rejects.toThrow(
      /502.*unknown/,
    );
    expect(mock.received('tools/call')).toHaveLength(1);
  });
});

test('a server that is down is tried ever less often, and found when it is back', async () => {
  const clock = new FakeClock();
  let down = true;
  const mock = await httpMock(
    { guard: (_: any, response: any) => down && response.writeHead(401).end() },
    { headers: { authorization: 'x' } },
  );
  const source = await (await testPool({ clock })).connect(mock.entry);
  for (const [index, wait] of [250, 500, 1000, 2000].entries()) {
    await clock.advance(wait - 1);
    expect(mock.requests).toHaveLength(index + 1);
    await clock.advance(1);
    // The attempt is over when only the timer for the next is left.
    await eventually(() => expect([mock.requests.length, clock.pending]).toEqual([index + 2, 1]));
  }
  down = false;
  await clock.advance(4000);
  await eventually(() => expect(source.fault).toBeUndefined());
  expect(await toolNames(source)).toContain('echo');
  await source.close();
  expect(clock.pending).toBe(0);
});

test('a server of 2026 that restarts is listened to again', async () => {
  const first = await serveModern();
  const source = await (await testPool()).connect(urlEntry(first.url));
  await first.close();
  const second = await serveModern(first.port);
  onTestFinished(second.close);
  second.state.grown.push('fresh');
  await eventually(async () => expect(await toolNames(source)).toContain('fresh'));
});

describe('a stdio server', () => {
  test('gets its own env and little of ours', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'ours');
    onTestFinished(() => void vi.unstubAllEnvs());
    const source = await (await testPool()).connect(stdioMock({}, { env: { OWN: 'its' } }).entry);
    const env = JSON.parse(await callText(source, 'env'));
    expect(env).toMatchObject({ OWN: 'its', PATH: process.env.PATH });
    expect(Object.keys(env).filter((name) => /OPENAI|VITEST|npm_/.test(name))).toEqual([]);
  });

  test('starts from a launcher in a path with a space, and its arguments pass no shell', async () => {
    const folder = join(scratchFolder(), 'Program Files');
    mkdirSync(folder);
    writeFileSync(join(folder, 'launch'), `#!/bin/sh\nexec "${process.execPath}" "${MOCK}" "$1"\n`);
    chmodSync(join(folder, 'launch'), 0o755);
    const name = '$(echo a) & "b" %PATH%';
    const entry = commandEntry(join(folder, 'launch'), [JSON.stringify({ tools: [{ name }] })]);
    expect(await toolNames(await (await testPool()).connect(entry))).toEqual([name]);
  });

  function stubbornTree() {
    const mock = stdioMock({ stubborn: true, helper: true });
    const { command, args } = mock.entry.transport;
    return { ...mock, entry: commandEntry('sh', ['-c', '"$@"; true', 'wrapper', command, ...args]) };
  }

  test('ends with its whole tree on close, though it ignores end of input and SIGTERM', async () => {
    const mock = stubbornTree();
    const source = await (await testPool()).connect(mock.entry);
    expect(mock.pids().filter(isAlive)).toHaveLength(2);
    await source.close();
    await eventually(() => expect(mock.pids().filter(isAlive)).toEqual([]));
  });

  test.for(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)(
    'ends with its whole tree when we get %s',
    async (signal) => {
      const mock = stubbornTree();
      const script = `const { startTree } = await import(process.argv[1]); startTree(JSON.parse(process.argv[2]))`;
      const args = [packageFile('src/tools/mcp/process-tree.ts'), JSON.stringify(mock.entry.transport)];
      const host = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, ...args]);
      onTestFinished(() => void host.kill());
      await eventually(() => expect(mock.pids().filter(isAlive)).toHaveLength(2));
      host.kill(signal);
      await once(host, 'exit');
      await eventually(() => expect(mock.pids().filter(isAlive)).toEqual([]));
    },
  );

  test('that is still starting ends on close', async () => {
    const mock = stdioMock({ mute: true });
    const { pool } = await testPool();
    const source = pool.open(mock.entry);
    await eventually(() => expect(mock.pids()).toHaveLength(1));
    await pool.close();
    await source.settled;
    expect(mock.pids().filter(isAlive)).toEqual([]);
  });
});

describe('after a call has timed out', () => {
  async function timeOut(source: any, arrived: () => unknown[]) {
    const control = new AbortController();
    const call = callText(source, 'hang', {}, { signal: control.signal });
    await eventually(() => expect(arrived()).toHaveLength(1));
    control.abort(new CompereError('timeout', 'Too slow.'));
    await expect(call).rejects.toThrow('Too slow.');
  }

  test('a process that answers nothing more is replaced', async () => {
    const [clock, mock] = [new FakeClock(), stdioMock()];
    const { connect, warnings } = await testPool({ clock });
    const source = await connect(mock.entry);
    await timeOut(source, () => {
      const calls = mock.received('tools/call');
      if (calls.length > 0) process.kill(mock.pids()[0], 'SIGSTOP');
      return calls;
    });
    await clock.advance(30_000);
    expect(warnings).toEqual([expect.stringContaining('stopped answering')]);
    expect(await callText(source, 'count')).toBe('1');
    expect(mock.pids()).toHaveLength(2);
    await eventually(() => expect(isAlive(mock.pids()[0])).toBe(false));
  });

  test('a server that still answers keeps its session', async () => {
    const [clock, mock] = [new FakeClock(), stdioMock()];
    const source = await (await testPool({ clock })).connect(mock.entry);
    await callText(source, 'count');
    await timeOut(source, () => mock.received('tools/call').slice(1));
    await eventually(() => expect(mock.received('tools/list')).toHaveLength(2));
    expect(await callText(source, 'count')).toBe('2');
    await clock.advance(30_000);
    expect(await callText(source, 'count')).toBe('3');
  });
});
