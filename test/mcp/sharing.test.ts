import { expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { callText, httpMock, isAlive, stdioMock, testPool, toolNames } from '../support/mcp.ts';

test.for(['stdio', 'http'])(
  'conversations have their own state over %s unless it is shared',
  async (kind) => {
    const { entry } = kind === 'stdio' ? stdioMock() : await httpMock();
    const { connect } = await testPool();
    const count = async (shared: boolean) => callText(await connect({ ...entry, shared }), 'count');
    expect([await count(false), await count(false), await count(true), await count(true)]).toEqual([
      '1',
      '1',
      '1',
      '2',
    ]);
  },
);

test('a shared server ends with its last conversation', async () => {
  const mock = stdioMock({}, { shared: true });
  const { connect } = await testPool();
  const [ann, bob] = [await connect(mock.entry), await connect(mock.entry)];
  await Promise.all([ann.close(), ann.close()]);
  expect(await callText(bob, 'count')).toBe('1');
  await expect(callText(ann, 'count')).rejects.toThrow(/closed/);
  await bob.close();
  expect(mock.pids().map(isAlive)).toEqual([false]);
});

test('closing ends the HTTP session', async () => {
  const mock = await httpMock();
  await (await (await testPool()).connect(mock.entry)).close();
  expect(mock.sessions.size).toBe(0);
});

test("a new conversation knows the tools at once, but not those of another's making", async () => {
  const { entry } = stdioMock();
  const { pool, connect } = await testPool();
  const first = await connect(entry);
  const original = await toolNames(first);
  await callText(first, 'grow', { name: 'private' });
  expect(await toolNames(first)).toContain('private');

  const second = pool.open({ ...entry, approval: 'always' });
  const cached = await second.tools();
  expect(cached.map(({ name }) => name)).toEqual(original);
  expect([second.name, second.policy.approval]).toEqual(['mock', 'always']);
  await second.settled;
  expect(await second.tools()).toBe(cached);
});

test('an entry that is kept warm has one unused process waiting', async () => {
  const mock = stdioMock();
  const { pool } = await testPool();
  const release = pool.keepWarm(mock.entry);
  await eventually(() => expect(mock.received('tools/list')).toHaveLength(1));
  const [warm] = mock.pids();

  const source = pool.open(mock.entry);
  await callText(source, 'count');
  expect(mock.received('tools/call')[0].pid).toBe(warm);
  await source.close();
  await eventually(() => expect(mock.pids().map(isAlive)).toEqual([false, true]));
  release();
  await eventually(() => expect(mock.pids().map(isAlive)).toEqual([false, false]));
});

test('a standing connection that has failed is tried again for a new conversation', async () => {
  let down = true;
  const mock = await httpMock(
    { guard: (_: any, response: any) => down && response.writeHead(503).end() },
    { shared: true },
  );
  const { connect } = await testPool({ clock: new FakeClock() });
  expect((await connect(mock.entry)).fault).toMatch(/503/);
  down = false;
  const source = await connect(mock.entry);
  await eventually(() => expect(source.fault).toBeUndefined());
});

test('the warm pool is bounded', async () => {
  const mock = await httpMock();
  const { pool, connect } = await testPool();
  for (let index = 0; index < 20; index++) pool.keepWarm({ ...mock.entry, name: `server${index}` });
  await eventually(() => expect(mock.received('tools/list')).toHaveLength(16));
  await connect(mock.entry);
  expect(mock.sessions.size).toBe(17);
});
