import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { apiAt, testNode } from '../support/node.ts';
import { scratchFolder } from '../support/scratch.ts';

test('the first token is shown once and stored nowhere, and a new one replaces it at once', async () => {
  const env = { COMPERE_HOME: scratchFolder() };
  const first = startCli(['serve', '--port', '0', '--json'], { env });
  const { api_token: token } = await first.next();
  first.child.kill('SIGTERM');
  const { code, stderr } = await first.exited;
  const files = readdirSync(env.COMPERE_HOME, { withFileTypes: true }).filter((file) => file.isFile());
  const kept = [stderr, ...files.map(({ name }) => readFileSync(join(env.COMPERE_HOME, name), 'latin1'))];
  expect([code, kept.some((text) => text.includes(token))]).toEqual([0, false]);

  const ready = await startCli(['serve', '--port', '0', '--json'], { env }).next();
  const statusWith = async (token: string) => (await apiAt(ready.url, token)('GET /v1/settings')).status;
  expect([ready.api_token, await statusWith(token)]).toEqual([undefined, 200]);
  const { stdout: replacement } = await runCli(['token'], { env });
  expect([await statusWith(token), await statusWith(replacement.trim())]).toEqual([401, 200]);
});

test.each([
  ['--database-url', 'mysql://me:hunter2@db/compere', 'postgres://USER'],
  ['--trust-proxy', 'my-proxy', '10.0.0.0/8'],
])('a wrong %s exits 2 with the remedy', async (flag, value, remedy) => {
  const { code, stderr } = await runCli(['serve', '--port', '0', flag, value]);
  expect([code, stderr.includes(remedy), stderr.includes('hunter2')]).toEqual([2, true, false]);
});

test.each(['destroy', 'pause'] as const)(
  'SIGTERM ends it after the reader of stderr is lost by %s',
  async (how) => {
    const { child, next } = startCli(['serve', '--port', '0', '--json', '--log-level', 'debug']);
    const { url } = await next();
    child.stderr[how]();
    const requests = how === 'pause' ? 2500 : 1;
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    const request = 'GET /healthz HTTP/1.1\r\nHost: localhost\r\n';
    socket.write(`${`${request}\r\n`.repeat(requests)}${request}Connection: close\r\n\r\n`);
    await once(socket.resume(), 'close');
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([0, null]);
    child.stderr.destroy();
  },
);

test('a copy of a live home does not reach the original', async () => {
  const [env, copy] = [{ COMPERE_HOME: scratchFolder() }, { COMPERE_HOME: scratchFolder() }];
  const { api, cluster } = await testNode({ env });
  const id = (await api('POST /v1/interactive/start_session', {})).data.session.session_id;
  // Another process copies it, since closing the database's files here would drop this one's locks.
  execFileSync(process.execPath, [
    '-e',
    'fs.cpSync(...process.argv.slice(1), { recursive: true })',
    env.COMPERE_HOME,
    copy.COMPERE_HOME,
  ]);
  expect((await runCli(['interactive', 'stop', id], { env: copy })).code).toBe(1);
  expect(cluster.live.size).toBe(1);
  expect((await runCli(['interactive', 'stop', id], { env })).code).toBe(0);
});

test('a token that could be guessed is refused', async () => {
  const { code, stderr } = await runCli(['serve', '--port', '0'], { env: { COMPERE_API_TOKEN: 'hunter2' } });
  expect([code, stderr.includes('openssl rand'), stderr.includes('hunter2')]).toEqual([2, true, false]);
});
