import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { outboundFetch } from '../../src/network/fetch.ts';

async function serve(handle, tls?) {
  const seen = [];
  const sockets = [];
  const server = (tls ? https.createServer(tls) : http.createServer())
    .on('request', async (request, response) => {
      seen.push({ method: request.method, headers: request.headers, body: String(await buffer(request)) });
      handle(request, response);
    })
    .on(tls ? 'secureConnection' : 'connection', (socket) => sockets.push(socket));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  onTestFinished(close);
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`, seen, sockets, close };
}

const hello = (_, response) => response.end('Hello');
const redirect = (status, location) => (_, response) => response.writeHead(status, { location }).end('Moved');

// Node's own fetch takes the same tests, to show that they describe a fetch.
describe.each([
  ['outboundFetch', outboundFetch],
  ["Node's fetch", fetch],
])('%s', (_, send) => {
  it('gives the status, headers and body', async () => {
    const { url } = await serve((_, response) =>
      response.writeHead(418, 'Teapot', { 'set-cookie': ['a=1', 'b=2'] }).end('Thé'),
    );
    const response = await send(new URL(`${url}/x?y#z`));
    expect(response).toMatchObject({
      status: 418,
      statusText: 'Teapot',
      url: `${url}/x?y`,
      redirected: false,
    });
    expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
    expect(await response.text()).toBe('Thé');
  });

  it('sends text, bytes, forms and Requests', async () => {
    const { url, seen } = await serve(hello);
    const form = new FormData();
    form.set('file', new Blob(['sound']), 'a.wav');
    for (const body of ['é', Buffer.from('é'), new URLSearchParams({ a: 'b c' }), form]) {
      await send(url, { method: 'post', body, headers: [['X-Name', 'é']] });
    }
    await send(
      new Request(url, { method: 'PUT', body: '{}', headers: { 'Content-Type': 'application/json' } }),
    );
    expect(seen).toMatchObject([
      { method: 'POST', body: 'é', headers: { 'content-length': '2', 'x-name': 'é' } },
      { body: 'é' },
      { body: 'a=b+c', headers: { 'content-type': expect.stringContaining('x-www-form-urlencoded') } },
      { body: expect.stringContaining(seen[3].headers['content-type'].split('boundary=')[1]) },
      { method: 'PUT', body: '{}', headers: { 'content-type': 'application/json' } },
    ]);
  });

  it.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
  ])('unpacks %s, and fails if it is corrupt', async (encoding, pack) => {
    const { url } = await serve((request, response) =>
      response
        .writeHead(200, { 'content-encoding': encoding })
        .end(request.url === '/' ? pack('Hello') : 'xxxxxxxx'),
    );
    expect(await (await send(url)).text()).toBe('Hello');
    await expect(send(`${url}/bad`).then((response) => response.text())).rejects.toThrow(TypeError);
  });

  it('has no body for HEAD or 204', async () => {
    const { url } = await serve((request, response) =>
      response.writeHead(request.method === 'HEAD' ? 200 : 204).end(),
    );
    expect([(await send(url)).body, (await send(url, { method: 'HEAD' })).body]).toEqual([null, null]);
  });

  it.each([
    [301, 'GET', ''],
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'data'],
    [308, 'POST', 'data'],
  ])('follows a %i to another origin without credentials', async (status, method, body) => {
    const there = await serve(hello);
    const here = await serve(redirect(status, there.url));
    const headers = { authorization: 'Bearer x', cookie: 'a=1', range: 'bytes=1-' };
    const response = await send(here.url, { method: 'POST', body: 'data', headers });
    expect([response.url, response.redirected, await response.text()]).toEqual([
      `${there.url}/`,
      true,
      'Hello',
    ]);
    expect(there.seen).toMatchObject([{ method, body, headers: { range: 'bytes=1-' } }]);
    expect(JSON.stringify(there.seen)).not.toMatch(/authorization|cookie/);
  });

  it('keeps credentials within an origin, stops a loop, and follows only when allowed', async () => {
    const { url, seen } = await serve(redirect(302, '/again'));
    await expect(send(url, { headers: { authorization: 'x' } })).rejects.toThrow('fetch failed');
    expect(seen.map(({ headers }) => headers.authorization)).toEqual(Array(21).fill('x'));
    expect((await send(url, { redirect: 'manual' })).headers.get('location')).toBe('/again');
    await expect(send(url, { redirect: 'error' })).rejects.toThrow('fetch failed');
  });

  it('refuses a redirect out of HTTP, and credentials in an address', async () => {
    const { url, seen } = await serve(redirect(302, 'data:,Hello'));
    await expect(send(url)).rejects.toThrow(TypeError);
    await expect(send(url.replace('//', '//me:secret@'))).rejects.toThrow(TypeError);
    expect(seen).toHaveLength(1);
  });

  it("throws the signal's reason before, while waiting and while reading, and hangs up", async () => {
    const { url, seen, sockets } = await serve(
      (request, response) => request.url === '/' || response.write('a'),
    );
    const reason = new Error('interrupted');
    await expect(send(url, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    const controller = new AbortController();
    const waiting = send(url, controller).catch((error) => error);
    const reading = (await send(`${url}/begun`, controller)).text().catch((error) => error);
    await vi.waitUntil(() => seen.length === 2, 10_000);
    controller.abort(reason);
    expect(await waiting).toBe(reason);
    expect(await reading).toBe(reason);
    await vi.waitUntil(() => sockets[0].destroyed && sockets[1].destroyed, 10_000);
  });

  it('survives an abort or a cancel just as a response completes', async () => {
    const { url } = await serve((request, response) => {
      if (request.url === '/') return response.end('Hello');
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('Hello'));
    });
    for (let ticks = 0; ticks < 24; ticks++) {
      const controller = new AbortController();
      const response = await send(ticks % 2 ? url : `${url}/packed`, controller);
      for (let tick = 0; tick < ticks >> 2; tick++) await new Promise(process.nextTick);
      if (ticks % 4 < 2) controller.abort();
      else await response.body.cancel();
      expect(await (await send(url)).text()).toBe('Hello');
    }
  });

  it('hangs up when a body is cancelled', async () => {
    const { url, sockets } = await serve((_, response) => response.write('a'));
    await (await send(url)).body.cancel();
    await expect.poll(() => sockets[0].destroyed, { timeout: 10_000 }).toBe(true);
  });

  it('fails a body that is cut short, and names a refused connection', async () => {
    const { url, close } = await serve((_, response) => response.write('a'));
    const response = await send(url);
    close();
    await expect(response.text()).rejects.toMatchObject({ message: 'terminated', cause: expect.any(Error) });
    const cause = { code: 'ECONNREFUSED', syscall: 'connect' };
    await expect(send(url)).rejects.toMatchObject({ name: 'TypeError', message: 'fetch failed', cause });
  });
});

