import { CompereError } from '../../base/errors.ts';
import type { Db } from '../database.ts';
import { log } from './1-log.ts';
import { archive } from './2-archive.ts';
import { hosting } from './3-hosting.ts';
import { visitors } from './4-visitors.ts';
import { outcomes } from './5-outcomes.ts';
import { figures } from './6-figures.ts';
import { type BytesType, key, required } from './migration.ts';

/** Append only: a released migration never changes. */
const MIGRATIONS = [log, archive, hosting, visitors, outcomes, figures];

/** Kysely's own migrator takes no lock on SQLite, and two commands may well start together. */
export async function migrate(db: Db, bytes: BytesType): Promise<void> {
  await db.schema
    .createTable('format')
    .ifNotExists()
    .addColumn('id', 'integer', key)
    .addColumn('version', 'integer', required)
    .execute();
  await db.transaction().execute(async (trx) => {
    // Writing first makes any other process wait here.
    const { version } = await trx
      .insertInto('format')
      .values({ id: 1, version: 0 })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ id: 1 }))
      .returning('version')
      .executeTakeFirstOrThrow();
    if (version > MIGRATIONS.length) {
      throw new CompereError('failed', `The database has format ${version}, from a newer Compere.`, {
        remedy: 'Upgrade Compere, or set COMPERE_HOME to another folder.',
      });
    }
    for (const migration of MIGRATIONS.slice(version)) await migration(trx, bytes);
    await trx.updateTable('format').set({ version: MIGRATIONS.length }).execute();
  });
}
