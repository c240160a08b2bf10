import type Sqlite from 'better-sqlite3';
import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';

const RETRY: Ms = 500;

/**
 * Erased text stays in SQLite's write-ahead log until that is emptied, which a reader such as a backup
 * prevents. Waiting for one would stop the whole process, so it is tried again until the reader has gone.
 */
export function scrubber(sqlite: Sqlite.Database, db: Db): () => Promise<void> {
  const patience = sqlite.pragma('busy_timeout', { simple: true });
  let retry: NodeJS.Timeout | undefined;

  async function emptyLog(): Promise<boolean> {
    sqlite.pragma('busy_timeout = 0');
    try {
      return sqlite.pragma('wal_checkpoint(truncate)', { simple: true }) === 0;
    } finally {
      sqlite.pragma(`busy_timeout = ${patience}`);
    }
  }

  return async function scrub() {
    // It waits for the connection, since it would fail inside another's transaction.
    const isDone = await db
      .connection()
      .execute(emptyLog)
      .catch(() => false);
    clearTimeout(retry);
    if (!isDone && sqlite.open) retry = setTimeout(scrub, RETRY).unref();
  };
}
