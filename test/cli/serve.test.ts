import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { apiAt } from '../support/node.ts';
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
