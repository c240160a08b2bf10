import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import {
  callText,
  commandEntry,
  httpMock,
  MODERN,
  stdioMock,
  testPool,
  toolNames,
  urlEntry,
} from '../support/mcp.ts';
import { serveModern } from '../support/mcp-modern.js';

async function modernServer() {
  const server = await serveModern();
  onTestFinished(server.close);
  return server;
}

const SERVERS = {
  'stdio of 2025': async () => stdioMock().entry,
  SSE: async () => (await httpMock({ sse: true })).entry,
  'HTTP of 2025': async () => (await httpMock()).entry,
  'stdio of 2026': async () => commandEntry(process.execPath, [MODERN]),
  'HTTP of 2026': async () => urlEntry((await modernServer()).url),
};

const choosing = (size: string) => ({
  ask: vi.fn(async (_: any) => ({ action: 'accept', content: { size } })),
});
const answerTo = async (...call: Parameters<typeof callText>) => JSON.parse(await callText(...call));

test.for(Object.entries(SERVERS))('progress, questions and list changes work over %s', async ([, start]) => {
  const source = await (await testPool()).connect(await start());

  const progress = vi.fn();
  await callText(source, 'progress', {}, { progress });
  expect(progress.mock.calls).toEqual([[{ progress: 1, total: 2 }], [{ progress: 2, total: 2 }]]);

  const person = choosing('large');
  expect(await answerTo(source, 'ask', {}, person)).toEqual({
    action: 'accept',
    content: { size: 'large' },
  });
  expect(person.ask.mock.calls).toMatchObject([
    [{ kind: 'form', message: 'Which size?', schema: { type: 'object' } }],
  ]);
  for (const action of ['decline', 'cancel']) {
    expect(await answerTo(source, 'ask', {}, { ask: async () => ({ action }) })).toEqual({ action });
  }

  const url = 'https://shop.example/pay';
  expect(await answerTo(source, 'link', { url }, person)).toEqual({ action: 'accept' });
  expect(person.ask).toHaveBeenLastCalledWith({ kind: 'url', message: 'Pay', url });
  expect(await answerTo(source, 'link', { url: 'javascript:alert(1)' }, person)).toEqual({
    action: 'decline',
  });

  await callText(source, 'grow', { name: 'fresh' });
  await eventually(async () => expect(await toolNames(source)).toContain('fresh'));
});

test('a call that first needs a page visited runs after the visit, and not if it is declined', async () => {
  const { entry } = await httpMock();
  const { connect } = await testPool();
  expect(await callText(await connect(entry), 'gated', {}, choosing(''))).toBe('paid');
  await expect(callText(await connect(entry), 'gated')).rejects.toThrow(/did not run.*declined/);
});

describe('cancelling a call', () => {
  async function cancel(source: any, started: () => unknown) {
    const controller = new AbortController();
    const call = callText(source, 'hang', {}, { signal: controller.signal });
    await eventually(() => expect(started()).toBeTruthy());
    controller.abort(new Error('Enough'));
    await expect(call).rejects.toThrow('Enough');
    expect(await callText(source, 'echo', { message: 'on' })).toBe('on');
  }

  test.for(['stdio', 'http'])('tells a server of 2025 over %s', async (kind) => {
    const mock = kind === 'stdio' ? stdioMock() : await httpMock();
    await cancel(await (await testPool()).connect(mock.entry), () => mock.received('tools/call').length);
    await eventually(() => expect(mock.received('notifications/cancelled')).toHaveLength(1));
  });

  test('closes its stream to a server of 2026', async () => {
    const { url, state } = await modernServer();
    await cancel(await (await testPool()).connect(urlEntry(url)), () => state.hanging);
    await eventually(() => expect(state.hanging).toBe(false));
  });
});

