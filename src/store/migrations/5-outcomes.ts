import { sql } from 'kysely';
import { type Migration, partOf, required } from './migration.ts';

const TIME = 'double precision';

/** What is made of a conversation: its analysis, its words for search, and whether it needs a person. */
export const outcomes: Migration = async ({ schema }, bytes) => {
  const steps = [
    schema
      .createTable('analyses')
      .addColumn('conversation', 'text', partOf('conversations.id'))
      .addColumn('is_remembered', 'integer', required)
      .addColumn('due_at', TIME)
      .addColumn('attempts', 'integer', required)
      .addColumn('sealed', bytes)
      .addColumn('result', 'text')
      .addColumn('error', 'text')
      .addPrimaryKeyConstraint('analyses_key', ['conversation']),
    schema.createIndex('analyses_by_due_at').on('analyses').column('due_at'),
    schema
      .alterTable('deliveries')
      .addColumn('conversation', 'text', (column) =>
        column.references('conversations.id').onDelete('cascade'),
      ),
    schema.createIndex('deliveries_by_conversation').on('deliveries').column('conversation'),
    schema.alterTable('sessions').addColumn('person', 'text'),
    schema
      .createTable('words')
      .addColumn('conversation', 'text', partOf('conversations.id'))
      .addColumn('started_at', TIME, required)
      .addColumn('words', 'text', required)
      .addPrimaryKeyConstraint('words_key', ['conversation']),
    schema.createIndex('words_by_started_at').on('words').column('started_at'),
    schema
      .alterTable('conversations')
      .addColumn('words_seq', 'integer', (column) => column.notNull().defaultTo(0)),
    schema
      .createIndex('conversations_with_new_words')
      .on('conversations')
      .column('started_at')
      .where(sql<boolean>`words_seq < last_seq`),
  ];
  for (const step of steps) await step.execute();
};
