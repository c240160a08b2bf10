import type { ColumnDefinitionBuilder, Kysely } from 'kysely';
import { CompereError } from '../base/errors.ts';
import type { Tables } from './tables.ts';

/** The one column type that databases name differently. */
export type BytesType = 'blob' | 'bytea';

type Migration = (schema: Kysely<Tables>['schema'], bytes: BytesType) => Promise<void>;

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const owner = (column: ColumnDefinitionBuilder) =>
  column.notNull().references('conversations.id').onDelete('cascade');

/** Append only: a released migration never changes. */
const MIGRATIONS: Migration[] = [
  async (schema, bytes) => {
    await schema
      .createTable('conversations')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('agent', 'text', required)
      .addColumn('role', 'text', required)
      .addColumn('started_at', 'double precision', required)
      .addColumn('epoch', 'integer', required)
      .addColumn('last_seq', 'integer', required)
      .execute();
    await schema
      .createTable('entries')
      .addColumn('conversation', 'text', owner)
      .addColumn('seq', 'integer', required)
      .addColumn('at', 'double precision', required)
      .addColumn('version', 'integer', required)
      .addColumn('fact', 'text', required)
      .addPrimaryKeyConstraint('entries_key', ['conversation', 'seq'])
      .execute();
    await schema
      .createTable('blobs')
      .addColumn('conversation', 'text', owner)
      .addColumn('id', 'text', required)
      .addColumn('media_type', 'text', required)
      .addColumn('data', bytes, required)
      .addPrimaryKeyConstraint('blobs_key', ['conversation', 'id'])
      .execute();
    await schema
      .createTable('grants')
      .addColumn('key', 'text', (column) => column.primaryKey())
      .addColumn('tool', 'text', required)
      .addColumn('definition', 'text', required)
      .addColumn('granted_at', 'double precision', required)
      .execute();
    await schema
      .createTable('secrets')
      .addColumn('key', 'text', (column) => column.primaryKey())
      .addColumn('sealed', bytes, required)
      .execute();
  },
];

/** Kysely's own migrator takes no lock on SQLite, and two commands may well start together. */
export async function migrate(db: Kysely<Tables>, bytes: BytesType): Promise<void> {
  await db.schema
    .createTable('format')
    .ifNotExists()
    .addColumn('id', 'integer', (column) => column.primaryKey())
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
    for (const migration of MIGRATIONS.slice(version)) await migration(trx.schema, bytes);
    await trx.updateTable('format').set({ version: MIGRATIONS.length }).execute();
  });
}
