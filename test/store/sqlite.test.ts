import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../src/store/store.ts';
import { eventually } from '../support/eventually.ts';
import { scratchFolder } from '../support/scratch.ts';

test('what is erased is gone from the disk while the database is still open', async () => {
  const home = scratchFolder();
  const { conversations, scrub, close } = await openStore(home);
  onTestFinished(close);
  const lease = await conversations.create({ id: 'c', agent: 'a', role: 'visitor', startedAt: 0 });
  const turn = 'a private matter';
  await conversations.append(lease, [{ seq: 1, at: 0, version: 1, fact: turn, turn }]);
  const isOnDisk = () => readdirSync(home).some((file) => readFileSync(join(home, file)).includes(turn));
  expect(isOnDisk()).toBe(true);
  await conversations.erase('c');
  await scrub();
  expect(isOnDisk()).toBe(false);
});

test('erasing does not wait for a backup, and is scrubbed when that ends', async () => {
  const home = scratchFolder();
  const { conversations, scrub, close } = await openStore(home);
  onTestFinished(close);
  const lease = await conversations.create({ id: 'c', agent: 'a', role: 'visitor', startedAt: 0 });
  await conversations.append(lease, [{ seq: 1, at: 0, version: 1, fact: 'a private matter' }]);
  const backup = new Database(join(home, 'compere.db'));
  backup.exec('begin; select * from entries');
  const waits = vi.spyOn(Database.prototype, 'pragma');
  await conversations.erase('c');
  await scrub();
  expect(waits.mock.calls.flatMap(([text]) => /busy_timeout = (\d+)/.exec(text)?.[1] ?? [])).toEqual([
    '0',
    '5000',
  ]);
  const isOnDisk = () => readdirSync(home).some((file) => readFileSync(join(home, file)).includes('private'));
  expect(isOnDisk()).toBe(true);
  backup.close();
  await eventually(() => expect(isOnDisk()).toBe(false));
});

test('the disk can be scrubbed at any moment of a write', async () => {
  const { conversations, scrub, close } = await openStore(scratchFolder());
  onTestFinished(close);
  const lease = await conversations.create({ id: 'c', agent: 'a', role: 'visitor', startedAt: 0 });
  const work = [conversations.append(lease, [{ seq: 1, at: 0, version: 1, fact: 'a fact' }])];
  for (let moment = 0; moment < 50; moment++) await work.push(scrub());
  await expect(Promise.all(work)).resolves.toHaveLength(51);
});

test('the home and the database are for their owner alone', async () => {
  const home = join(scratchFolder(), 'home');
  const store = await openStore(home);
  const modes = ['', 'compere.db', 'compere.db-wal'].map((name) => statSync(join(home, name)).mode & 0o077);
  await store.close();
  expect(modes).toEqual([0, 0, 0]);
});

test('a database from a newer release is left alone, with the remedy', async () => {
  const home = scratchFolder();
  await (await openStore(home)).close();
  new Database(join(home, 'compere.db')).exec('update format set version = 99').close();
  await expect(openStore(home)).rejects.toMatchObject({ remedy: expect.stringContaining('Upgrade') });
});
