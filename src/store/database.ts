import { setTimeout as delay } from 'node:timers/promises';
import type { Compilable, Kysely, QueryResult } from 'kysely';
import type { Ms } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import type { Folders } from './folders.ts';
import type { Tables } from './tables.ts';

export type Db = Kysely<Tables>;

/** A migrated database, and the few things that SQLite and PostgreSQL do differently. */
export interface Database {
  db: Db;
  /** Whether other machines may be using it. */
  isShared: boolean;
  folders: Folders;
  /** Tells a node that it has mail. A ring may be lost, so nodes also look now and then. */
  ring(node: string): Promise<void>;
  /** Returns the way to stop listening. */
  listen(node: string, onRing: () => void): () => Promise<void>;
  /** Runs `work` while nobody else with this database holds the lock on `name`. */
  locked<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** Clears what was erased out of the database's side files: now, or as soon as no reader is in the way. */
  scrub(): Promise<void>;
}

export type Run<Row = unknown> = (db: Db, ...parameters: unknown[]) => Promise<QueryResult<Row>>;

/** Building a query costs more than running it. The values are given again, in the order that they stand in it. */
export function compiledOnce<Row>(query: Compilable<Row>): Run<Row> {
  const compiled = query.compile();
  return (db, ...parameters) => db.executeQuery<Row>({ ...compiled, parameters });
}

const LONGEST_OUTAGE: Ms = 60_000;
const RETRY: Ms = 200;

/** Tries again while the database is away, so `work` must be safe to repeat. */
export async function persistently<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
  const deadline = performance.now() + LONGEST_OUTAGE;
  for (let isRetry = false; ; isRetry = true) {
    try {
      return await work(isRetry);
    } catch (error) {
      if (!(error instanceof CompereError && error.retryable) || performance.now() > deadline) throw error;
      await delay(RETRY);
    }
  }
}

/** A transaction that waits for any other of its name. Writing first is what makes both databases wait. */
export function inTurn<T>(db: Db, name: string, work: (trx: Db) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (trx) => {
    await trx
      .insertInto('turnstiles')
      .values({ name })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ name }))
      .execute();
    return work(trx);
  });
}