describe('on a shared server', () => {
  async function twoConversations(entry: any) {
    const { connect, warnings } = await testPool();
    return [
      await connect({ ...entry, shared: true }),
      await connect({ ...entry, shared: true }),
      warnings,
    ] as const;
  }

  async function expectOwnAnswers(ann: any, bob: any) {
    const [small, large] = [choosing('small'), choosing('large')];
    const answers = await Promise.all([
      answerTo(ann, 'ask', { message: 'Ann?', after: 30 }, small),
      answerTo(bob, 'ask', { message: 'Bob?' }, large),
    ]);
    expect(answers.map(({ content }) => content.size)).toEqual(['small', 'large']);
    expect([small.ask.mock.calls, large.ask.mock.calls]).toMatchObject([
      [[{ message: 'Ann?' }]],
      [[{ message: 'Bob?' }]],
    ]);
  }

  test.for(['HTTP of 2025', 'stdio of 2026', 'HTTP of 2026'] as const)(
    'each conversation gets its own question over %s',
    async (kind) => {
      const [ann, bob] = await twoConversations(await SERVERS[kind]());
      await expectOwnAnswers(ann, bob);
    },
  );

  test.for(['stdio of 2025', 'SSE'] as const)(
    'questions over %s are never guessed, and then take turns',
    async (kind) => {
      const [ann, bob, warnings] = await twoConversations(await SERVERS[kind]());
      const answers = await Promise.all([
        answerTo(ann, 'ask', { after: 300 }, choosing('small')),
        answerTo(bob, 'ask', { after: 600 }, choosing('large')),
      ]);
      // Once the later one is cancelled, the earlier can only be Ann's.
      expect(answers).toMatchObject([{ content: { size: 'small' } }, { action: 'cancel' }]);
      expect(warnings).toEqual([expect.stringMatching(/could not be tied to one call/)]);
      await expectOwnAnswers(ann, bob);
    },
  );

  test("a question waits for another conversation's call to end", async () => {
    const [ann, bob] = await twoConversations(stdioMock().entry);
    const bystander = choosing('small');
    const [answer] = await Promise.all([
      answerTo(ann, 'ask', {}, choosing('large')),
      callText(bob, 'work', { ms: 300 }, bystander),
    ]);
    expect(answer.content.size).toBe('large');
    expect(bystander.ask).not.toHaveBeenCalled();
  });

  test('the question of a call whose conversation has ended goes to nobody', async () => {
    const mock = stdioMock();
    const [ann, bob] = await twoConversations(mock.entry);
    const abandoned = expect(callText(ann, 'ask', { after: 500 })).rejects.toThrow(/closed/);
    await eventually(() => expect(mock.received('tools/call')).toHaveLength(1));
    await ann.close();
    await abandoned;
    const bystander = choosing('small');
    await callText(bob, 'work', { ms: 1000 }, bystander);
    expect(bystander.ask).not.toHaveBeenCalled();
  });
});

test('in one conversation, a question goes to the call that asked and not to one that is merely slow', async () => {
  const source = await (await testPool()).connect(stdioMock().entry);
  const [slow, stop] = [choosing('small'), new AbortController()];
  const hanging = callText(source, 'hang', {}, { ...slow, signal: stop.signal }).catch(() => {});
  expect((await answerTo(source, 'ask', {}, choosing('large'))).content.size).toBe('large');
  stop.abort();
  await hanging;
  expect(slow.ask).not.toHaveBeenCalled();
});

test('in one conversation, calls that ask together each get their own question', async () => {
  const source = await (await testPool({ clock: new FakeClock() })).connect(stdioMock().entry);
  const sizes = ['small', 'large', 'small', 'large'];
  const answers = await Promise.all(sizes.map((size) => answerTo(source, 'ask', {}, choosing(size))));
  expect(answers.map(({ content }) => content.size)).toEqual(sizes);
});

test('a call that is turned away for its headers is sent again with those now wanted', async () => {
  const server = await serveModern();
  onTestFinished(server.close);
  server.state.header = 'Region';
  const source = await (await testPool()).connect(urlEntry(server.url));
  server.state.header = 'Zone';
  expect(await callText(source, 'route', { region: 'north' })).toBe('north');
});
