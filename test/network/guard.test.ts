import dns from 'node:dns';
import { once } from 'node:events';
import http from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { systemClock } from '../../src/base/clock.ts';
import { collect } from '../../src/base/flow.ts';
import * as addresses from '../../src/network/addresses.ts';
import { outboundFetch } from '../../src/network/fetch.ts';
import { outboundSocket } from '../../src/network/socket.ts';
import { createNetwork } from '../../src/runtime/network.ts';
import { createProviders } from '../../src/runtime/providers.ts';
import { webhookSource } from '../../src/tools/webhook.ts';
import { testAssets } from '../support/assets.ts';
import { callContext, httpMock, testPool, urlEntry } from '../support/mcp.ts';

const REFUSED = /not a public address.*--allow-address/;
const network = (...allowed) => createNetwork({ fetch: outboundFetch, openSocket: outboundSocket }, allowed);

describe('the check, which connects to nothing', () => {
  it.each(
    `127.0.0.1 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.169.254
    100.64.0.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16 [::] [::1] [fe80::1] [fd00::1]
    [fec0::1] [ff02::1] [::ffff:127.0.0.1] [::ffff:0:a00:1] [::10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1]
    [2002:7f00:1::] [2001::1] localhost LOCALHOST. app.localhost example.com@127.0.0.1`.split(/\s+/),
  )('refuses %s', (host) => {
    expect(network().refusal(`http://${host}/`)).toMatch(REFUSED);
  });

  it.each(['8.8.8.8', '172.32.0.1', '[2606:4700::1]', '[::ffff:8.8.8.8]', '[64:ff9b::8.8.8.8]', 'a.test'])(
    'passes %s',
    (host) => expect(network().refusal(`https://${host}/`)).toBeUndefined(),
  );

  it.each([
    ['10.0.0.5', 'http://[::ffff:10.0.0.5]:81', 'http://10.0.0.6'],
    ['10.0.0.0/8:443', 'https://10.9.9.9', 'http://10.9.9.9'],
    ['::1', 'http://localhost:1', 'http://127.0.0.1'],
    ['[::1]:8080', 'ws://[::1]:8080', 'ws://[::1]'],
    ['fd00::/8', 'http://[fd12::1]', 'http://10.0.0.1'],
    ['fd00::/8:80', 'http://[fd12::1]', 'https://[fd12::1]'],
    ['LocalHost:80', 'http://localhost.', 'http://app.localhost'],
  ])('lets %s permit %s and not %s', (entry, permitted, other) => {
    expect(network(entry).refusal(permitted)).toBeUndefined();
    expect(network(entry).refusal(other)).toMatch(REFUSED);
  });

  it.each(['', '*', '10.1', '10.0.0.256', '10.0.0.0/33', 'a.test/8', 'a:0', 'a:70000', 'http://a', 'a b'])(
    'takes "%s" for bad usage',
    (entry) => expect(() => network(entry)).toThrow(expect.objectContaining({ code: 'usage' })),
  );
});

