import { describe, expect, onTestFinished, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import {
  callText,
  commandEntry,
  httpMock,
  MOCK,
  MODERN,
  stdioMock,
  testPool,
  toolNames,
  urlEntry,
} from '../support/mcp.ts';
import { serveModern } from '../support/mcp-modern.js';

async function expectWorking(source: any, facts: object) {
  expect(source.fault).toBeUndefined();
  expect(source.facts).toMatchObject(facts);
  expect(await callText(source, 'echo', { message: 'hi' })).toBe('hi');
}

describe('the transport', () => {
  test.for([
    ['streamable-http', { path: '/mcp' }, '/mcp?x=1'],
    ['streamable-http', { path: '/sse' }, '/sse'],
    ['sse', { sse: true, path: '/feed' }, '/feed'],
    ['sse', { sse: true, path: '/mcp' }, '/mcp'],
    ['sse', { sse: true, path: '/sse' }, ''],
    ['sse', { sse: true, path: '/shop/sse' }, '/shop/?x=1'],
  ] as const)('is found to be %s for %o at "%s"', async ([transport, options, path]) => {
    const mock = await httpMock(options);
    const { connect } = await testPool();
    const headers = { 'Content-Type': 'text/event-stream', 'X-API-KEY': 'abcdefgh' };
    await expectWorking(await connect(urlEntry(mock.origin + path, { headers })), { transport });
    for (const request of mock.requests) {
      expect(request.headers['x-api-key']).toBe('abcdefgh');
      expect(request.headers['content-type']).toBe(
        request.method === 'POST' ? 'application/json' : undefined,
      );
    }
  });

  test('is SSE for a server that answers every POST to its stream with silence', async () => {
    const guard = (request: any) => request.method === 'POST' && request.url === '/feed';
    const mock = await httpMock({ sse: true, path: '/feed', guard });
    await expectWorking(await (await testPool()).connect(mock.entry), { transport: 'sse' });
  });

  test('and the revision are remembered for the next conversation', async () => {
    const mock = await httpMock({ sse: true, path: '/sse' });
    const { connect } = await testPool();
    await connect(urlEntry(mock.origin));
    mock.requests.length = 0;
    await expectWorking(await connect(urlEntry(mock.origin)), { transport: 'sse' });
    expect(mock.requests.filter(({ url }: any) => url === '/')).toEqual([]);
  });

  test("sends a URL's userinfo as Basic credentials", async () => {
    const mock = await httpMock();
    await (await testPool()).connect(urlEntry(mock.url.replace('//', '//ann:open%20sesame@')));
    expect(mock.received('initialize')[0].headers.authorization).toBe(`Basic ${btoa('ann:open sesame')}`);
  });
});

describe('the revision', () => {
  test.for(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('may be %s', async (revision) => {
    const mock = await httpMock({ revision });
    const source = await (await testPool()).connect(mock.entry);
    await expectWorking(source, { revision });
    expect([source.name, source.instructions]).toEqual(['mock', 'Be brief.']);
  });

  test('may be 2026-07-28, over HTTP and stdio', async () => {
    const server = await serveModern();
    onTestFinished(server.close);
    const { connect } = await testPool();
    for (const entry of [urlEntry(server.url), commandEntry(process.execPath, [MODERN])]) {
      const source = await connect(entry);
      await expectWorking(source, { revision: '2026-07-28' });
      expect([source.name, source.instructions]).toEqual(['modern', 'Be brief.']);
    }
  });

  test('is 2026-07-28 for a modern server that starts after we stopped waiting for the probe', async () => {
    const clock = new FakeClock();
    const hasty = {
      now: clock.now,
      after: (ms: number, run: any) => (ms === 5000 ? soon(run) : clock.after(ms, run)),
    };
    let first = true;
    const soon = (run: any) => {
      if (first) queueMicrotask(run);
      first = false;
      return () => {};
    };
    const { connect } = await testPool({ clock: hasty });
    await expectWorking(await connect(commandEntry(process.execPath, [MODERN])), { revision: '2026-07-28' });
    expect(first).toBe(false);
  });

  test.for([400, 403, 404, 500, -32602, 'reset', 'silence'])(
    'falls back when the HTTP probe meets %s',
    async (probe) => {
      const mock = await httpMock({ probe });
      await expectWorking(await (await testPool()).connect(mock.entry), { revision: '2025-11-25' });
    },
  );

  test.for([
    [-32601, 1],
    [-32602, 1],
    ['silence', 1],
    ['exit', 2],
  ] as const)('falls back when the stdio probe meets %s, in %i start(s)', async ([probe, starts]) => {
    const mock = stdioMock({ probe });
    const { connect } = await testPool();
    await expectWorking(await connect(mock.entry), { revision: '2025-11-25' });
    expect(mock.pids()).toHaveLength(starts);
    await connect(mock.entry);
    expect(mock.received('server/discover')).toHaveLength(1);
  });

  test('is not probed again after the probe has made a process deaf', async () => {
    const [clock, mock] = [new FakeClock(), stdioMock({ probe: 'deaf' })];
    const source = (await testPool({ clock })).pool.open(mock.entry);
    await eventually(() => expect(mock.received('server/discover')).toHaveLength(1));
    await clock.advance(30_000);
    await source.settled;
    expect(source.fault).toMatch(/timed out/);
    expect(await callText(source, 'echo', { message: 'hi' })).toBe('hi');
  });

  test('is not probed for an entry marked legacy', async () => {
    const mock = await httpMock({}, { legacy: true });
    await expectWorking(await (await testPool()).connect(mock.entry), { revision: '2025-11-25' });
    expect(mock.received('server/discover')).toEqual([]);
  });

  test('survives a handshake with fields missing', async () => {
    const mock = await httpMock({ initialize: { protocolVersion: '2024-11-05', instructions: null } });
    const source = await (await testPool()).connect(mock.entry);
    await expectWorking(source, { revision: '2024-11-05' });
    expect(source.name).toBe('127.0.0.1');
  });
});

describe('a fault names its cause:', () => {
  test('a command that is not there', async () => {
    const source = await (await testPool()).connect(commandEntry('compere-no-such-command', []));
    expect(source.fault).toMatch(/"compere-no-such-command" was not found\. Install it/);
    await expect(callText(source, 'echo')).rejects.toThrow(/was not found/);
  });

  test('a folder that is not there', async () => {
    const entry = commandEntry(process.execPath, [MOCK]);
    entry.transport.cwd += '/compere-no-such-folder';
    expect((await (await testPool()).connect(entry)).fault).toMatch(/no-such-folder does not exist/);
  });

  test('a crash at start, with the end of stderr but no secret', async () => {
    const script =
      'console.error("x ".repeat(5000) + "Bad key " + process.env.API_KEY); process.exitCode = 7';
    const entry = commandEntry(process.execPath, ['-e', script], { env: { API_KEY: 'hunter2hunter2' } });
    const { fault } = await (await testPool()).connect(entry);
    expect(fault).toMatch(/exited with code 7.*Bad key \[hidden\]"$/);
    expect(fault.length).toBeLessThan(1500);
  });

  test('a closed port, without the query or userinfo', async () => {
    const mock = await httpMock();
    await mock.close();
    const source = await (await testPool()).connect(
      urlEntry(`${mock.url.replace('//', '//ann:opensesame@')}?k=v1`),
    );
    expect(source.fault).toBe(
      `The server at 127.0.0.1:${mock.port} refused the connection. Check that it is running.`,
    );
    expect(source.identity).not.toMatch(/opensesame|k=v1/);
  });

  test('an HTTP error, without what the server echoes of our credentials', async () => {
    const guard = (request: any, response: any) =>
      response.writeHead(503).end(`Down: ${request.url} ${request.headers.authorization}`);
    const mock = await httpMock({ guard });
    const entry = urlEntry(`${mock.url}?tenant=t1`, { headers: { Authorization: 'Bearer opensesame' } });
    const source = await (await testPool()).connect(entry);
    expect(source.fault).toBe('The server answered with HTTP 503: Down: /mcp Bearer [hidden]');
    expect(source.secrets()).toContain('opensesame');
  });

  test('a token that is refused', async () => {
    const guard = (_: any, response: any) => response.writeHead(401).end();
    const mock = await httpMock({ guard }, { headers: { Authorization: 'Bearer opensesame' } });
    expect((await (await testPool()).connect(mock.entry)).fault).toMatch(
      /refused the credentials \(HTTP 401\)/,
    );
  });

  test.for([{ sse: true }, {}])('silence from %o, which delays no other server', async (options) => {
    const clock = new FakeClock();
    const [dead, live] = [await httpMock({ ...options, mute: true }), await httpMock()];
    const { pool, connect } = await testPool({ clock });
    const silent = pool.open(dead.entry);
    await expectWorking(await connect(live.entry), {});
    expect(await toolNames(silent)).toEqual([]);
    await eventually(() => expect(dead.received('initialize')).toHaveLength(1));
    await eventually(async () => {
      await clock.advance(1000);
      expect(silent.fault).toMatch(/timed out/);
    });
  });

  test('a command that came over the network, which is never run', async () => {
    const mock = stdioMock({}, { origin: 'network' });
    const source = await (await testPool()).connect(mock.entry);
    expect(source.fault).toMatch(/may not run a command/);
    await expect(callText(source, 'echo')).rejects.toThrow(/may not run a command/);
    expect(mock.pids()).toEqual([]);
  });
});
