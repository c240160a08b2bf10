import { sql } from 'kysely';
import { type Database, persistently } from './database.ts';

/** A sealed value that only proves which key a database has. */
export const KEY_CHECK = 'key check';
/** Each table that has sealed values, its key, and what comes before that in the name that they are bound to. */
const SEALED = [
  ['secrets', 'key', ''],
  ['agents', 'id', 'agent '],
  ['links', 'hash', 'link '],
  ['hooks', 'id', 'hook '],
  ['sessions', 'id', 'session '],
] as const;
const SAMPLES = 5;

/** Values arrive here already encrypted. */
export interface Secrets extends Pick<Database, 'locked'> {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, sealed: Uint8Array): Promise<void>;
  delete(key: string): Promise<void>;
  /** A few sealed values from each table that has any, on which to try a key. */
  samples(): Promise<{ name: string; sealed: Uint8Array }[]>;
  /** Deletes every row that has a sealed value, and returns how many each table had. */
  deleteAllSealed(): Promise<Record<string, number>>;
}

export function secrets({ db, locked }: Database): Secrets {
  return {
    locked,
    async get(key) {
      const row = await db.selectFrom('secrets').select('sealed').where('key', '=', key).executeTakeFirst();
      return row?.sealed;
    },
    // A refresh token may be good only once, so its successor must not be lost to an outage.
    put: (key, sealed) =>
      persistently(async () => {
        await db
          .insertInto('secrets')
          .values({ key, sealed })
          .onConflict((conflict) => conflict.column('key').doUpdateSet({ sealed }))
          .execute();
      }),
    async delete(key) {
      await db.deleteFrom('secrets').where('key', '=', key).execute();
    },
    async samples() {
      const found = [];
      for (const [table, key, prefix] of SEALED) {
        const columns = [sql<string>`${sql.ref(key)}`.as('id'), 'sealed'] as const;
        const rows = await db.selectFrom(table).select(columns).limit(SAMPLES).execute();
        found.push(...rows.map(({ id, sealed }) => ({ name: prefix + id, sealed })));
      }
      return found.filter(({ name }) => name !== KEY_CHECK);
    },
    deleteAllSealed: () =>
      db.transaction().execute(async (trx) => {
        const counts: Record<string, number> = {};
        for (const [table] of SEALED)
          counts[table] = Number((await trx.deleteFrom(table).executeTakeFirstOrThrow()).numDeletedRows);
        return counts;
      }),
  };
}
