import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, vi } from 'vitest';
import { findPostgres } from '../../scripts/postgres.js';
import { freePort } from './ports.ts';

/** A PostgreSQL server of its own for the file's tests, on loopback. Without `durable` it never waits for the disk. */
export function usePostgres({ durable = false } = {}) {
  const bin = findPostgres()!;
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  let folder: string;
  let port: number;
  let child: any;
  const urlOf = (name: string) => `postgres://compere@127.0.0.1:${port}/${name}`;

  async function query(url: string, text: string, values?: unknown[]) {
    const client = new pg.Client(url).on('error', () => {});
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }
  async function start() {
    const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', `fsync=${durable}`];
    const args = ['-D', folder, '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])];
    child = spawn(join(bin, 'postgres'), args, { ...user, cwd: folder, stdio: 'ignore' });
    await vi.waitFor(() => query(urlOf('postgres'), 'select 1'), { timeout: 30_000, interval: 25 });
  }
  /** SIGINT is a fast shutdown, and SIGQUIT is as good as a crash. */
  async function stop(signal = 'SIGINT') {
    if (child?.kill(signal)) await once(child, 'exit');
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'compere-pg-'));
    if (user) chownSync(folder, user.uid, user.gid);
    const args = ['-D', folder, '-U', 'compere', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
    execFileSync(join(bin, 'initdb'), args, { ...user, cwd: folder, stdio: 'ignore' });
    port = await freePort();
    await start();
  });
  afterAll(async () => {
    await stop('SIGQUIT');
    rmSync(folder, { recursive: true, force: true });
  });

  return {
    start,
    stop,
    query,
    /** The URL of a new, empty database. */
    async database() {
      const name = `test_${randomBytes(6).toString('hex')}`;
      await query(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
  };
}
