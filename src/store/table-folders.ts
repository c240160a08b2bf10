import { randomUUID } from 'node:crypto';
import type { Db } from './database.ts';
import type { Files, FolderKind, Folders } from './folders.ts';

/** A driver holds a whole value in memory, several times over. */
const PART_BYTES = 2 ** 20;

/** Folders in the database, for every node. Each node keeps a copy of those that it reads in `mirror`. */
export function tableFolders(db: Db, mirror: Folders): Folders {
  const ofKind = (kind: FolderKind) => db.selectFrom('folders').where('kind', '=', kind);

  async function download(stamp: string): Promise<Files> {
    const parts = db.selectFrom('files').where('stamp', '=', stamp);
    const found = new Map<string, Uint8Array[]>();
    for (const { name, part } of await parts.select(['name', 'part']).orderBy('part').execute()) {
      const one = parts.select('data').where('name', '=', name).where('part', '=', part);
      found.set(name, [...(found.get(name) ?? []), (await one.executeTakeFirstOrThrow()).data]);
    }
    return Object.fromEntries([...found].map(([name, data]) => [name, Buffer.concat(data)]));
  }

  return {
    /** It also drops this node's copies of folders that are gone. */
    async list(kind) {
      const copies = await mirror.list(kind);
      const rows = await ofKind(kind).select(['id', 'stamp']).orderBy('id').execute();
      const kept = new Set(rows.map(({ stamp }) => stamp));
      for (const stamp of copies) if (!kept.has(stamp)) await mirror.remove(kind, stamp);
      return rows.map(({ id }) => id);
    },

    removeDrafts: mirror.removeDrafts,

    add: (kind, id, files) => db.transaction().execute((trx) => insertFolder(trx, kind, id, files)),

    async locate(kind, id) {
      const row = await ofKind(kind).select('stamp').where('id', '=', id).executeTakeFirst();
      if (!row) return undefined;
      if (!(await mirror.locate(kind, row.stamp)))
        await mirror.add(kind, row.stamp, await download(row.stamp));
      return mirror.locate(kind, row.stamp);
    },

    async remove(kind, id) {
      const row = await db
        .deleteFrom('folders')
        .where('kind', '=', kind)
        .where('id', '=', id)
        .returning('stamp')
        .executeTakeFirst();
      if (row) await mirror.remove(kind, row.stamp);
      return row !== undefined;
    },
  };
}

/** False if the id is taken. */
export async function insertFolder(trx: Db, kind: FolderKind, id: string, files: Files): Promise<boolean> {
  // An id can be used again, so a copy goes by a stamp that cannot.
  const stamp = randomUUID();
  const { numInsertedOrUpdatedRows } = await trx
    .insertInto('folders')
    .values({ kind, id, stamp })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  if (!numInsertedOrUpdatedRows) return false;
  for (const [name, contents] of Object.entries(files)) {
    const bytes = Buffer.from(contents);
    for (let part = 0; part === 0 || part * PART_BYTES < bytes.length; part++) {
      const data = bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES);
      await trx.insertInto('files').values({ stamp, name, part, data }).execute();
    }
  }
  return true;
}
