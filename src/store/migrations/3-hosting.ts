import { key, type Migration, partOf, required } from './migration.ts';

const TIME = 'double precision';

/** What the API makes, and what nodes need in order to share their sessions. */
export const hosting: Migration = async ({ schema }, bytes) => {
  const steps = [
    schema.createTable('turnstiles').addColumn('name', 'text', key),
    schema.createTable('settings').addColumn('name', 'text', key).addColumn('value', 'text', required),
    schema
      .createTable('folders')
      .addColumn('kind', 'text', required)
      .addColumn('id', 'text', required)
      .addColumn('stamp', 'text', (column) => column.notNull().unique())
      .addPrimaryKeyConstraint('folders_key', ['kind', 'id']),
    schema
      .createTable('files')
      .addColumn('stamp', 'text', partOf('folders.stamp'))
      .addColumn('name', 'text', required)
      .addColumn('part', 'integer', required)
      .addColumn('data', bytes, required)
      .addPrimaryKeyConstraint('files_key', ['stamp', 'name', 'part']),
    schema
      .createTable('agents')
      .addColumn('id', 'text', key)
      .addColumn('revision', 'integer', required)
      .addColumn('created_at', TIME, required)
      .addColumn('updated_at', TIME, required)
      .addColumn('sealed', bytes, required),
    schema
      .createTable('links')
      .addColumn('hash', 'text', key)
      .addColumn('agent', 'text', required)
      .addColumn('created_at', TIME, required)
      .addColumn('expires_at', TIME)
      .addColumn('revoked_at', TIME)
      .addColumn('sealed', bytes, required),
    schema
      .createTable('hooks')
      .addColumn('id', 'text', key)
      .addColumn('agent', 'text')
      .addColumn('created_at', TIME, required)
      .addColumn('sealed', bytes, required),
    schema
      .createTable('deliveries')
      .addColumn('hook', 'text', partOf('hooks.id'))
      .addColumn('id', 'text', required)
      .addColumn('body', 'text', required)
      .addColumn('attempts', 'integer', required)
      .addColumn('created_at', TIME, required)
      .addColumn('due_at', TIME, required)
      .addPrimaryKeyConstraint('deliveries_key', ['hook', 'id']),
    schema.createIndex('deliveries_by_due_at').on('deliveries').column('due_at'),
    schema
      .createTable('usage')
      .addColumn('day', 'integer', required)
      .addColumn('agent', 'text', required)
      .addColumn('address', 'text', required)
      .addColumn('sessions', 'double precision', required)
      .addColumn('minutes', 'double precision', required)
      .addColumn('turns', 'double precision', required)
      .addColumn('tokens', 'double precision', required)
      .addPrimaryKeyConstraint('usage_key', ['day', 'agent', 'address']),
    schema
      .createTable('nodes')
      .addColumn('id', 'text', key)
      .addColumn('seen_at', TIME, required)
      .addColumn('capacity', 'integer', required),
    schema
      .createTable('mail')
      .addColumn('node', 'text', required)
      .addColumn('at', TIME, required)
      .addColumn('body', 'text', required),
    schema
      .createTable('sessions')
      .addColumn('id', 'text', (column) => partOf('conversations.id')(column).primaryKey())
      .addColumn('hash', 'text', (column) => column.notNull().unique())
      .addColumn('agent', 'text', required)
      .addColumn('node', 'text')
      .addColumn('address', 'text')
      .addColumn('link', 'text')
      .addColumn('alone_since', TIME)
      .addColumn('leaves_at', TIME)
      .addColumn('patience', TIME)
      .addColumn('moves', 'integer', required)
      .addColumn('terms', 'text', required)
      .addColumn('sealed', bytes),
  ];
  for (const step of steps) await step.execute();
};
