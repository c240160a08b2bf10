import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely, type SqliteDatabase, SqliteDialect } from 'kysely';
import { CompereError, messageOf } from '../base/errors.ts';
import type { Database } from './database.ts';
import { diskFolders } from './folders.ts';
import { migrate } from './migrations/index.ts';
import { scrubber } from './scrubber.ts';
import type { Tables } from './tables.ts';

export const DATABASE_FILE = 'compere.db';

/** A lock whose holder was killed is taken over after `stale`, well within the retries. */
const LOCK_OPTIONS = {
  realpath: false,
  stale: 10_000,
  retries: { retries: 400, factor: 1.5, minTimeout: 10, maxTimeout: 100 },
  // The default throws from a timer. A holder that stalled so long can only finish its work.
  onCompromised() {},
};

export async function openSqlite(home: string): Promise<Database> {
  const file = join(home, DATABASE_FILE);
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    // SQLite would make the file readable by all, and its side files copy the mode.
    // One that exists is not opened here, since closing it would drop this process's locks on it.
    if (!existsSync(file)) await appendFile(file, '', { mode: 0o600 });
    const sqlite = new Sqlite(file);
    sqlite.pragma('journal_mode = WAL');
    // A commit then survives the death of the process without waiting for the disk.
    sqlite.pragma('synchronous = NORMAL');
    sqlite.pragma('secure_delete = ON');
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: reusingStatements(sqlite) }) });
    await migrate(db, 'blob');
    const scrub = scrubber(sqlite, db);
    // The last process may have ended while it was still waiting to do this.
    await scrub();
    return {
      db,
      isShared: false,
      folders: diskFolders(home),
      // Another process on this home finds its mail when it next looks.
      ring: async () => {},
      listen: () => async () => {},
      locked: (name, work) => underFileLock(join(home, 'locks'), name, work),
      scrub,
    };
  } catch (cause) {
    if (cause instanceof CompereError) throw cause;
    throw new CompereError('failed', `Cannot open the database ${file}: ${messageOf(cause)}.`, {
      remedy: 'Make it writable, free some space, or set COMPERE_HOME to another folder.',
      cause,
    });
  }
}

/** Kysely prepares a statement each time that it runs one. The store has only so many. */
function reusingStatements(sqlite: Sqlite.Database): SqliteDatabase {
  const statements = new Map<string, Sqlite.Statement>();
  return {
    close: () => sqlite.close(),
    prepare(asked) {
      // On a full disk SQLite has rolled back by itself, and a second rollback's error would hide the first.
      const sql = asked === 'rollback' && !sqlite.inTransaction ? 'select 1' : asked;
      const statement = statements.get(sql) ?? sqlite.prepare(sql);
      statements.set(sql, statement);
      return statement;
    },
  };
}

async function underFileLock<T>(folder: string, name: string, work: () => Promise<T>): Promise<T> {
  const { lock } = await import('proper-lockfile');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const release = await lock(join(folder, createHash('sha256').update(name).digest('hex')), LOCK_OPTIONS);
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
