import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { openStore } from '../../src/store/store.ts';
import { NOTHING } from '../../src/store/usage.ts';
import { usePostgres } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';

const postgres = usePostgres();
const DAY = 86_400_000;

const record = { id: 'c', agent: 'default', role: 'operator', startedAt: 0 } as const;
const entry = (seq: number) => ({
  seq,
  at: 1.5e12 + 0.25,
  version: 1,
  fact: { text: `é\u0000\ud800 ${seq}` },
});
const blob = { id: 'b', mediaType: 'text/plain', data: Buffer.from('a private matter') };
const news = (at = 0) => ({ id: randomUUID(), agent: 'guide', at, body: '{}' });
const sessionRow = (id: string, rest = {}) => ({
  ...{ id, hash: `hash ${id}`, agent: 'guide', node: 'one', address: 'home', link: null, moves: 0 },
  ...{ alone_since: null, leaves_at: null, patience: 100, terms: '{}', sealed: Buffer.of(1), ...rest },
});

describe.each(['SQLite', 'PostgreSQL'])('on %s', (kind) => {
  /** Two stores on one new database, opened at the same moment. On PostgreSQL each has a home of its own. */
  async function stores() {
    const url = kind === 'PostgreSQL' ? await postgres.database() : undefined;
    const home = scratchFolder();
    // SQLite waits for a lock without yielding, so in one process its writers must take turns.
    const both = url
      ? await Promise.all([openStore(home, url), openStore(scratchFolder(), url)])
      : [await openStore(home), await openStore(home)];
    onTestFinished(async () => void (await Promise.all(both.map((store) => store.close()))));
    const [store, other] = both;
    return { ...store!, store: store!, other: other!, rival: url ? other! : store! };
  }

  test('entries come back whole and in order from any number', async () => {
    const { conversations, other } = await stores();
    const entries = Array.from({ length: 1200 }, (_, i) => entry(i + 1));
    await conversations.append(await conversations.create(record), entries);
    expect(await collect(other.conversations.read('c', 150))).toEqual(entries.slice(150));
  });

  test('an append is refused whole if its number is not next or its lease is stale', async () => {
    const { conversations, other } = await stores();
    const old = await conversations.create(record);
    await conversations.append(old, [entry(1)]);
    for (const seq of [1, 3]) await expect(conversations.append(old, [entry(seq)], [blob])).rejects.toThrow();
    expect(await conversations.claim('c', 'visitor')).toBeUndefined();
    const lease = await other.conversations.claim('c', 'operator');
    await expect(conversations.append(old, [entry(2)])).rejects.toThrow('taken over');
    await conversations.append(lease!, [entry(2)]);
    expect(await collect(conversations.read('c', 0))).toHaveLength(2);
    expect(await conversations.blob('c', 'b')).toBeUndefined();
  });

  test('blobs and calls belong to their conversation, and are erased with it', async () => {
    const { conversations, archive } = await stores();
    const call = { tool: `a/\u0000${randomBytes(9000).toString('hex')}`, outcome: 'worked', ms: 1 };
    await conversations.append(await conversations.create(record), [{ ...entry(1), call }], [blob]);
    expect([await conversations.blob('c', 'b'), await conversations.blob('other', 'b')]).toEqual([
      blob,
      undefined,
    ]);
    expect(await archive.calls({ limit: 9 })).toHaveLength(1);
    await conversations.erase('c');
    const left = [
      collect(conversations.read('c', 0)),
      collect(conversations.blobs('c')),
      archive.calls({ limit: 9 }),
    ];
    expect(await Promise.all(left)).toEqual([[], [], []]);
  });

  test('the archive pages through conversations that began together, with their titles', async () => {
    const { conversations, archive } = await stores();
    for (const id of 'abcde')
      await conversations.create({ ...record, id, agent: id < 'e' ? 'x' : 'y', startedAt: 5.5 });
    const turns = [`\u0000${'🌊'.repeat(200)}`, 'second'].map((turn, i) => ({ ...entry(i + 1), turn }));
    await conversations.append({ conversation: 'd', epoch: 1 }, turns);
    const first = await archive.list({ agent: 'x', limit: 2 });
    const rest = await archive.list({ agent: 'x', limit: 9, after: first[1] });
    expect([...first, ...rest].map(({ id }) => id).join('')).toBe('dcba');
    expect(first[0]).toMatchObject({
      turns: 2,
      title: expect.stringMatching(/^🌊{199}/u),
      activeAt: 1.5e12 + 0.25,
    });
    expect(await archive.list({ from: 6, limit: 9 })).toEqual([]);
  });

  test("a tool's times leave out the calls that failed", async () => {
    const { conversations, archive } = await stores();
    const calls = [10, 30, 20, 0, 1000].map((ms, i) => ({
      ...entry(i + 1),
      call: { tool: 't', outcome: ms > 0 ? 'worked' : 'failed', ms },
    }));
    await conversations.append(await conversations.create(record), calls);
    expect(await archive.toolFigures({}, 99)).toEqual([
      { tool: 't', calls: 5, failures: 1, median: 20, p95: 1000 },
    ]);
    const [after] = await archive.calls({ tool: 't', failed: true, limit: 9 });
    expect((await archive.calls({ after, limit: 9 })).map(({ seq }) => seq)).toEqual([3, 2, 1]);
  });

  test('retention spares what is recent or live', async () => {
    const { conversations, archive, sessions } = await stores();
    await conversations.create({ ...record, id: 'old' });
    await conversations.append(await conversations.create({ ...record, id: 'active' }), [entry(1)]);
    await sessions.open(sessionRow('live'), { role: 'visitor' }, news());
    await archive.eraseBefore(1000);
    expect((await archive.list({ limit: 9 })).map(({ id }) => id).sort()).toEqual(['active', 'live']);
  });

  test('admissions take turns, and a refused one leaves nothing', async () => {
    const { store, rival, archive } = await stores();
    const admit = async (seats: any) => {
      if ((await seats.taken({ agent: 'guide', address: 'home' })) >= 3) throw new Error('full');
    };
    const opening = [...'abcdefgh'].map((id, i) =>
      [store, rival][i % 2]!.sessions.open(sessionRow(id), { role: 'visitor' }, news(), admit),
    );
    await Promise.allSettled(opening);
    expect([(await store.sessions.list()).length, (await archive.list({ limit: 9 })).length]).toEqual([3, 3]);
  });

  test('one of two nodes takes a session, and the old holder can then do nothing to it', async () => {
    const { sessions, conversations, rival } = await stores();
    const row = sessionRow('s');
    const old = await sessions.open(row, { role: 'visitor' }, news());
    const leases = await Promise.all([
      sessions.take(row, 'visitor', 'two', 5),
      rival.sessions.take(row, 'visitor', 'three', 5),
    ]);
    expect(leases.filter(Boolean)).toEqual([{ conversation: 's', epoch: 2 }]);
    await expect(conversations.append(old, [entry(1)])).rejects.toThrow('taken over');
    await sessions.park('s', 'one', 9);
    await sessions.close('s', 'one', news(), true);
    expect(await sessions.find('id', 's')).toMatchObject({
      node: leases[0] ? 'two' : 'three',
      leaves_at: 105,
    });
  });

  test("a silent node's sessions are parked, and fall due when their visitor stays away", async () => {
    const { sessions, nodes } = await stores();
    await nodes.beat('one', 0, 9);
    await nodes.beat('two', 50, 9);
    for (const row of [sessionRow('a'), sessionRow('b', { node: 'two' })]) {
      await sessions.open(row, { role: 'visitor' }, news());
    }
    await nodes.forgetBefore(10);
    await sessions.parkOrphans(60);
    const due = async (now: number) => (await sessions.overdue(now)).map(({ id }) => id).sort();
    expect([await due(159), await due(160)]).toEqual([[], ['a']]);
  });

  test('mail of any size is collected once, in order', async () => {
    const { nodes, other } = await stores();
    const letters = [{ text: 'x'.repeat(100_000) }, { text: '\u0000' }];
    for (const [at, letter] of letters.entries()) await nodes.send('two', at, letter);
    expect([
      await other.nodes.collect('one'),
      await other.nodes.collect('two'),
      await nodes.collect('two'),
    ]).toEqual([[], letters, []]);
  });

  test('spending adds up by agent and by address, from any node, for one day', async () => {
    const { usage, rival } = await stores();
    const spent = { ...NOTHING, turns: 1, minutes: 0.25, tokens: 3e9 };
    await Promise.all(
      [usage, rival.usage, usage].map((node, i) => node.add({ agent: 'a', address: `${i % 2}` }, 5, spent)),
    );
    expect(await usage.add({ agent: 'a', address: '0' }, DAY - 1, NOTHING)).toMatchObject({
      agent: { turns: 3, minutes: 0.75, tokens: 9e9 },
      address: { turns: 2 },
    });
    expect(await usage.today('a', DAY)).toEqual(NOTHING);
  });

  test("an event is queued for its agent's hooks, and one node at a time takes it", async () => {
    const { hooks, sessions, rival } = await stores();
    for (const agent of [null, 'guide', 'shop'])
      await hooks.add({ id: `${agent}`, agent, created_at: 0, sealed: Buffer.of(1) });
    await sessions.open(sessionRow('s'), { role: 'visitor' }, news());
    const taken = (
      await Promise.all(
        (
          await hooks.withDue(1)
        ).flatMap((hook) => [hooks, rival.hooks].map((node) => node.takeDue(hook, 1, 20, 9))),
      )
    ).flat();
    expect(taken.map(({ hook }) => hook).sort()).toEqual(['guide', 'null']);
    await hooks.drop(taken[0]!);
    expect(await hooks.withDue(20)).toEqual([taken[1]!.hook]);
    expect(await hooks.takeDue(taken[1]!.hook, 20, 40, 9)).toMatchObject([
      { hook: taken[1]!.hook, attempts: 2 },
    ]);
  });

  test('a folder is added once, read anywhere, and can be replaced only by way of removing it', async () => {
    const { folders, other } = await stores();
    const big = randomBytes(2_500_000);
    expect([
      await folders.add('avatars', 'a', { big, empty: '' }),
      await other.folders.add('avatars', 'a', { big: 'no' }),
    ]).toEqual([true, false]);
    const read = async () => readFileSync(join((await other.folders.locate('avatars', 'a'))!, 'big'));
    expect((await read()).equals(big)).toBe(true);
    const copy = await other.folders.locate('avatars', 'a');
    expect([
      await folders.remove('avatars', 'a'),
      await other.folders.list('avatars'),
      existsSync(copy!),
    ]).toEqual([true, [], false]);
    await folders.add('avatars', 'a', { big: 'new' });
    expect(String(await read())).toBe('new');
    expect(await folders.locate('avatars', '../avatars/a')).toBeUndefined();
  });

  test('an agent is replaced only by its next revision, and takes its links with it', async () => {
    const { agents, links } = await stores();
    const row = { id: 'a', revision: 1, created_at: 0, updated_at: 0, sealed: Buffer.of(1) };
    await agents.add(row);
    await links.add({
      hash: 'h',
      agent: 'a',
      created_at: 0,
      expires_at: null,
      revoked_at: null,
      sealed: row.sealed,
    });
    expect([
      await agents.replace({ ...row, revision: 2 }),
      await agents.replace({ ...row, revision: 2 }),
    ]).toEqual([true, false]);
    await agents.remove('a');
    expect([await agents.list(), await links.list()]).toEqual([[], []]);
  });

  test('secrets, grants and settings are shared, and a lock has one holder', async () => {
    const { secrets, grants, settings, other } = await stores();
    const count = (node: typeof secrets) =>
      node.locked('n', async () => {
        const [was = 0] = (await node.get('n')) ?? [];
        await delay(20);
        await node.put('n', Buffer.of(was + 1));
      });
    await Promise.all([secrets, other.secrets, secrets].map(count));
    expect([...(await other.secrets.get('n'))!]).toEqual([3]);
    const grant = { key: 'k', tool: 'a/b', definition: 'd', grantedAt: 1.5 };
    await grants.put(grant);
    expect(await other.grants.list()).toEqual([grant]);
    expect([
      await settings.putFirst('api_token_hash', 'a'),
      await other.settings.putFirst('api_token_hash', 'b'),
    ]).toEqual([true, false]);
  });
});

