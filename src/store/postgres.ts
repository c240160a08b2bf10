import { join } from 'node:path';
import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, sql } from 'kysely';
import pg from 'pg';
import type { Ms } from '../base/clock.ts';
import { CompereError, messageOf, usageError } from '../base/errors.ts';
import type { Database, Db } from './database.ts';
import { diskFolders } from './folders.ts';
import { migrate } from './migrations/index.ts';
import { tableFolders } from './table-folders.ts';
import type { Tables } from './tables.ts';

const CHANNEL = 'compere';
const LISTEN_AGAIN: Ms = 250;
/** Lost connections, shutdowns, too many clients, deadlocks, and a primary that has become a standby. */
const PASSING = /^(08|57P0[1-35]|53300|40001|40P01|25006|25P03)/;

const POOL: pg.PoolConfig = {
  max: 10,
  // A server that has vanished without a word would otherwise be waited for a quarter of an hour.
  query_timeout: 15_000,
  // A node that has frozen must not keep a row from the node that takes over. Poolers refuse this at start-up.
  onConnect: (client) => client.query('set idle_in_transaction_session_timeout = 10000'),
};

export async function openPostgres(url: string, home: string): Promise<Database> {
  const config = configFor(url);
  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: namingOutages(new pg.Pool({ ...config, ...POOL })) }),
  });
  const locked: Database['locked'] = (name, work) => underLock(config, name, work);
  try {
    await checkServer(db);
    // `create table if not exists` fails in all but one of the nodes that run it together.
    await locked('migration', () => migrate(db, 'bytea'));
  } catch (cause) {
    await db.destroy();
    if (cause instanceof CompereError && !cause.retryable) throw cause;
    const { host, pathname } = new URL(url);
    const why = reasonOf(cause instanceof CompereError ? cause.cause : cause);
    throw new CompereError('unreachable', `Cannot use PostgreSQL at ${host}${pathname}: ${why}.`, {
      remedy: 'Check the URL, that the server is running, and that the user may create tables there.',
      cause,
    });
  }
  return {
    db,
    isShared: true,
    folders: tableFolders(db, diskFolders(join(home, 'mirror'))),
    ring: async (node) => void (await sql`select pg_notify(${CHANNEL}, ${node})`.execute(db)),
    listen: (node, onRing) => listen(config, node, onRing),
    locked,
    async scrub() {},
  };
}

async function checkServer(db: Db): Promise<void> {
  const { rows } = await sql<{ fits: boolean }>`select current_setting('server_version_num')::int >= 120000
    and current_setting('server_encoding') in ('UTF8', 'SQL_ASCII') as fits`.execute(db);
  if (rows[0]?.fits) return;
  throw usageError(
    'This PostgreSQL database could not hold every text and time exactly.',
    'Use version 12 or later, and a database whose encoding is UTF8.',
  );
}

function configFor(url: string): pg.ClientConfig {
  const types = new pg.TypeOverrides();
  // Counts and sums would come as strings.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return {
    connectionString: url,
    fallback_application_name: 'compere',
    types,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
    connectionTimeoutMillis: 5000,
  };
}

/** Gives an outage its own error, so that callers can tell it from a fault. */
function namingOutages(pool: pg.Pool): PostgresPool {
  // A broken connection also fails its next query, which is where it is dealt with.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const rename = (cause: unknown): never => {
    if (cause instanceof pg.DatabaseError && !PASSING.test(cause.code ?? '')) throw cause;
    throw new CompereError('unreachable', `The database is not answering: ${reasonOf(cause)}.`, {
      remedy: 'Try again in a moment.',
      retryable: true,
      cause,
    });
  };
  return {
    end: () => pool.end(),
    async connect() {
      const client = await pool.connect().catch(rename);
      let outage: CompereError | undefined;
      // The rollback that follows a failure must not wait in its turn.
      const query = async (text: string, values: unknown[]) => {
        if (outage) throw outage;
        try {
          return await client.query(text, values).catch(rename);
        } catch (error) {
          if (error instanceof CompereError) outage = error;
          throw error;
        }
      };
      // Kysely's type also covers cursors, which the store does not use.
      return { query, release: () => client.release(outage) } as unknown as PostgresPoolClient;
    },
  };
}

/** A name with several addresses fails with one error for each, and no message of its own. */
function reasonOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

/** On a connection of its own, so that those who wait for a lock cannot starve its holder of one. */
async function underLock<T>(config: pg.ClientConfig, name: string, work: () => Promise<T>): Promise<T> {
  const client = new pg.Client(config).on('error', () => {});
  try {
    await client.connect();
    await client.query('select pg_advisory_lock(hashtextextended($1, 0))', [`compere ${name}`]);
    return await work();
  } finally {
    await client.end();
  }
}

function listen(config: pg.ClientConfig, node: string, onRing: () => void): () => Promise<void> {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  const again = () => {
    retry = setTimeout(connect, LISTEN_AGAIN);
  };
  function connect() {
    const next = (client = new pg.Client(config));
    next.on('error', () => {}).once('end', again);
    next.on('notification', ({ payload }) => payload === node && onRing());
    next
      .connect()
      .then(() => next.query(`listen ${CHANNEL}`))
      // Mail may have come while nobody was listening.
      .then(onRing, () => next.end());
  }
  connect();
  return () => {
    clearTimeout(retry);
    return client.off('end', again).end();
  };
}
