import { describe, expect, test, vi } from 'vitest';
import { capacityUnderStrain } from '../../src/cluster/strain.ts';
import { clientAddress, trustIn } from '../../src/server/client-address.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { testNode, visit } from '../support/node.ts';
import { scriptedHearing, scriptedModel } from '../support/scripted.ts';

const DAY = 86_400_000;
const usage = { type: 'usage', inputTokens: 90, outputTokens: 10 };

async function capped(limits: object, options: any = {}) {
  const model = options.model ?? scriptedModel(() => ['Yes.', usage]);
  const node = await testNode({
    ...options,
    model,
    profiles: { guide: { origins: ['https://museum.example'], tools: [], page_say: true, limits } },
    server: { trustProxy: ['loopback'], ...options.server },
  });
  const knock = (from: string) =>
    fetch(`${node.url}/a/guide/sessions`, { method: 'POST', headers: { 'x-forwarded-for': from } });
  const enter = async (from = '192.0.2.1') =>
    visit(node.url + ((await (await knock(from)).json()) as any).link);
  return { ...node, model, knock, enter };
}

describe('the daily cap', () => {
  test('on turns ends the session of one address, keeps it out, and lets another in', async () => {
    const { model, enter, knock } = await capped({ daily_per_address: { turns: 3 } });
    const first = await enter();
    await first.ask('One');
    first.send({ type: 'say', text: 'Words cost money too.' });
    await first.until('phrase', 2);
    await first.ask('Three');
    first.send({ type: 'text', text: 'Four' });
    expect([(await first.until('ended')).reason, model.prompts.length]).toEqual(['limit', 2]);
    await vi.waitFor(async () =>
      expect(await (await knock('192.0.2.1')).json()).toMatchObject({
        status: 429,
        detail: expect.stringContaining('tomorrow'),
      }),
    );
    expect(await (await enter('192.0.2.2')).ask('Hello')).toBe('Yes.');
  });

  test("on tokens is shared by an agent's visitors", async () => {
    const { model, enter, knock, api } = await capped({ daily: { tokens: 150 } });
    const [one, other] = [await enter('192.0.2.1'), await enter('192.0.2.2')];
    await one.ask('One');
    await other.ask('Two');
    await expect.poll(async () => (await api('GET /v1/agents/guide/usage')).data.today.tokens).toBe(200);
    other.send({ type: 'text', text: 'Three' });
    expect([(await other.until('ended')).reason, model.prompts.length]).toEqual(['limit', 2]);
    expect((await knock('192.0.2.3')).status).toBe(429);
  });

  test('on tokens counts a request that was interrupted before it reported any', async () => {
    const { model, enter, api } = await capped({}, { model: scriptedModel(() => new Promise(() => {})) });
    const visitor = await enter();
    visitor.send({ type: 'text', text: 'word '.repeat(3000) });
    await vi.waitUntil(() => model.prompts.length);
    visitor.send({ type: 'interrupt' });
    await expect
      .poll(async () => (await api('GET /v1/agents/guide/usage')).data.today.tokens)
      .toBeGreaterThan(3000);
  });

  test('on minutes runs from the first sound, and not while a page is at rest', async () => {
    const clock = new FakeClock();
    const { enter, cluster } = await capped({ daily_per_address: { minutes: 2 } }, { clock });
    const visitor = await enter();
    const [held] = cluster.live.all();
    await clock.advance(300_000);
    visitor.socket.send(new Int16Array(512));
    visitor.send({ type: 'keep_alive', receipt: 'heard' });
    await visitor.until('receipt');
    await clock.advance(110_000);
    expect(held!.conversation.isOver).toBe(false);
    await clock.advance(15_000);
    expect((await visitor.until('ended')).reason).toBe('limit');
  });

  test('on minutes goes by what is sent to the recogniser, when a stutter has it heard over and over', async () => {
    const clock = new FakeClock();
    let minutesSent = 0;
    const hearing = scriptedHearing((clip) => {
      minutesSent += clip.length / 16_000 / 60;
      return 'word';
    });
    const { enter, api } = await capped({}, { clock, hearing });
    const visitor = await enter();
    for (let frame = 0; frame < 450; frame++)
      visitor.socket.send(new Int16Array(512).fill(frame % 5 < 2 ? 8000 : 0));
    visitor.send({ type: 'keep_alive', receipt: 'all sent' });
    await visitor.until('receipt');
    await clock.advance(15_000);
    expect(minutesSent).toBeGreaterThan(10);
    expect((await api('GET /v1/agents/guide/usage')).data.today.minutes).toBeGreaterThan(minutesSent / 10);
  });

  test('on minutes leaves out the time that the machine slept', async () => {
    const clock = new FakeClock();
    const { enter, api } = await capped({}, { clock });
    await (await enter()).ask('Hello');
    const awake = clock.now;
    clock.now = () => awake() + DAY / 3;
    await clock.advance(15_000);
    expect((await api('GET /v1/agents/guide/usage')).data.today.minutes).toBeLessThan(1);
  });

  test('on minutes runs while an app is at work, even with no socket, and stops when it does', async () => {
    const clock = new FakeClock();
    const { url, knock, api } = await capped({}, { clock });
    const { link }: any = await (await knock('192.0.2.1')).json();
    await fetch(`${url}${link}/apps`, { method: 'POST', body: '{"type":"get_call","call":"any"}' });
    await clock.advance(60_000);
    expect((await api('GET /v1/agents/guide/usage')).data.today.minutes).toBe(0.25);
  });

  test('on turns counts each at once, and a resent one once', async () => {
    const { enter, api } = await capped({}, { clock: new FakeClock() });
    const visitor = await enter();
    for (const receipt of ['r1', 'r1', 'r2']) visitor.send({ type: 'say', text: 'Hello.', receipt });
    await visitor.until('receipt', 3);
    expect((await api('GET /v1/agents/guide/usage')).data.today.turns).toBe(2);
  });

  test('on tokens counts what is stored for an app, whether or not the model reads it', async () => {
    const { enter, cluster } = await capped({ daily: { tokens: 1000 } });
    const visitor = await enter();
    const { conversation } = cluster.live.all()[0]!;
    const request = { tool: 'any', arguments: { text: 'word '.repeat(2000) }, app: 'shown' };
    for (const call of ['one', 'two']) await conversation.tools.gate.call({ ...request, call });
    expect(conversation.isOver).toBe(true);
    expect((await visitor.until('ended')).reason).toBe('limit');
  });

  test('on sessions says when to come back, and is lifted then', async () => {
    const clock = new FakeClock();
    await clock.advance(DAY - 10_000);
    const { knock } = await capped({ daily: { sessions: 1 } }, { clock });
    const [first, second] = [await knock('192.0.2.1'), await knock('192.0.2.2')];
    expect([first.status, second.status, second.headers.get('retry-after')]).toEqual([201, 429, '10']);
    await clock.advance(10_000);
    expect((await knock('192.0.2.2')).status).toBe(201);
  });
});

