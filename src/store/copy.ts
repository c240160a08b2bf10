import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { usageError } from '../base/errors.ts';
import type { Database, Db } from './database.ts';
import { FOLDER_KINDS, type Folders } from './folders.ts';
import { insertFolder } from './table-folders.ts';
import type { Tables } from './tables.ts';

/** Rows to a statement, with owners before what they own. PostgreSQL takes 65,535 values in one. */
const BATCHES = {
  conversations: 1000,
  entries: 500,
  calls: 1000,
  blobs: 1,
  words: 100,
  figures: 1000,
  outcomes: 1000,
  analyses: 100,
  grants: 1000,
  secrets: 100,
  settings: 100,
  agents: 10,
  links: 1000,
  hooks: 100,
  deliveries: 1000,
  usage: 1000,
  sessions: 10,
} satisfies Partial<Record<keyof Tables, number>>;

type Table = keyof typeof BATCHES;

/** Copies SQLite's tables and its home's folders, all or nothing, and returns how many there were of each. */
export function copyDatabase(from: Database, to: Database): Promise<Record<string, number>> {
  const tables = Object.keys(BATCHES) as Table[];
  // One transaction reads a single moment, even if a server is still writing.
  return from.db.transaction().execute((source) =>
    to.db.transaction().execute(async (target) => {
      for (const table of [...tables, 'folders'] as const) await checkEmpty(target, table);
      const counts: Record<string, number> = {};
      for (const table of tables) counts[table] = await copyTable(source, target, table);
      return { ...counts, ...(await copyFolders(from.folders, target)) };
    }),
  );
}

async function checkEmpty(db: Db, table: keyof Tables): Promise<void> {
  if (!(await db.selectFrom(table).select(sql.lit(1).as('one')).limit(1).executeTakeFirst())) return;
  throw usageError(
    `The PostgreSQL database already holds Compere's ${table}, so nothing was copied.`,
    'Copy into a new database, before any server has started on it.',
  );
}

async function copyTable(source: Db, target: Db, table: Table): Promise<number> {
  for (let count = 0, last = 0; ; ) {
    const rows = await source
      .selectFrom(table)
      .selectAll()
      .select(sql<number>`rowid`.as('rowid'))
      .where(sql<boolean>`rowid > ${last}`)
      .orderBy(sql`rowid`)
      .limit(BATCHES[table])
      .execute();
    if (rows.length === 0) return count;
    await target
      .insertInto(table)
      .values(rows.map(({ rowid: _, ...row }) => row))
      .execute();
    count += rows.length;
    last = rows.at(-1)?.rowid ?? last;
  }
}

async function copyFolders(from: Folders, to: Db): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const kind of FOLDER_KINDS) {
    const ids = await from.list(kind);
    for (const id of ids) {
      const folder = await from.locate(kind, id);
      if (!folder) continue;
      const read = async (name: string) => [name, await readFile(join(folder, name))];
      const files = await Promise.all((await readdir(folder)).map(read));
      await insertFolder(to, kind, id, Object.fromEntries(files));
    }
    counts[kind] = ids.length;
  }
  return counts;
}