it('keeps a connection through a pause between turns, even if a short body went unread', async () => {
  const { url, sockets } = await serve(hello);
  await outboundFetch(url);
  await setTimeout(5000);
  expect(await (await outboundFetch(url)).text()).toBe('Hello');
  expect(sockets).toHaveLength(1);
}, 30_000);

describe('over TLS', () => {
  const folder = mkdtempSync(join(tmpdir(), 'compere-tls-'));
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const serveTls = () => serve(hello, { key: readFileSync(key), cert: readFileSync(cert) });
  beforeAll(() => {
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  it('refuses a certificate that it does not trust, prepared for or not', async () => {
    const { url, seen } = await serveTls();
    const refused = { cause: { code: 'DEPTH_ZERO_SELF_SIGNED_CERT' } };
    await expect(outboundFetch(url)).rejects.toMatchObject(refused);
    outboundFetch.preconnect(url);
    await expect(outboundFetch(url)).rejects.toMatchObject(refused);
    expect(seen).toEqual([]);
  });

  it('trusts NODE_EXTRA_CA_CERTS, and has one connection ready without asking anything', async () => {
    const { url, seen, sockets } = await serveTls();
    const script = `
      import { outboundFetch } from '${new URL('../../src/network/fetch.ts', import.meta.url)}';
      process.on('message', async (order) => process.send(
        order === 'fetch' ? await (await outboundFetch('${url}')).text() : (outboundFetch.preconnect('${url}'), '')));`;
    const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
      env: { ...process.env, NODE_EXTRA_CA_CERTS: cert },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    onTestFinished(() => void child.kill());
    const order = async (what) => child.send(what) && (await once(child, 'message'))[0];
    const prepareUntil = (count) =>
      vi.waitUntil(async () => (await order('preconnect')) === '' && sockets.length === count, 30_000);

    await prepareUntil(1);
    // As a server does with a connection that has stayed silent.
    sockets[0].end('HTTP/1.1 408 Request Timeout\r\n\r\n');
    await prepareUntil(2);
    expect(seen).toEqual([]);
    for (const _ of [1, 2, 3]) {
      await order('preconnect');
      expect(await order('fetch')).toBe('Hello');
    }
    expect(sockets).toHaveLength(2);

    // Neither a kept connection nor a spare one holds the process open.
    sockets[1].end();
    await prepareUntil(3);
    child.disconnect();
    expect(await once(child, 'exit')).toEqual([0, null]);
  }, 60_000);
});
