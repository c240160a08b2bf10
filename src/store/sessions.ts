import { type Selectable, sql } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { Role } from '../protocol/events.ts';
import type { AnalysisRow } from './analyses.ts';
import type { ConversationRecord, Conversations, Lease } from './conversations.ts';
import { type Db, inTurn, persistently } from './database.ts';
import type { Hooks, WebhookEvent } from './hooks.ts';
import type { Tables } from './tables.ts';

/** A conversation that can be reached by a link. With no `node` it is parked, and any node may take it. */
export type SessionRow = Selectable<Tables['sessions']>;

/** As a session's `leaves_at`, this says that it must end even if its visitor is connected. */
export const GIVEN_UP: Ms = 0;

/** The sessions that count against one limit. With an `agent`, only those that visitors started. */
export interface Crowd {
  agent?: string;
  address?: string;
}

/** Runs in the transaction that opens a session, one at a time on all nodes. It throws to refuse. */
export type AdmissionCheck = (places: Places, trx: Db) => Promise<void>;

export interface Places {
  taken(crowd: Crowd): Promise<number>;
  /** Gives up the place of whoever has been gone longest, or else of whoever has been silent longest. */
  free(crowd: Crowd, since: { gone: Ms; neverSpoke: Ms; silent: Ms }): Promise<boolean>;
}

export class SessionRows {
  readonly #db: Db;
  readonly #conversations: Conversations;
  readonly #hooks: Hooks;
  #lastOpening: Promise<unknown> = Promise.resolve();

  constructor(db: Db, conversations: Conversations, hooks: Hooks) {
    this.#db = db;
    this.#conversations = conversations;
    this.#hooks = hooks;
  }

  /** Makes the session and its empty log, and queues the event that tells of it. */
  open(
    row: SessionRow,
    {
      analysis,
      ...who
    }: Pick<ConversationRecord, 'role' | 'visitor' | 'face' | 'isTrial'> & { analysis?: AnalysisRow },
    started: WebhookEvent,
    admit?: AdmissionCheck,
  ): Promise<Lease> {
    const open = async (trx: Db) => {
      await admit?.(places(trx, started.at), trx);
      const record = { id: row.id, agent: row.agent, link: row.link, ...who, startedAt: started.at };
      const lease = await this.#conversations.create(record, trx);
      await trx.insertInto('sessions').values(row).execute();
      if (analysis) await trx.insertInto('analyses').values(analysis).execute();
      await this.#hooks.announce(started, trx);
      return lease;
    };
    // A crowd that waited in the database would hold every connection, and no log could be written.
    const opening = this.#lastOpening.then(() => inTurn(this.#db, 'admission', open));
    this.#lastOpening = opening.catch(() => {});
    return opening;
  }

  find(column: 'id' | 'hash', value: string): Promise<SessionRow | undefined> {
    return this.#db.selectFrom('sessions').selectAll().where(column, '=', value).executeTakeFirst();
  }

  list(where: Partial<Pick<SessionRow, 'agent' | 'link' | 'node'>> = {}): Promise<SessionRow[]> {
    return this.#db
      .selectFrom('sessions')
      .selectAll()
      .where((eb) => eb.and(where))
      .execute();
  }

  async heldBy(node: string): Promise<string[]> {
    const rows = await this.#db.selectFrom('sessions').select('id').where('node', '=', node).execute();
    return rows.map(({ id }) => id);
  }

  /** Those whose visitor has been waited for long enough. */
  overdue(now: Ms): Promise<SessionRow[]> {
    return this.#db.selectFrom('sessions').selectAll().where('leaves_at', '<=', now).execute();
  }

  async setTerms(id: string, terms: string): Promise<void> {
    await this.#db.updateTable('sessions').set({ terms }).where('id', '=', id).execute();
  }

