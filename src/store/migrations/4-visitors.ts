import type { Migration } from './migration.ts';

/** Conversations know their visitor, and a session's terms say outright what was inferred from its columns. */
export const visitors: Migration = async (db) => {
  for (const column of ['visitor_id', 'visitor_name']) {
    await db.schema.alterTable('conversations').addColumn(column, 'text').execute();
  }
  await db.schema
    .createIndex('conversations_by_visitor_id')
    .on('conversations')
    .columns(['visitor_id', 'started_at', 'id'])
    .execute();

  for (const row of await db.selectFrom('sessions').selectAll().execute()) {
    const { info, sites, fromApi, isKiosk } = JSON.parse(row.terms);
    const canResume = row.sealed !== null;
    const terms = {
      info,
      sites,
      role: info.user_id,
      channel: { speech: true, screen: true },
      startedBy: fromApi ? 'api' : canResume ? 'visitor' : 'command',
      account: canResume ? { agent: row.agent, address: row.address ?? row.id } : undefined,
      retention: isKiosk ? 'erase' : 'keep',
    };
    // Nothing says which agent such a session had, so it is overdue, and the next server closes its log.
    const overdue = canResume ? {} : { node: null, leaves_at: 0, sealed: new Uint8Array() };
    await db
      .updateTable('sessions')
      .set({ terms: JSON.stringify(terms), ...overdue })
      .where('id', '=', row.id)
      .execute();
  }
};
