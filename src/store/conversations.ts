import { sql } from 'kysely';
import type { Ms } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import type { Flow } from '../base/flow.ts';
import type { Role } from '../protocol/events.ts';
import { compiledOnce, type Db, persistently, type Run } from './database.ts';

/** Entries read in one query. */
const PAGE = 500;
/** SQLite reads a whole blob for any part of it, so the parts are not small. */
const BLOB_PART = 2 ** 20;
/** Of a title, and of a tool's name, which a model can make up and PostgreSQL must be able to index. */
const LONGEST_LABEL = 200;

/** The right to write one conversation. A later claim raises the epoch and fences this one out. */
export interface Lease {
  conversation: string;
  epoch: number;
}

export interface ConversationRecord {
  id: string;
  agent: string;
  role: Role;
  startedAt: Ms;
  visitor?: { id?: string; name?: string };
  face?: { id: string; name: string };
  /** The hash of the share link by which it began. */
  link?: string | null;
  isTrial?: boolean;
}

/** The store keeps facts as JSON and knows nothing of their shapes. */
export interface StoredEntry {
  seq: number;
  at: Ms;
  version: number;
  fact: unknown;
}

/** What the archive should know of an entry: that it is a person's turn, or the outcome of a call. */
export interface Digest {
  turn?: string;
  call?: { tool: string; outcome: keyof typeof CALL_OUTCOMES; ms: Ms };
  /** It may come long after the visitor has left, and so is not activity. */
  isEnd?: boolean;
}

export const CALL_OUTCOMES = { worked: 0, failed: 1, declined: 2 };

export interface Blob {
  id: string;
  mediaType: string;
  data: Uint8Array;
}

/** A blob that is read a part at a time. */
export interface StoredBlob {
  mediaType: string;
  size: number;
  read(start: number, end: number): Flow<Uint8Array>;
}

/** Each conversation's log, and the blobs that belong to it. */
export class Conversations {
  readonly #db: Db;
  readonly #advance: Run;
  readonly #insert: Run;
  readonly #insertCall: Run;

