import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { type Migration, partOf, required } from './migration.ts';

const PAGE = 1000;

const label = (text: string) => [...text.replaceAll('\0', '')].slice(0, 200).join('');

/** What lists and tool figures read, so that they need not open any log. */
export const archive: Migration = async (db) => {
  const conversations = db.schema.alterTable('conversations');
  await conversations.addColumn('active_at', 'double precision', (c) => c.notNull().defaultTo(0)).execute();
  await conversations.addColumn('turns', 'integer', (c) => c.notNull().defaultTo(0)).execute();
  await conversations.addColumn('title', 'text').execute();
  await db.schema
    .createTable('calls')
    .addColumn('conversation', 'text', partOf('conversations.id'))
    .addColumn('seq', 'integer', required)
    .addColumn('at', 'double precision', required)
    .addColumn('tool', 'text', required)
    .addColumn('failed', 'integer', required)
    .addColumn('ms', 'double precision', required)
    .addPrimaryKeyConstraint('calls_key', ['conversation', 'seq'])
    .execute();
  await fillFromLogs(db);
  const indexes = [
    ['conversations', 'started_at', 'id'],
    ['conversations', 'agent', 'started_at', 'id'],
    ['calls', 'at'],
    ['calls', 'tool', 'at'],
    ['calls', 'failed', 'at'],
  ] as const;
  for (const [table, ...columns] of indexes) {
    await db.schema.createIndex(`${table}_by_${columns[0]}`).on(table).columns(columns).execute();
  }
};

async function fillFromLogs(db: Db): Promise<void> {
  await sql`update conversations set active_at =
    coalesce((select max(at) from entries where conversation = conversations.id), started_at)`.execute(db);
  for (let last = { conversation: '', seq: 0 }; ; ) {
    const rows = await db
      .selectFrom('entries')
      .select(['conversation', 'seq', 'at', 'fact'])
      .where(sql<boolean>`(conversation, seq) > (${last.conversation}, ${last.seq})`)
      .orderBy('conversation')
      .orderBy('seq')
      .limit(PAGE)
      .execute();
    for (const { fact: json, ...row } of rows) {
      const { type, text, tool, ok, ms } = JSON.parse(json);
      if (type === 'tool_settled') {
        const call = { ...row, tool: label(tool), failed: ok ? 0 : 1, ms };
        await db.insertInto('calls').values(call).execute();
      } else if (type === 'user_said') {
        await sql`update conversations set turns = turns + 1, title = coalesce(title, ${label(text)})
          where id = ${row.conversation}`.execute(db);
      }
      last = row;
    }
    if (rows.length < PAGE) return;
  }
}
