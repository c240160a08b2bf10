import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { streamOf } from '../../src/server/downloads.ts';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { apiAt, testNode, visit } from '../support/node.ts';

async function withVisitor() {
  const clock = new FakeClock();
  const profiles = { guide: { origins: ['https://museum.example'], tools: [] } };
  const node = await testNode({ profiles, clock, server: { trustProxy: ['127.0.0.1'] } });
  const knock = () => fetch(`${node.url}/a/guide/sessions`, { method: 'POST' });
  const path = ((await (await knock()).json()) as any).link;
  await visit(node.url + path);
  const { id } = (await node.cluster.sessions.byToken(path.split('/').at(-1)))!;
  const status = async (to: string, headers = {}) => {
    const response = await fetch(node.url + to, { headers });
    await response.arrayBuffer();
    return response.status;
  };
  return { ...node, clock, path, id, knock, status };
}

test('downloads that nobody reads are few at a time, and are dropped', async () => {
  const { url, host, clock, path, id } = await withVisitor();
  const { conversations } = host.store;
  const data = Buffer.alloc(10e6, 'a video');
  const entry = { seq: 1, at: 0, version: 1, fact: { type: 'user_said', text: 'Hi', via: 'text' } };
  await conversations.append(
    { conversation: id, epoch: 1 },
    [entry],
    [{ id: 'b', mediaType: 'video/mp4', data }],
  );
  const seen = { asked: 0, begun: 0, bytes: 0 };
  const openBlob = conversations.openBlob.bind(conversations);
  vi.spyOn(conversations, 'openBlob').mockImplementation(async (...args) => {
    const blob = (await openBlob(...args))!;
    seen.asked++;
    async function* read(start: number, end: number) {
      seen.begun++;
      for await (const part of blob.read(start, end)) {
        seen.bytes += part.length;
        yield part;
      }
    }
    return { ...blob, read };
  });
  const sockets = Array.from({ length: 100 }, () => {
    const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
    socket.pause().write(`GET ${path}/blobs/b HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    onTestFinished(() => void socket.destroy());
    return socket;
  });
  await eventually(() => expect(seen).toMatchObject({ asked: 100, begun: 8 }));
  await eventually(async () => {
    await clock.advance(10_000);
    expect(seen.begun).toBeGreaterThan(8);
  });
  expect(seen.bytes).toBeLessThan(seen.begun * data.length * 0.8);

  await Promise.all(sockets.map((socket) => socket.destroyed || once(socket.destroy(), 'close')));
  const read = async (headers = {}) =>
    Buffer.from(await (await fetch(`${url}${path}/blobs/b`, { headers })).arrayBuffer());
  expect((await read()).equals(data)).toBe(true);
  expect((await read({ range: 'bytes=5-2000004' })).equals(data.subarray(5, 2_000_005))).toBe(true);
});

test('a body is made only as fast as it is read', async () => {
  let made = 0;
  async function* endless() {
    while (++made) yield new Uint8Array(2 ** 16);
  }
  const reader = streamOf(endless()).getReader();
  await reader.read();
  await new FakeClock().advance(0);
  expect(made).toBe(1);
});

test('wrong tokens and links are limited by address, and right ones never are', async () => {
  const { url, api, clock, path, knock, status } = await withVisitor();
  const wrong = apiAt(url, 'wrong');
  for (let tries = 0; tries < 250; tries++) {
    expect([(await wrong('GET /v1/agents')).status, await status('/c/wrong/status')]).toEqual([401, 404]);
  }
  expect([
    (await wrong('GET /v1/agents')).status,
    await status('/c/wrong'),
    await status('/a/wrong'),
  ]).toEqual([429, 429, 429]);
  await expect(visit(`${url}/c/wrong`)).rejects.toThrow('429');
  expect([
    (await api('GET /v1/agents')).status,
    await status(`${path}/status`),
    (await knock()).status,
  ]).toEqual([200, 204, 201]);
  expect(await status('/c/wrong/status', { 'x-forwarded-for': '198.51.100.7' })).toBe(404);
  await clock.advance(1000);
  expect(await status('/c/wrong/status')).toBe(404);
});

test('other requests outside a session are limited too, but not the probes', async () => {
  const { url, path, status } = await withVisitor();
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  socket.write('GET /nothing HTTP/1.1\r\nHost: localhost\r\n\r\n'.repeat(5000));
  const statuses = (await text(socket)).match(/(?<=HTTP\/1.1 )\d+/g)!;
  // Starting the visitor's session was the first.
  expect([statuses.indexOf('429'), statuses.length]).toEqual([4999, 5000]);
  expect([await status('/healthz'), await status('/readyz'), await status(`${path}/status`)]).toEqual([
    200, 200, 204,
  ]);
});