describe('PostgreSQL', () => {
  test('may restart under an append, which is stored once, and under a listener, which still hears', async () => {
    const store = await openStore(scratchFolder(), await postgres.database());
    let rings = 0;
    const stopListening = store.nodes.listen('one', () => rings++);
    onTestFinished(() => stopListening().then(store.close));
    const lease = await store.conversations.create(record);
    await postgres.stop();
    const appending = store.conversations.append(lease, [entry(1)]);
    await expect(store.ping()).rejects.toMatchObject({ code: 'unreachable', retryable: true });
    const before = rings;
    await postgres.start();
    await appending;
    expect(await collect(store.conversations.read('c', 0))).toEqual([entry(1)]);
    await expect.poll(() => rings).toBe(before + 1);
    await store.nodes.send('one', 0, {});
    await expect.poll(() => rings).toBe(before + 2);
  });

  test('is refused if its encoding could not hold what visitors say', async () => {
    const url = await postgres.database();
    await postgres.query(url, "create database latin encoding 'LATIN1' template template0");
    await expect(openStore(scratchFolder(), new URL('latin', url).href)).rejects.toThrow('every text');
  });

  test('is named, without the password, when it cannot be used', async () => {
    const url = (await postgres.database()).replace('compere@', 'compere:hunter2@');
    const error = await openStore(scratchFolder(), `${url}_missing`).catch((error) => error);
    expect([error.message, error.remedy]).toEqual([
      expect.stringContaining('does not exist'),
      expect.stringContaining('URL'),
    ]);
    expect(error.message).not.toContain('hunter2');
  });
});