  constructor(db: Db) {
    this.#db = db;
    this.#advance = compiledOnce(
      db
        .updateTable('conversations')
        .set({
          last_seq: 0,
          active_at: sql`coalesce(${0}, active_at)`,
          turns: sql`turns + ${0}`,
          title: sql`coalesce(title, ${''})`,
        })
        .where('id', '=', '')
        .where('epoch', '=', 0)
        .where('last_seq', '=', 0),
    );
    this.#insert = compiledOnce(
      db.insertInto('entries').values({ conversation: '', seq: 0, at: 0, version: 0, fact: '' }),
    );
    this.#insertCall = compiledOnce(
      db.insertInto('calls').values({ conversation: '', seq: 0, at: 0, tool: '', failed: 0, ms: 0 }),
    );
  }

  async create(record: ConversationRecord, db = this.#db): Promise<Lease> {
    const { id, agent, role, startedAt, visitor, face, link, isTrial = false } = record;
    const who = {
      visitor_id: visitor?.id,
      visitor_name: visitor?.name,
      face_id: face?.id,
      face_name: face?.name,
      link,
      is_trial: +isTrial,
    };
    await db
      .insertInto('conversations')
      .values({ id, agent, role, ...who, started_at: startedAt, active_at: startedAt, epoch: 1, last_seq: 0 })
      .execute();
    return { conversation: id, epoch: 1 };
  }

  /** Takes a conversation over from whoever had it. Undefined if there is none by that id and role. */
  claim(id: string, role: Role, db = this.#db): Promise<Lease | undefined> {
    return db
      .updateTable('conversations')
      .set((column) => ({ epoch: column('epoch', '+', 1) }))
      .where('id', '=', id)
      .where('role', '=', role)
      .returning(['id as conversation', 'epoch'])
      .executeTakeFirst();
  }

  /** All or nothing, and it outlasts a restart of the database. Rejects a stale lease and a number that is taken. */
  async append(lease: Lease, entries: readonly (StoredEntry & Digest)[], blobs: readonly Blob[] = []) {
    const [first] = entries;
    const last = entries.at(-1);
    if (!first || !last) return;
    const { conversation, epoch } = lease;
    const turns = entries.flatMap(({ turn }) => turn ?? []);
    const title = turns[0] === undefined ? null : labelOf(turns[0]);
    const changes = [last.seq, entries.findLast(({ isEnd }) => !isEnd)?.at ?? null, turns.length, title];

    await persistently((isRetry) =>
      this.#db.transaction().execute(async (trx) => {
        const { numAffectedRows } = await this.#advance(trx, ...changes, conversation, epoch, first.seq - 1);
        if (!numAffectedRows) {
          // The connection may have broken after a commit and before its answer.
          if (isRetry && (await standsAt(trx, lease, last.seq))) return;
          throw new CompereError('refused', 'This conversation was taken over elsewhere, or erased.');
        }
        for (const { seq, at, version, fact, call } of entries) {
          await this.#insert(trx, conversation, seq, at, version, JSON.stringify(fact));
          if (call)
            await this.#insertCall(
              trx,
              conversation,
              seq,
              at,
              labelOf(call.tool),
              CALL_OUTCOMES[call.outcome],
              call.ms,
            );
        }
        for (const { id, mediaType, data } of blobs) {
          await trx
            .insertInto('blobs')
            .values({ conversation, id, media_type: asText(mediaType), data })
            .onConflict((conflict) =>
              conflict
                .columns(['conversation', 'id'])
                .doUpdateSet(({ ref }) => ({ data: ref('excluded.data') })),
            )
            .execute();
        }
      }),
    );
  }

  async *read(id: string, after: number): Flow<StoredEntry> {
    for (let from = after; ; from += PAGE) {
      const rows = await this.#db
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
  }

  blob(id: string, blobId: string): Promise<Blob | undefined> {
    return this.#db
      .selectFrom('blobs')
      .select(['id', 'media_type as mediaType', 'data'])
      .where('conversation', '=', id)
      .where('id', '=', asText(blobId))
      .executeTakeFirst();
  }

  async openBlob(id: string, blobId: string): Promise<StoredBlob | undefined> {
    const row = this.#db.selectFrom('blobs').where('conversation', '=', id).where('id', '=', asText(blobId));
    async function* read(start: number, end: number) {
      for (let at = start; at < end; at += BLOB_PART) {
        const part = sql<Uint8Array>`substr(data, ${at + 1}, ${Math.min(BLOB_PART, end - at)})`;
        const found = await row.select(part.as('part')).executeTakeFirst();
        // It has been erased meanwhile.
        if (!found) return;
        yield found.part;
      }
    }
    const size = sql<number>`length(data)`.as('size');
    const found = await row.select(['media_type as mediaType', size]).executeTakeFirst();
    return found && { ...found, read };
  }

  async *blobs(id: string): Flow<Blob> {
    const rows = await this.#db.selectFrom('blobs').select('id').where('conversation', '=', id).execute();
    for (const row of rows) {
      const blob = await this.blob(id, row.id);
      if (blob) yield blob;
    }
  }

  /** Deletes its log, calls and blobs with it. */
  async erase(id: string, db = this.#db): Promise<void> {
    await db.deleteFrom('conversations').where('id', '=', id).execute();
  }
}

async function standsAt(db: Db, { conversation, epoch }: Lease, seq: number): Promise<boolean> {
  const found = await db
    .selectFrom('conversations')
    .select(['epoch', 'last_seq'])
    .where('id', '=', conversation)
    .executeTakeFirst();
  return found?.epoch === epoch && found.last_seq === seq;
}

function labelOf(text: string): string {
  return [...asText(text.slice(0, 2 * LONGEST_LABEL))].slice(0, LONGEST_LABEL).join('');
}

/** PostgreSQL's text cannot hold a NUL, and a model or a visitor can write one. */
function asText(text: string): string {
  return text.replaceAll('\0', '');
}
