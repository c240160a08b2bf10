import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { collect } from '../../src/base/flow.ts';
import { PROTOCOL } from '../../src/protocol/events.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { testServer } from '../support/host.ts';
import { freePort } from '../support/ports.ts';

const SITE = 'https://museum.example';
const OTHER_SITE = 'https://shop.example';

async function published(address = {}) {
  const clock = new FakeClock();
  const { server, host, agent, url } = await testServer({
    clock,
    address,
    agent: { servers: [], origins: [SITE] },
  });
  await server.publish({ ...agent, name: 'guide', greeting: 'Hello.' });
  await server.publish({ ...agent, name: 'lobby', greeting: 'Hello.', isKiosk: true, idleMinutes: 2 });
  await server.publish({ ...agent, name: 'shop', origins: [OTHER_SITE] });
  const local = `http://127.0.0.1:${(address as any).port ?? new URL(url).port}`;
  const ask = (headers = {}, path = 'guide/sessions') =>
    fetch(`${local}/a/${path}`, { method: 'POST', headers });
  const enter = async (path?: string) => local + ((await (await ask({}, path)).json()) as any).link;
  const isLive = async (link: string) => (await fetch(`${link}/status`)).ok;
  const sessionOf = async (link: string) => (await server.node.sessions.byToken(link.split('/').at(-1)!))!;
  return { server, host, clock, operatorLink: url, ask, enter, isLive, sessionOf };
}

async function connect(link: string, origin?: string) {
  const socket = new WebSocket(`${link.replace('http', 'ws')}/socket`, PROTOCOL, { origin });
  const [hello] = await once(socket, 'message');
  onTestFinished(() => socket.terminate());
  return { socket, hello: JSON.parse(hello) };
}

describe('sites', () => {
  test('may start, frame and join only the agents that list them', async () => {
    const { server, ask, enter } = await published();
    const allowed = await ask({ origin: SITE });
    expect([allowed.status, allowed.headers.get('access-control-allow-origin')]).toEqual([201, SITE]);
    const link = await enter();
    expect((await connect(link, SITE)).hello.role).toBe('visitor');
    for (const origin of [OTHER_SITE, `${SITE}:8443`, 'null']) {
      const refused = await ask({ origin });
      expect([refused.status, refused.headers.get('access-control-allow-origin')]).toEqual([403, null]);
      await expect(connect(link, origin)).rejects.toThrow('403');
    }
    for (const page of [`${server.url}/a/guide`, link]) {
      expect((await fetch(page)).headers.get('content-security-policy')).toMatch(
        /frame-ancestors https:\/\/museum.example$/,
      );
    }
    expect((await ask({}, 'default/sessions')).status).toBe(404);
  });

  test('have no way into the operator’s session of the same agent', async () => {
    const { operatorLink } = await published();
    await expect(connect(operatorLink, SITE)).rejects.toThrow('403');
    expect((await fetch(operatorLink)).headers.get('content-security-policy')).toContain(
      "frame-ancestors 'none'",
    );
  });

  test('can learn that a link has ended', async () => {
    const { server } = await published();
    const { status, headers } = await fetch(`${server.url}/c/gone/status`, { headers: { origin: SITE } });
    expect([status, headers.get('access-control-allow-origin')]).toEqual([404, SITE]);
  });
});

describe('limits', () => {
  test('hold against a burst, agent by agent, whatever address is claimed with no proxy', async () => {
    const { ask } = await published({ maxVisitorsPerAddress: 2 });
    const burst = await Promise.all([1, 2, 3, 4].map((n) => ask({ 'x-forwarded-for': `192.0.2.${n}` })));
    expect(burst.map(({ status }) => status).sort()).toEqual([201, 201, 429, 429]);
    expect(await (await ask()).json()).toMatchObject({ detail: expect.stringContaining('Please') });
    expect((await ask({}, 'shop/sessions')).status).toBe(201);
  });

  test('count the address that a proxy forwards, and an IPv6 network as one', async () => {
    const port = await freePort();
    const { ask } = await published({
      port,
      publicUrl: new URL('https://talk.example'),
      maxVisitors: 3,
      maxVisitorsPerAddress: 1,
    });
    const statuses: number[] = [];
    for (const from of [
      '192.0.2.1',
      '192.0.2.9, 192.0.2.1',
      '2001:db8::1',
      '2001:db8:0:0:5::2',
      '192.0.2.2',
      '192.0.2.3',
    ]) {
      statuses.push((await ask({ 'x-forwarded-for': from })).status);
    }
    expect(statuses).toEqual([201, 429, 201, 429, 201, 429]);
  });

  test('give the seat of one who has gone to one who comes', async () => {
    const { clock, ask, enter, isLive } = await published({ maxVisitors: 2 });
    const [present, absent] = [await enter(), await enter()];
    await connect(present);
    expect((await ask()).status).toBe(429);
    await clock.advance(20_000);
    expect((await ask()).status).toBe(201);
    await vi.waitFor(async () =>
      expect([await isLive(present), await isLive(absent)]).toEqual([true, false]),
    );
  });
});

describe('a session', () => {
  test('ends when its visitor never came, or has been gone for its idle time-out', async () => {
    const { clock, server, enter, isLive, sessionOf } = await published();
    const [unused, used] = [await enter(), await enter()];
    const held = async (link: string) => server.node.live.get((await sessionOf(link)).id)!;
    const [never, left] = [await held(unused), await held(used)];
    const { socket } = await connect(used);
    await clock.advance(32_000);
    expect(await never.conversation.ended).toBe('left');
    socket.close();
    await vi.waitUntil(() => !left.isAttended, 20_000);
    await clock.advance(800_000);
    expect(await isLive(used)).toBe(true);
    await clock.advance(102_000);
    expect(await left.conversation.ended).toBe('idle');
  });

  test('at a kiosk is idle after two minutes, and is then erased', async () => {
    const { clock, host, server, enter, sessionOf } = await published();
    const link = await enter('lobby/sessions?kiosk');
    const { conversation } = server.node.live.get((await sessionOf(link)).id)!;
    const log = () => collect(host.store.conversations.read(conversation.id, 0));
    await connect(link);
    await conversation.waiting();
    expect(await log()).not.toEqual([]);
    await clock.advance(121_000);
    await server.node.live.gone(conversation.id);
    expect([await conversation.ended, await log()]).toEqual(['idle', []]);
  });
});
