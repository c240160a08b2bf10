import { key, type Migration, partOf, required } from './migration.ts';

export const log: Migration = async ({ schema }, bytes) => {
  await schema
    .createTable('conversations')
    .addColumn('id', 'text', key)
    .addColumn('agent', 'text', required)
    .addColumn('role', 'text', required)
    .addColumn('started_at', 'double precision', required)
    .addColumn('epoch', 'integer', required)
    .addColumn('last_seq', 'integer', required)
    .execute();
  await schema
    .createTable('entries')
    .addColumn('conversation', 'text', partOf('conversations.id'))
    .addColumn('seq', 'integer', required)
    .addColumn('at', 'double precision', required)
    .addColumn('version', 'integer', required)
    .addColumn('fact', 'text', required)
    .addPrimaryKeyConstraint('entries_key', ['conversation', 'seq'])
    .execute();
  await schema
    .createTable('blobs')
    .addColumn('conversation', 'text', partOf('conversations.id'))
    .addColumn('id', 'text', required)
    .addColumn('media_type', 'text', required)
    .addColumn('data', bytes, required)
    .addPrimaryKeyConstraint('blobs_key', ['conversation', 'id'])
    .execute();
  await schema
    .createTable('grants')
    .addColumn('key', 'text', key)
    .addColumn('tool', 'text', required)
    .addColumn('definition', 'text', required)
    .addColumn('granted_at', 'double precision', required)
    .execute();
  await schema
    .createTable('secrets')
    .addColumn('key', 'text', key)
    .addColumn('sealed', bytes, required)
    .execute();
};