test('a full node turns newcomers away politely, and those inside go on', async () => {
  const { enter, knock, api } = await capped({}, { server: { maxSessions: 1 } });
  const inside = await enter();
  expect(await (await knock('192.0.2.2')).json()).toMatchObject({
    status: 429,
    detail: expect.stringContaining('try again'),
  });
  expect((await api('POST /v1/interactive/start_session', { agent_id: 'guide' })).status).toBe(429);
  expect(await inside.ask('Still there?')).toBe('Yes.');
});

test('a node that stays behind takes no more than it has, until it is relieved', () => {
  const rounds = [300, 300, 300, 300, 40, 300, 300, 300, 300, 300, 300, 5];
  const capacityWith = capacityUnderStrain(200, () => rounds.shift()!);
  const held = [...new Array(10).fill(80), 3, 80];
  expect(held.map(capacityWith)).toEqual([...new Array(9).fill(200), 80, 20, 200]);
});

test('sound faster than real time is dropped, and a flood is cut off', async () => {
  let heard = 0;
  const hearing = {
    detector: { watch: () => ({ push: (frame: Int16Array) => (heard += frame.length) }) },
    recognizer: {},
  };
  const { enter } = await capped({}, { hearing, clock: new FakeClock() });
  const visitor = await enter();
  for (let second = 0; second < 40; second++) visitor.socket.send(new Int16Array(16_000));
  visitor.send({ type: 'keep_alive', receipt: 'all sent' });
  await visitor.until('receipt');
  expect(Math.round(heard / 16_000)).toBe(15);
  for (let sent = 0; sent < 3000; sent++) visitor.send({ type: 'keep_alive' });
  expect(await visitor.closed).toBe(1006);
});

test.each([
  ['with no proxy', undefined, false, '127.0.0.1', '198.51.100.7', '127.0.0.1'],
  ['behind one nearby proxy', undefined, true, '10.0.0.2', '192.0.2.1, 10.0.0.9', '10.0.0.9'],
  ['when it goes around the proxy', undefined, true, '::ffff:203.0.113.5', '192.0.2.1', '203.0.113.5'],
  [
    'behind listed proxies',
    ['10.0.0.0/8', '203.0.113.0/24'],
    true,
    '10.0.0.2',
    '1.1.1.1, 192.0.2.1, 203.0.113.9',
    '192.0.2.1',
  ],
  ['whatever its port', undefined, true, '10.0.0.2', '192.0.2.1:50123', '192.0.2.1'],
  ['anywhere in its IPv6 network', undefined, true, '::1', '[2001:db8::5:2]:443', '8193:3512:0:0'],
])('a client is known %s', (_, proxies, isProxied, remoteAddress, forwarded, expected) => {
  const request: any = { socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } };
  expect(clientAddress(request, trustIn(proxies, isProxied))).toBe(expected);
});
