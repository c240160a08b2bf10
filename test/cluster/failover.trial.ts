// Three real nodes on PostgreSQL, behind nginx with the shipped config, and visitors on the page's own connection code.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { packageFile } from '../../src/base/package.ts';
import { Connection } from '../../web/client/connection.ts';
import { startCli } from '../support/cli.ts';
import { serveHttp } from '../support/mcp-mock.js';
import { obedientModel } from '../support/model-server.ts';
import { API_TOKEN, apiAt, SECRET_KEY } from '../support/node.ts';
import { freePort } from '../support/ports.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';

const VISITORS = 12;
const ROUNDS = 3;
const OUTAGE = 3000;
const WAIT = { timeout: 30_000, interval: 10 };

const postgres = usePostgres({ durable: true });

// A browser's socket does not throw an error that nobody listens for.
vi.stubGlobal(
  'WebSocket',
  class extends WebSocket {
    constructor(url: string, protocol: string) {
      super(url, protocol);
      this.on('error', () => {});
    }
  },
);
vi.stubGlobal('addEventListener', () => {});
// The proxy's certificate is made here, and signed by nobody.
vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');

async function startProxy(port: number, nodes: number[]) {
  const folder = scratchFolder();
  const certificate = `req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout privkey.pem -out fullchain.pem`;
  execFileSync('openssl', certificate.split(' '), { cwd: folder, stdio: 'ignore' });
  const site = readFileSync(packageFile('deploy/nginx.conf'), 'utf8')
    .replace(/server compere:4747(.*)/, (_, rest) =>
      nodes.map((node) => `server 127.0.0.1:${node}${rest}`).join('\n'),
    )
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/nginx/tls', folder);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid pid; events {} http { ${scratch.join(' ')}\n${site} }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env, stdio: 'inherit' });
  onTestFinished(async () => void (nginx.kill() && (await once(nginx, 'exit'))));
  const url = `https://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(`${url}/readyz`), WAIT);
}

async function visitor(url: string, name: string) {
  const { link } = (await (await fetch(`${url}/a/guide/sessions`, { method: 'POST' })).json()) as any;
  const events: any[] = [];
  const connection = new Connection(url + link, {
    event: (event) => events.push(event),
    replay: (replayed) => events.push(...replayed),
    speech() {},
    status() {},
  });
  connection.open();
  onTestFinished(() => connection.close());
  const sent: string[] = [];
  const say = (text: string) => sent.push(text) && connection.deliver({ type: 'text', text });
  const hears = (text: string) =>
    vi.waitUntil(() => events.some((event) => event.type === 'text' && event.text.includes(text)), WAIT);
  const isAtRest = () => {
    const count = (type: string) => events.filter((event) => event.type === type).length;
    return (
      count('tool_call') === count('tool_result') &&
      events.findLast(({ type }) => type === 'state')?.phase === 'idle'
    );
  };
  return { name, sent, events, say, hears, isAtRest };
}

test('no turn is lost and no tool runs twice, and visitors are soon talking again', async () => {
  const databaseUrl = await postgres.database();
  const tools = await serveHttp();
  onTestFinished(tools.close);
  const { mock } = await obedientModel();
  const config = join(scratchFolder(), 'config.yml');
  const guide = {
    origins: ['https://museum.example'],
    ...Object.fromEntries(['llm', 'stt', 'tts'].map((stage) => [`${stage}_base_url`, `${mock.url}/v1`])),
    llm_model: 'obedient',
    tools: [{ name: 'desk', url: tools.url, allowed_tools: ['work'], require_approval: 'never' }],
  };
  writeFileSync(config, JSON.stringify({ interactive_profiles: { guide } }));

  const [front, ...ports] = [await freePort(), await freePort(), await freePort(), await freePort()];
  const url = `https://127.0.0.1:${front}`;
  const startNode = async (port: number) => {
    const flags = `--json --port ${port} --public-url ${url} --max-visitors-per-address ${VISITORS}`.split(
      ' ',
    );
    const env = { COMPERE_SECRET_KEY: SECRET_KEY, COMPERE_API_TOKEN: API_TOKEN };
    const cli = startCli(['serve', '--config', config, '--database-url', databaseUrl, ...flags], { env });
    await cli.next(undefined, 120_000);
    return { ...cli, port, id: /"node":"(.*?)"/.exec(cli.output.stderr)![1] };
  };
  const nodes = await Promise.all(ports.map(startNode));
  await startProxy(front!, ports);
  const visitors = await Promise.all(Array.from({ length: VISITORS }, (_, i) => visitor(url, `v${i}`)));

  /** Ends the node that holds the most sessions. Returns the way to start it again. */
  const endBusiest = async (signal: NodeJS.Signals) => {
    const [busiest] = await postgres.query(
      databaseUrl,
      'select node from sessions group by node order by count(*) desc',
    );
    const at = nodes.findIndex(({ id }) => id === busiest.node);
    nodes[at]!.child.kill(signal);
    return async () => {
      expect((await nodes[at]!.exited).code).toBe(signal === 'SIGTERM' ? 0 : null);
      nodes[at] = await startNode(nodes[at]!.port);
    };
  };
  const restartDatabase = async (signal: string, round: string) => {
    await postgres.stop(signal);
    for (const { name, say } of visitors) say(`${name} speaks in the outage of ${round}`);
    await delay(OUTAGE);
    await postgres.start();
  };
  const troubles: Record<string, (round: string) => Promise<any>> = {
    'kill -9 of a node': () => endBusiest('SIGKILL'),
    'SIGTERM of a node': () => endBusiest('SIGTERM'),
    'PostgreSQL restarts': (round) => restartDatabase('SIGINT', round),
    'kill -9, and PostgreSQL crashes': async (round) => {
      const mend = await endBusiest('SIGKILL');
      await restartDatabase('SIGQUIT', round);
      return mend;
    },
  };

  const ranKeys = () => tools.received('tools/call').map(({ body }: any) => body.params.arguments.key);
  const waits: Record<string, number[]> = {};
  for (const [trouble, cause] of Object.entries(troubles)) {
    for (let repeat = 0; repeat < ROUNDS; repeat++) {
      const round = `${trouble} ${repeat}`;
      for (const { name, say } of visitors)
        say(JSON.stringify(['work', { ms: 2500, key: `${name} ${round}` }]));
      await vi.waitUntil(
        () => ranKeys().filter((key: string) => key.endsWith(round)).length >= VISITORS,
        WAIT,
      );
      const mend = await cause(round);
      const availableAt = performance.now();
      const talking = visitors.map(async ({ name, say, hears }) => {
        say(`${name} is back after ${round}`);
        await hears(`${name} is back after ${round}`);
        return Math.round(performance.now() - availableAt);
      });
      (waits[trouble] ??= []).push(...(await Promise.all(talking)));
      await vi.waitUntil(() => visitors.every(({ isAtRest }) => isAtRest()), WAIT);
      await mend?.();
    }
  }

  const api = apiAt(url);
  const transcripts: any[][] = [];
  for (const { id } of (await api('GET /v1/conversations')).data) {
    transcripts.push((await api(`GET /v1/conversations/${id}/transcript`)).data);
  }
  const calls = transcripts.flat().flatMap((turn) => turn.calls);
  const rows = Object.entries(waits).map(([trouble, times]) => {
    const own = calls.filter((call) => call.arguments.key.includes(` ${trouble} `));
    return {
      trouble,
      'slowest, ms': Math.max(...times),
      calls: own.length,
      'outcome unknown': own.filter(({ ok }) => !ok).length,
    };
  });
  console.table(rows);

  const saidIn = transcripts.map((turns) => turns.flatMap(({ said }) => said ?? []));
  expect(saidIn.sort()).toEqual(visitors.map(({ sent }) => sent).sort());
  expect(ranKeys().sort()).toEqual(calls.map((call) => call.arguments.key).sort());
  expect(new Set(ranKeys()).size).toBe(ranKeys().length);
  expect(rows.filter((row) => !row.trouble.includes('kill -9') && row['outcome unknown'] > 0)).toEqual([]);
  expect(Math.max(...Object.values(waits).flat())).toBeLessThan(5000);
});
