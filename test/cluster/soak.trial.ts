// The real server, with the embedded hearing and voice and a process of its own for each visitor's tools.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { PROTOCOL } from '../../src/protocol/events.ts';
import { readWav } from '../../src/speech/wav.ts';
import { startCli } from '../support/cli.ts';
import { MOCK } from '../support/mcp.ts';
import { obedientModel } from '../support/model-server.ts';
import { API_TOKEN, apiAt } from '../support/node.ts';
import { scratchFolder } from '../support/scratch.ts';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 20);
const VISITORS = 4;
const NO_CAPS = { sessions: -1, minutes: -1, turns: -1, tokens: -1 };

test('memory stays flat, and no process, socket or timer is left behind', async () => {
  const { mock } = await obedientModel();
  const config = join(scratchFolder(), 'config.yml');
  const tools = [
    {
      name: 'desk',
      command: process.execPath,
      args: [MOCK, '{}'],
      allowed_tools: ['work'],
      require_approval: 'never',
    },
  ];
  const profile = {
    origins: ['https://museum.example'],
    greeting: 'Hello.',
    llm_base_url: `${mock.url}/v1`,
    llm_model: 'obedient',
    tools,
  };
  const limits = { daily: NO_CAPS, daily_per_address: NO_CAPS };
  writeFileSync(config, JSON.stringify({ interactive_profiles: { default: { ...profile, limits } } }));
  const flags = '--json --port 0 --log-level warn --max-visitors 100 --max-visitors-per-address 100'.split(
    ' ',
  );
  const server = startCli(['serve', '--config', config, ...flags], { env: { COMPERE_API_TOKEN: API_TOKEN } });
  const { url } = await server.next(undefined, 300_000);
  const api = apiAt(url);
  const spoken = await api('POST /v1/speech/tts', { text: 'When do you open?' });
  const clip = readWav(Buffer.from(spoken.data.b64_audio_str, 'base64'));

  async function measure() {
    const text = await (
      await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${API_TOKEN}` } })
    ).text();
    const read = (name: string) => Number(new RegExp(`^${name} (.*)`, 'm').exec(text)![1]);
    const parents = execFileSync('ps', ['-A', '-o', 'ppid='], { encoding: 'utf8' }).split('\n').map(Number);
    return {
      rss: Math.round(read('process_resident_memory_bytes') / 1e6),
      heap: Math.round(read('nodejs_heap_size_used_bytes') / 1e6),
      sessions: read('compere_sessions'),
      resources: read('nodejs_active_resources'),
      files: readdirSync(`/proc/${server.child.pid}/fd`).length,
      children: parents.filter((parent) => parent === server.child.pid).length,
    };
  }

  let visits = 0;
  let replies = 0;
  async function connect(link: string) {
    const socket = new WebSocket(`${link.replace('http', 'ws')}/socket`, PROTOCOL);
    await once(socket, 'message');
    socket.on(
      'message',
      (data, isBinary) => (replies += +(!isBinary && String(data).includes('"reply_end"'))),
    );
    const send = (command: object) => socket.send(JSON.stringify(command));
    send({ type: 'sound', on: true });
    return { socket, send };
  }
  /** Each visit speaks, calls a tool, and leaves in one of five ways, often in the middle of something. */
  async function visit(n: number) {
    const answer = await fetch(`${url}/a/default/sessions${n % 5 > 2 ? '?kiosk' : ''}`, { method: 'POST' });
    const link = url + ((await answer.json()) as any).link;
    if (n % 5 === 4) return delay(2000);
    let { socket, send } = await connect(link);
    for (let at = 0; at < clip.length + 24_000; at += 1600) {
      socket.send(at < clip.length ? clip.slice(at, at + 1600) : new Int16Array(1600));
      await delay(100);
    }
    if (n % 2) {
      socket.terminate();
      ({ socket, send } = await connect(link));
    }
    send({ type: 'text', text: JSON.stringify(['work', { ms: 300 }]), receipt: 'r' });
    await delay(100 + (n % 7) * 400);
    if (n % 5 === 3) return socket.terminate();
    send({ type: 'end' });
    await once(socket, 'close');
  }
  /** Lets the last visitors' sessions be stopped, and kept connections time out. */
  async function rest() {
    const live = (await api('GET /v1/interactive/list')).data;
    await api('POST /v1/interactive/stop_sessions', {
      session_ids: live.map(({ session_id }: any) => session_id),
    });
    await delay(10_000);
    return measure();
  }

  for (let n = 0; n < 5; n++) await visit(n);
  const before = await rest();
  const samples: Awaited<ReturnType<typeof measure>>[] = [];
  const endsAt = Date.now() + MINUTES * 60_000;
  const repeat = async (work: () => Promise<unknown>) => {
    while (Date.now() < endsAt) await work();
  };
  await Promise.all([
    ...Array.from({ length: VISITORS }, () => repeat(() => visit(visits++))),
    repeat(async () => {
      samples.push(await measure());
      mock.clearRequests();
      await delay(2000);
    }),
  ]);
  const after = await rest();

  // The least in a stretch is what the collector could not free.
  const quarters = [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice((quarter * samples.length) / 4, ((quarter + 1) * samples.length) / 4);
    return { rss: Math.min(...part.map(({ rss }) => rss)), heap: Math.min(...part.map(({ heap }) => heap)) };
  });
  console.log(`${visits} visits and ${replies} replies in ${MINUTES} minutes`);
  console.table({ before, after, ...quarters });
  expect(server.output.stderr).toBe('');
  expect(quarters[3]!.heap).toBeLessThan(quarters[1]!.heap * 1.1);
  expect(quarters[3]!.rss).toBeLessThan(quarters[1]!.rss * 1.1);
  await vi.waitFor(
    async () => {
      const now = await measure();
      expect([now.sessions, now.children]).toEqual([0, before.children]);
      expect(Math.max(now.resources - before.resources, now.files - before.files)).toBeLessThanOrEqual(0);
    },
    { timeout: 120_000, interval: 1000 },
  );
  server.child.kill();
  expect((await server.exited).code).toBe(0);
});
