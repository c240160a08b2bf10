import type { Compilable, Kysely } from 'kysely';
import { CompereError } from '../base/errors.ts';
import type { Conversations, Grants, Secrets, Store } from './store.ts';
import type { Tables } from './tables.ts';

/** Entries read in one query. */
const PAGE = 500;

/** The store on any database that Kysely speaks, once it is migrated. */
export function sqlStore(db: Kysely<Tables>): Store {
  return {
    conversations: conversations(db),
    grants: grants(db),
    secrets: secrets(db),
    close: () => db.destroy(),
  };
}

/** Building a query costs more than running it. The values are given again, in the order that they stand in it. */
function compiledOnce(query: Compilable) {
  const compiled = query.compile();
  return (db: Kysely<Tables>, ...parameters: unknown[]) => db.executeQuery({ ...compiled, parameters });
}

function conversations(db: Kysely<Tables>): Conversations {
  const advance = compiledOnce(
    db
      .updateTable('conversations')
      .set({ last_seq: 0 })
      .where('id', '=', '')
      .where('epoch', '=', 0)
      .where('last_seq', '=', 0),
  );
  const insert = compiledOnce(
    db.insertInto('entries').values({ conversation: '', seq: 0, at: 0, version: 0, fact: '' }),
  );

  return {
    async create({ id, agent, role, startedAt }) {
      await db
        .insertInto('conversations')
        .values({ id, agent, role, started_at: startedAt, epoch: 1, last_seq: 0 })
        .execute();
      return { conversation: id, epoch: 1 };
    },

    claim: (id, role) =>
      db
        .updateTable('conversations')
        .set((column) => ({ epoch: column('epoch', '+', 1) }))
        .where('id', '=', id)
        .where('role', '=', role)
        .returning(['id as conversation', 'epoch'])
        .executeTakeFirst(),

    async append({ conversation, epoch }, entries, blobs = []) {
      const [first] = entries;
      if (!first) return;
      await db.transaction().execute(async (trx) => {
        const before = first.seq - 1;
        const { numAffectedRows } = await advance(trx, before + entries.length, conversation, epoch, before);
        if (!numAffectedRows) {
          throw new CompereError('refused', 'This conversation was taken over elsewhere, or erased.');
        }
        for (const { seq, at, version, fact } of entries) {
          await insert(trx, conversation, seq, at, version, JSON.stringify(fact));
        }
        for (const { id, mediaType, data } of blobs) {
          await trx
            .insertInto('blobs')
            .values({ conversation, id, media_type: mediaType, data })
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        }
      });
    },

    async *read(id, after) {
      for (let from = after; ; from += PAGE) {
        const rows = await db
          .selectFrom('entries')
          .select(['seq', 'at', 'version', 'fact'])
          .where('conversation', '=', id)
          .where('seq', '>', from)
          .orderBy('seq')
          .limit(PAGE)
          .execute();
        for (const row of rows) yield { ...row, fact: JSON.parse(row.fact) };
        if (rows.length < PAGE) return;
      }
    },

    blob: (id, blobId) =>
      db
        .selectFrom('blobs')
        .select(['id', 'media_type as mediaType', 'data'])
        .where('conversation', '=', id)
        .where('id', '=', blobId)
        .executeTakeFirst(),

    async erase(id) {
      await db.deleteFrom('conversations').where('id', '=', id).execute();
    },
  };
}

function grants(db: Kysely<Tables>): Grants {
  const all = db.selectFrom('grants').select(['key', 'tool', 'definition', 'granted_at as grantedAt']);
  return {
    find: (key) => all.where('key', '=', key).executeTakeFirst(),
    list: () => all.orderBy('tool').execute(),
    async put({ key, tool, definition, grantedAt }) {
      const row = { tool, definition, granted_at: grantedAt };
      await db
        .insertInto('grants')
        .values({ key, ...row })
        .onConflict((conflict) => conflict.column('key').doUpdateSet(row))
        .execute();
    },
    async revoke(key) {
      await db.deleteFrom('grants').where('key', '=', key).execute();
    },
  };
}

function secrets(db: Kysely<Tables>): Secrets {
  return {
    async get(key) {
      const row = await db.selectFrom('secrets').select('sealed').where('key', '=', key).executeTakeFirst();
      return row?.sealed;
    },
    async put(key, sealed) {
      await db
        .insertInto('secrets')
        .values({ key, sealed })
        .onConflict((conflict) => conflict.column('key').doUpdateSet({ sealed }))
        .execute();
    },
    async delete(key) {
      await db.deleteFrom('secrets').where('key', '=', key).execute();
    },
  };
}