  /** Fences out its holder. Undefined if the session has ended, or changed hands since `row` was read. */
  take(row: SessionRow, role: Role, node: string, now: Ms): Promise<Lease | undefined> {
    return this.#db.transaction().execute(async (trx) => {
      const { numUpdatedRows } = await trx
        .updateTable('sessions')
        .set({ ...parked(now), node, moves: row.moves + 1 })
        .where('id', '=', row.id)
        .where('node', row.node === null ? 'is' : '=', row.node)
        .executeTakeFirstOrThrow();
      return numUpdatedRows ? this.#conversations.claim(row.id, role, trx) : undefined;
    });
  }

  /** Records that the visitor is connected, or with a time, since when they are not. */
  async setAlone(id: string, node: string, since: Ms | null): Promise<void> {
    const leavesAt = since === null ? null : sql<Ms>`patience + ${since}`;
    await persistently(() =>
      this.#held(id, node)
        .set({
          alone_since: since,
          leaves_at: sql`case when leaves_at = ${GIVEN_UP} then leaves_at else ${leavesAt} end`,
        })
        .execute(),
    );
  }

  /** Records that the visitor is waiting for a person or has one, with any event that tells of it. */
  setPerson(id: string, node: string, person: SessionRow['person'], event?: WebhookEvent): Promise<void> {
    return persistently(() =>
      this.#db.transaction().execute(async (trx) => {
        const { numUpdatedRows } = await this.#held(id, node, trx).set({ person }).executeTakeFirstOrThrow();
        if (numUpdatedRows && event) await this.#hooks.announce(event, trx);
      }),
    );
  }

  async park(id: string, node: string, now: Ms): Promise<void> {
    await this.#held(id, node).set(parked(now)).execute();
  }

  /** Parks the sessions of the nodes that have left or been forgotten. */
  async parkOrphans(now: Ms): Promise<void> {
    await this.#db
      .updateTable('sessions')
      .set(parked(now))
      .where('node', 'is not', null)
      .where('node', 'not in', this.#db.selectFrom('nodes').select('id'))
      .execute();
  }

  /** Starts the wait for a visitor afresh wherever it seems to have begun after `limit`. */
  async restartWaitsAfter(limit: Ms, node: string, now: Ms): Promise<void> {
    await this.#db
      .updateTable('sessions')
      .set({ alone_since: now, leaves_at: sql<Ms>`leaves_at - alone_since + ${now}` })
      .where('alone_since', '>', limit)
      .where(({ or, eb }) => or([eb('node', 'is', null), eb('node', '=', node)]))
      .execute();
  }

  /** Only the holder can close a session, so its end is announced once. `forget` erases the log too. */
  close(id: string, node: string, ended: WebhookEvent, forget: boolean): Promise<void> {
    return persistently(() =>
      this.#db.transaction().execute(async (trx) => {
        const { numDeletedRows } = await trx
          .deleteFrom('sessions')
          .where('id', '=', id)
          .where('node', '=', node)
          .executeTakeFirstOrThrow();
        if (!numDeletedRows) return;
        await trx.updateTable('analyses').set({ due_at: ended.at }).where('conversation', '=', id).execute();
        if (forget) await this.#conversations.erase(id, trx);
        await this.#hooks.announce(ended, trx);
      }),
    );
  }

  #held(id: string, node: string, db = this.#db) {
    return db.updateTable('sessions').where('id', '=', id).where('node', '=', node);
  }
}

/** The wait for a visitor who was connected starts now. */
function parked(now: Ms) {
  return {
    node: null,
    alone_since: sql<Ms>`coalesce(alone_since, ${now})`,
    leaves_at: sql<Ms>`coalesce(leaves_at, patience + ${now})`,
  };
}

function places(db: Db, now: Ms): Places {
  const among = ({ agent, address }: Crowd) => {
    const all = db
      .selectFrom('sessions')
      .where(({ or, eb }) => or([eb('leaves_at', 'is', null), eb('leaves_at', '>', now)]));
    if (agent === undefined) return all;
    return all.where('agent', '=', agent).where('address', address ? '=' : 'is not', address ?? null);
  };
  return {
    async taken(crowd) {
      const query = among(crowd).select(sql<number>`count(*)`.as('count'));
      return (await query.executeTakeFirstOrThrow()).count;
    },
    async free(crowd, { gone, neverSpoke, silent }) {
      const activeAt = sql<Ms>`(select active_at from conversations where id = sessions.id)`;
      const turns = sql<number>`(select turns from conversations where id = sessions.id)`;
      const idlest = among(crowd)
        .select('id')
        .where('address', 'is not', null)
        .where(({ or, and, eb }) =>
          or([
            eb('alone_since', '<=', gone),
            eb(activeAt, '<=', silent),
            and([eb(turns, '=', 0), eb(activeAt, '<=', neverSpoke)]),
          ]),
        )
        .where('person', 'is', null)
        // One who has said nothing loses nothing, and one who has gone loses less than one who is there.
        .orderBy(sql`case when ${turns} = 0 then 0 else 1 end`)
        .orderBy(sql`case when alone_since is null then 1 else 0 end`)
        .orderBy(activeAt)
        .limit(1);
      const { numUpdatedRows } = await db
        .updateTable('sessions')
        .set({ leaves_at: GIVEN_UP })
        .where('id', 'in', idlest)
        .executeTakeFirstOrThrow();
      return numUpdatedRows > 0;
    },
  };
}
