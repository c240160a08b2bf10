import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { openSqliteStore } from '../../src/store/sqlite.ts';
import { scratchFolder } from '../support/host.ts';
import { testStore } from '../support/talk.ts';

const record = { id: 'c', agent: 'default', role: 'operator', startedAt: 0 } as const;
const entry = (seq: number) => ({ seq, at: 1.5e12 + 0.25, version: 1, fact: { text: `é\u0000 ${seq}` } });
const blob = { id: 'b', mediaType: 'text/plain', data: Buffer.from('a private matter') };

test('entries come back in order from any number, however many were appended at once', async () => {
  const { conversations } = await testStore();
  const entries = Array.from({ length: 12_000 }, (_, i) => entry(i + 1));
  await conversations.append(await conversations.create(record), entries);
  expect(await collect(conversations.read('c', 700))).toEqual(entries.slice(700));
});

test('an append is refused whole if its number is not next or its lease is stale', async () => {
  const { conversations } = await testStore();
  const old = await conversations.create(record);
  await conversations.append(old, [entry(1)]);
  for (const seq of [1, 3]) await expect(conversations.append(old, [entry(seq)], [blob])).rejects.toThrow();
  expect(await conversations.claim('c', 'visitor')).toBeUndefined();
  const lease = await conversations.claim('c', 'operator');
  await expect(conversations.append(old, [entry(2)])).rejects.toThrow('taken over');
  await conversations.append(lease!, [entry(2)]);
  expect(await collect(conversations.read('c', 0))).toHaveLength(2);
  expect(await conversations.blob('c', 'b')).toBeUndefined();
});

test('a blob belongs to its conversation and is erased with it, from the disk too', async () => {
  const file = join(scratchFolder(), 'compere.db');
  const store = await openSqliteStore(file);
  const { conversations } = store;
  await conversations.append(await conversations.create(record), [entry(1)], [blob]);
  expect(await conversations.blob('c', 'b')).toEqual(blob);
  expect(await conversations.blob('other', 'b')).toBeUndefined();
  await conversations.erase('c');
  expect(await collect(conversations.read('c', 0))).toEqual([]);
  await store.close();
  expect(readFileSync(file).includes(blob.data)).toBe(false);
});

test('the home and the database are for their owner alone', async () => {
  const home = join(scratchFolder(), 'home');
  const store = await openSqliteStore(join(home, 'compere.db'));
  const modes = ['', 'compere.db', 'compere.db-wal'].map((name) => statSync(join(home, name)).mode & 0o077);
  await store.close();
  expect(modes).toEqual([0, 0, 0]);
});

test('a database from a newer release is left alone, with the remedy', async () => {
  const file = join(scratchFolder(), 'compere.db');
  await (await openSqliteStore(file)).close();
  new Database(file).exec('update format set version = 99').close();
  await expect(openSqliteStore(file)).rejects.toMatchObject({ remedy: expect.stringContaining('Upgrade') });
});
