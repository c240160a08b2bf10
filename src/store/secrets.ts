import { type Database, persistently } from './database.ts';

/** Values arrive here already encrypted. */
export interface Secrets extends Pick<Database, 'locked'> {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, sealed: Uint8Array): Promise<void>;
  delete(key: string): Promise<void>;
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
  };
}
