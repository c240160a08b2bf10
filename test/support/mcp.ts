import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { systemClock } from '../../src/base/clock.ts';
import { packageFile } from '../../src/base/package.ts';
import { outboundFetch } from '../../src/network/fetch.ts';
import { outboundSocket } from '../../src/network/socket.ts';
import { createNetwork } from '../../src/runtime/network.ts';
import { openStore } from '../../src/store/store.ts';
import { Vault } from '../../src/store/vault.ts';
import { McpPool } from '../../src/tools/mcp/pool.ts';
import { serveHttp } from './mcp-mock.js';
import { scratchFolder } from './scratch.ts';

export const MOCK = packageFile('test/support/mcp-mock.js');
export const MODERN = packageFile('test/support/mcp-modern.js');
export const LOOPBACK = packageFile('test/support/mcp-loopback.js');

export function officialServer(name: string) {
  return packageFile(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
}

/** A pool with a real vault, closed when the test ends. */
export async function testPool({
  clock = systemClock,
  home = scratchFolder(),
  allowed = ['127.0.0.1'],
}: any = {}) {
  const store = await openStore(home);
  const warnings: string[] = [];
  const vault = new Vault(store.secrets, home, {});
  const network = createNetwork({ fetch: outboundFetch, openSocket: outboundSocket }, allowed);
  const services = { network, clock, vault, warn: (message: string) => void warnings.push(message) };
  const pool = new McpPool(services);
  onTestFinished(async () => {
    await pool.close();
    await store.close();
  });
  const connect = async (entry: any) => {
    const source = pool.open(entry);
    await source.settled;
    return source;
  };
  return { pool, connect, warnings, services, store, home };
}

const DEFAULTS = { origin: 'operator', approval: 'never', timeout: 30, shared: false, legacy: false };

export function commandEntry(command: string, args: string[], { env = {}, ...rest }: any = {}): any {
  return { ...DEFAULTS, transport: { kind: 'stdio', command, args, env, cwd: tmpdir() }, ...rest };
}

export function urlEntry(url: string, { headers = {}, oauth, ...rest }: any = {}): any {
  return { ...DEFAULTS, transport: { kind: 'http', url, headers, oauth }, ...rest };
}

/** What the mock servers that write to `file` have seen. */
export function journalAt(file: string) {
  const received = (method: string) =>
    (existsSync(file) ? readFileSync(file, 'utf8') : '')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((event) => event.method === method);
  return { received, pids: (): number[] => received('start').map(({ pid }) => pid) };
}

export function stdioMock(options = {}, settings = {}) {
  const journal = join(scratchFolder(), 'journal');
  const entry = commandEntry(process.execPath, [MOCK, JSON.stringify({ ...options, journal })], settings);
  return { entry, ...journalAt(journal) };
}

export async function httpMock(options = {}, settings = {}) {
  const mock = await serveHttp(options);
  onTestFinished(mock.close);
  return { ...mock, entry: urlEntry(mock.url, settings) };
}

/** The official everything server on a loopback port. */
export async function serveEverything(transport: 'sse' | 'streamableHttp') {
  const child = fork(officialServer('everything'), [transport], {
    execArgv: ['--import', LOOPBACK],
    env: { PORT: '0' },
    stdio: 'ignore',
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [{ address, port }] = await once(child, 'message');
  return { child, origin: `http://${address}:${port}` };
}

export function callContext(overrides = {}): any {
  const ask = async () => ({ action: 'decline' });
  return { signal: new AbortController().signal, progress() {}, ask, ...overrides };
}

/** The first text that a call returns. */
export async function callText(source: any, tool: string, args = {}, context = {}): Promise<string> {
  return (await source.call(tool, args, callContext(context))).content[0].text;
}

export async function toolNames(source: any): Promise<string[]> {
  return (await source.tools()).map(({ name }: any) => name);
}

/** A zombie is dead: in a container, nothing may ever reap it. */
export function isAlive(pid: number) {
  try {
    if (process.platform === 'linux') return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return !execFileSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}