async function serve(handle = (_, response) => response.end('Hello')) {
  const seen = { connections: 0, headers: [] };
  const server = http.createServer((request, response) => {
    seen.headers.push(request.headers);
    handle(request, response);
  });
  server.on('connection', () => seen.connections++);
  new WebSocketServer({ server });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, place: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

/** Makes every name stand for the loopback address. */
function resolveToLoopback() {
  const { lookup } = dns;
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((_, ...rest) => lookup('127.0.0.1', ...rest));
  onTestFinished(() => spy.mockRestore());
}

describe('a URL from the network', () => {
  it('opens no connection to a private address, by number or by name', async () => {
    const { seen, port } = await serve();
    resolveToLoopback();
    const { fetch, openSocket } = network().reach('network');
    const { signal } = new AbortController();
    for (const host of [`127.0.0.1:${port}`, `inside.test:${port}`]) {
      fetch.preconnect(`https://${host}`);
      for (const s of ['', 's']) {
        await expect(fetch(`http${s}://${host}`)).rejects.toThrow(REFUSED);
        await expect(openSocket(new URL(`ws${s}://${host}`), {}, signal)).rejects.toThrow(REFUSED);
      }
    }
    expect(seen.connections).toBe(0);
  });

  it.each(['inside.test', '127.0.0.0/8'])('reaches a name when %s is listed', async (entry) => {
    const { port } = await serve();
    resolveToLoopback();
    const { fetch, openSocket } = network(entry).reach('network');
    expect(await (await fetch(`http://inside.test:${port}`)).text()).toBe('Hello');
    const call = new AbortController();
    expect(await openSocket(new URL(`ws://inside.test:${port}`), {}, call.signal)).toHaveProperty('send');
    call.abort();
  });

  it("is not given the operator's kept connection", async () => {
    const url = `http://inside.test:${(await serve()).port}`;
    resolveToLoopback();
    const { reach } = network();
    expect(await (await reach('operator').fetch(url)).text()).toBe('Hello');
    await expect(reach('network').fetch(url)).rejects.toThrow(REFUSED);
  });

  it('follows a redirect only to a listed place, and takes no key along', async () => {
    const there = await serve();
    const here = await serve((_, response) => response.writeHead(307, { location: there.url }).end());
    const send = (...allowed) =>
      network(...allowed)
        .reach('network')
        .fetch(here.url, { headers: { 'x-api-key': 'secret', 'x-anything': 'secret' } });
    await expect(send(here.place)).rejects.toThrow(REFUSED);
    expect(there.seen.connections).toBe(0);
    expect(await (await send(here.place, there.place)).text()).toBe('Hello');
    expect(JSON.stringify(there.seen)).not.toContain('secret');
  });

  it('guards an MCP server', async () => {
    const { entry } = await httpMock({}, { origin: 'network' });
    expect((await (await testPool({ allowed: [] })).connect(entry)).fault).toMatch(REFUSED);
    expect((await (await testPool({ allowed: ['127.0.0.1'] })).connect(entry)).fault).toBeUndefined();
  });

  it('guards a webhook, and says whether the call was sent', async () => {
    const there = await serve();
    const here = await serve((_, response) => response.writeHead(303, { location: there.url }).end());
    const call = (...allowed) => {
      const context = { fetch: network(...allowed).fetchFor('network', here.url), clock: systemClock };
      return webhookSource({ url: here.url, headers: {} }, context).call('hook', {}, callContext());
    };
    await expect(call()).rejects.toThrow(/--allow-address.*not sent/);
    await expect(call(here.place)).rejects.toThrow(/--allow-address.*unknown whether/);
    expect([here.seen.connections, there.seen.connections]).toEqual([1, 0]);
  });

  it('guards a model', async () => {
    const { url, seen } = await serve();
    const providers = createProviders(testAssets(), systemClock, network());
    const choice = { provider: 'compatible', origin: 'network', baseUrl: url };
    await expect(providers.model(choice)).rejects.toThrow(REFUSED);
    const named = await providers.model({ ...choice, name: 'any' });
    const prompt = { system: '', messages: [{ role: 'user', text: 'Hello' }], tools: [] };
    await expect(collect(named.generate(prompt, new AbortController().signal))).rejects.toThrow(REFUSED);
    expect(seen.connections).toBe(0);
  });
});

describe('a URL that a server hands out', () => {
  async function askingForToken(origin, allow) {
    const inner = await serve((_, response) => response.writeHead(404).end());
    const outer = await serve((request, response) => {
      const challenge = { 'www-authenticate': `Bearer resource_metadata="${inner.url}/metadata"` };
      response.writeHead(request.url === '/mcp' ? 401 : 404, challenge).end();
    });

    const oauth = { grant: 'client_credentials', clientId: 'id', clientSecret: 'secret' };
    const { connect } = await testPool({ allowed: allow ? [outer.place] : [] });
    await connect(urlEntry(`${outer.url}/mcp`, { origin, oauth }));
    expect(outer.seen.connections).toBeGreaterThan(0);
    return inner.seen.connections;
  }

  it('is guarded if the server came from the network', async () => {
    expect(await askingForToken('network', true)).toBe(0);
  });

  it("is reached if the operator's server is private", async () => {
    expect(await askingForToken('operator', false)).toBeGreaterThan(0);
  });

  it("is guarded once the operator's server has answered from a public address", async () => {
    const [server, inner] = [await serve(), await serve()];
    const fetch = network().fetchFor('operator', server.url);
    // The server passes for public this once, and then resolves to a private address again.
    const spy = vi.spyOn(addresses, 'isPublic').mockReturnValueOnce(true);
    onTestFinished(() => spy.mockRestore());
    await fetch(server.url);
    await expect(fetch(inner.url)).rejects.toThrow(REFUSED);
    expect(inner.seen.connections).toBe(0);
  });
});
