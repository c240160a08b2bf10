import { sql } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';

/** Few enough that live conversations on SQLite do not notice. */
const ERASED_AT_ONCE = 100;

export interface Period {
  from?: Ms;
  to?: Ms;
}

export interface ConversationQuery extends Period {
  agent?: string;
  /** The last conversation of the page before. */
  after?: { startedAt: Ms; id: string };
  limit: number;
}

export interface CallQuery extends Period {
  tool?: string;
  failed?: boolean;
  after?: { at: Ms; conversation: string; seq: number };
  limit: number;
}

export type ConversationSummary = NonNullable<Awaited<ReturnType<Archive['find']>>>;

/** Reads across conversations, newest first. */
export class Archive {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  find(id: string) {
    return this.#summaries().where('conversations.id', '=', id).executeTakeFirst();
  }

  list({ agent, from, to, after, limit }: ConversationQuery) {
    let query = this.#summaries().orderBy('started_at', 'desc').orderBy('conversations.id', 'desc');
    if (agent !== undefined) query = query.where('conversations.agent', '=', agent);
    if (from !== undefined) query = query.where('started_at', '>=', from);
    if (to !== undefined) query = query.where('started_at', '<', to);
    if (after)
      query = query.where(sql<boolean>`(started_at, conversations.id) < (${after.startedAt}, ${after.id})`);
    return query.limit(limit).execute();
  }

  async calls({ tool, failed, after, limit, ...period }: CallQuery) {
    let page = this.#callsIn(period).selectAll();
    if (tool !== undefined) page = page.where('tool', '=', tool);
    if (failed !== undefined) page = page.where('failed', '=', +failed);
    if (after) {
      const { at, conversation, seq } = after;
      page = page
        .where('at', '<=', at)
        .where(sql<boolean>`(at, conversation, seq) < (${at}, ${conversation}, ${seq})`);
    }
    const newestFirst = (table: string) =>
      sql.raw(['at', 'conversation', 'seq'].map((column) => `${table}.${column} desc`).join());
    const rows = await this.#db
      .selectFrom(page.orderBy(newestFirst('calls')).limit(limit).as('page'))
      .innerJoin('entries', (join) =>
        join.onRef('entries.conversation', '=', 'page.conversation').onRef('entries.seq', '=', 'page.seq'),
      )
      .select(['page.conversation', 'page.seq', 'page.at', 'fact'])
      .orderBy(newestFirst('page'))
      .execute();
    return rows.map((row) => ({ ...row, fact: JSON.parse(row.fact) as unknown }));
  }

  /** Of the latest `most` calls. Times are of those that worked, since a refusal takes none. */
  toolFigures(period: Period, most: number) {
    const latest = this.#callsIn(period).select(['tool', 'failed', 'ms']).orderBy('at', 'desc').limit(most);
    const ranked = this.#db
      .selectFrom(latest.as('latest'))
      .selectAll()
      .select(sql<number>`cume_dist() over (partition by tool, failed order by ms)`.as('share'));
    const at = (share: number) =>
      sql<Ms | null>`min(case when failed = 0 and share >= ${sql.lit(share)} then ms end)`;
    return this.#db
      .selectFrom(ranked.as('ranked'))
      .select([
        'tool',
        sql<number>`count(*)`.as('calls'),
        sql<number>`sum(failed)`.as('failures'),
        at(0.5).as('median'),
        at(0.95).as('p95'),
      ])
      .groupBy('tool')
      .orderBy('calls', 'desc')
      .orderBy('tool')
      .execute();
  }

  /** Erases some of those that have been still since `time`, and says whether there may be more. */
  async eraseBefore(time: Ms): Promise<boolean> {
    const old = this.#db
      .selectFrom('conversations')
      .select('id')
      .where('started_at', '<', time)
      .where('active_at', '<', time)
      .where('id', 'not in', this.#db.selectFrom('sessions').select('id'))
      .limit(ERASED_AT_ONCE);
    const { numDeletedRows } = await this.#db
      .deleteFrom('conversations')
      .where('id', 'in', old)
      .executeTakeFirstOrThrow();
    return numDeletedRows >= ERASED_AT_ONCE;
  }

  #summaries() {
    return this.#db
      .selectFrom('conversations')
      .leftJoin('sessions', 'sessions.id', 'conversations.id')
      .select(['conversations.id', 'conversations.agent', 'role', 'turns', 'title', 'sessions.id as session'])
      .select(['started_at as startedAt', 'active_at as activeAt']);
  }

  #callsIn({ from = 0, to = Number.MAX_SAFE_INTEGER }: Period) {
    return this.#db.selectFrom('calls').where('at', '>=', from).where('at', '<', to);
  }
}
