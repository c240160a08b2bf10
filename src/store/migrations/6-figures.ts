import { type Migration, partOf, required } from './migration.ts';

const NUMBER = 'double precision';

/** What the overview adds up, and what conversations can be found by. */
export const figures: Migration = async (db) => {
  const { schema } = db;
  const summary = (table: string) =>
    schema
      .createTable(table)
      .addColumn('conversation', 'text', partOf('conversations.id'))
      .addColumn('agent', 'text', required)
      .addColumn('started_at', NUMBER, required);
  const amounts = ['length', 'tokens', 'waited', 'waits', 'failed_calls', 'failed_replies'];
  const steps = [
    amounts
      .reduce((table, amount) => table.addColumn(amount, NUMBER, required), summary('figures'))
      .addColumn('is_customer', 'integer', required)
      .addPrimaryKeyConstraint('figures_key', ['conversation']),
    schema.createIndex('figures_by_started_at').on('figures').column('started_at'),
    summary('outcomes')
      .addColumn('name', 'text', required)
      .addPrimaryKeyConstraint('outcomes_key', ['conversation', 'name']),
    schema.createIndex('outcomes_by_started_at').on('outcomes').column('started_at'),
    ...['link', 'face_id', 'face_name'].map((column) =>
      schema.alterTable('conversations').addColumn(column, 'text'),
    ),
    schema
      .alterTable('conversations')
      .addColumn('is_trial', 'integer', (column) => column.notNull().defaultTo(0)),
    schema.createIndex('conversations_by_link').on('conversations').columns(['link', 'started_at', 'id']),
    schema.alterTable('hooks').addColumn('error', 'text'),
    // Figures are taken with the words, so every log is read again.
    db.updateTable('conversations').set({ words_seq: 0 }).where('words_seq', '>', 0),
  ];
  for (const step of steps) await step.execute();
};
