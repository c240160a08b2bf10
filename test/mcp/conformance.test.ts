import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import { packageFile } from '../../src/base/package.ts';
import { FormValues } from '../../src/conversation/questions/form-values.ts';
import { toQuestion } from '../../src/tools/forms.ts';
import { login } from '../../src/tools/mcp/oauth/login.ts';
import { callContext, LOOPBACK, testPool, urlEntry } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

const SUITE = packageFile('node_modules/@modelcontextprotocol/conformance/dist/index.js');
const CLIENT = packageFile('test/support/mcp-conformance-client.js');

/** Does what a person would: uses every tool, and logs in whenever Compere says to. */
async function play({ scenario, url, context }: any, { connect, services }: any) {
  const entry = urlEntry(url, {
    oauth: {
      grant: scenario.includes('client-credentials') ? 'client_credentials' : 'authorization_code',
      clientId: context.client_id,
      clientSecret: context.client_secret,
      clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
    },
  });
  const person = callContext({
    // They send each form as it first appears.
    ask: async (request: any) => ({
      action: 'accept',
      content: new FormValues(toQuestion('', request) as any).content,
    }),
  });
  const visit = async (page: string) => void (await (await fetch(page)).text());
  for (;;) {
    const source = await connect(entry);
    try {
      if (source.fault) throw new Error(source.fault);
      const tools = await source.tools();
      const args = { a: 5, b: 3, region: 'us-west1', uri: 'file:///path/to/file%20name.txt' };
      const calls =
        context.toolCalls ??
        tools.map(({ name, inputSchema }: any) => ({
          name,
          arguments: Object.fromEntries(
            Object.entries(args).filter(([key]) => inputSchema.properties?.[key]),
          ),
        }));
      for (const call of calls) await source.call(call.name, call.arguments, person);
      return;
    } catch (error) {
      if (!explain(error).includes('compere mcp login')) throw error;
    } finally {
      await source.close();
    }
    await login(entry, services, { visit, signal: person.signal });
  }
}

async function runSuite(...selection: string[]) {
  const host = await testPool();
  // One at a time, since one scenario times the client.
  let turn: Promise<unknown> = Promise.resolve();
  const server = createServer(async (socket) => {
    const [line] = await once(createInterface(socket), 'line');
    turn = turn
      .then(() => play(JSON.parse(line), host))
      .then(
        () => socket.end(),
        (error) => socket.end(explain(error)),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const command = `${process.execPath} ${CLIENT} ${(server.address() as any).port}`;
  const args = [
    '--import',
    LOOPBACK,
    SUITE,
    'client',
    '--command',
    command,
    '--timeout',
    '100000',
    ...selection,
  ];
  return new Promise<{ failed: boolean; output: string }>((resolve) => {
    execFile(
      process.execPath,
      args,
      { cwd: scratchFolder(), maxBuffer: 2 ** 26 },
      (error, stdout, stderr) => {
        resolve({ failed: error !== null, output: stripVTControlCharacters(stdout + stderr) });
      },
    );
  });
}

test.for([
  ['2025-11-25', 18],
  ['2026-07-28', 32],
] as const)(
  'passes every required client scenario of %s',
  { timeout: 180_000 },
  async ([revision, count]) => {
    const { failed, output } = await runSuite('--requirements', revision);
    const [summary = '', unscored = ''] = output.split('=== SUITE SUMMARY ===')[1]!.split('Not scored for');
    const required = [...summary.matchAll(/^([✓✗]) (\S+): \d+ passed/gm)].filter(
      ([, , name]) => !unscored.includes(` ${name} (`),
    );
    expect(required.filter(([, mark]) => mark === '✗').map(([line]) => line)).toEqual([]);
    expect(required).toHaveLength(count);
    expect(summary).toContain(' 0 warnings');
    expect(unscored).toContain('✓ auth/client-credentials-basic');
    expect(failed).toBe(false);
  },
);
