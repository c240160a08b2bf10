import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely, type SqliteDatabase, SqliteDialect } from 'kysely';
import { CompereError, messageOf } from '../base/errors.ts';
import { migrate } from './migrations.ts';
import { sqlStore } from './sql-store.ts';
import type { Store } from './store.ts';
import type { Tables } from './tables.ts';

export async function openSqliteStore(file: string): Promise<Store> {
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    // SQLite would make the file readable by all, and its side files copy the mode.
    await appendFile(file, '', { mode: 0o600 });
    const database = new Database(file);
    database.pragma('journal_mode = WAL');
    // A commit then survives the death of the process without waiting for the disk.
    database.pragma('synchronous = NORMAL');
    database.pragma('secure_delete = ON');
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: reusingStatements(database) }) });
    await migrate(db, 'blob');
    return sqlStore(db);
  } catch (cause) {
    if (cause instanceof CompereError) throw cause;
    throw new CompereError('failed', `Cannot open the database ${file}: ${messageOf(cause)}.`, {
      remedy: 'Make it writable, free some space, or set COMPERE_HOME to another folder.',
      cause,
    });
  }
}

/** Kysely prepares a statement each time that it runs one. The store has only a few. */
function reusingStatements(database: Database.Database): SqliteDatabase {
  const statements = new Map<string, Database.Statement>();
  return {
    close: () => database.close(),
    prepare(sql) {
      const statement = statements.get(sql) ?? database.prepare(sql);
      statements.set(sql, statement);
      return statement;
    },
  };
}
