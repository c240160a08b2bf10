import { setImmediate as breathe } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { PersonState } from '../protocol/events.ts';
import { CALL_OUTCOMES } from './conversations.ts';
import type { Db } from './database.ts';
import { holding } from './digests.ts';

/** Few enough that live conversations on SQLite do not notice. */
const ERASED_AT_ONCE = { conversations: 100, entries: 2000 };
const COUNTED_AT_ONCE = 2000;
const SEARCHED_AT_ONCE = 4000;

export interface Period {
  from?: Ms;
  to?: Ms;
}

export interface ConversationQuery extends Period {
  agent?: string;
  visitor?: string;
  live?: boolean;
  person?: PersonState;
  link?: string;
  trial?: boolean;
  failed?: boolean;
  outcome?: string;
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

export function visitorOf({ visitorId: id, visitorName: name }: ConversationSummary) {
  return id === null && name === null ? null : { id, name };
}

/** Reads across conversations, newest first. */
export class Archive {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  find(id: string) {
    return this.#summaries().where('conversations.id', '=', id).executeTakeFirst();
  }

  list(query: ConversationQuery) {
    return this.#matching(query).execute();
  }

  /** Those that also hold all of these words. It goes back a period at a time, to make way for live conversations. */
  async search(words: readonly string[], query: ConversationQuery) {
    const found: ConversationSummary[] = [];
    const { from: earliest = 0, limit } = query;
    let to = query.after ? query.after.startedAt + 1 : (query.to ?? Number.MAX_SAFE_INTEGER);
    while (to > earliest && found.length < limit) {
      const last = await this.#db
        .selectFrom('words')
        .select('started_at')
        .where('started_at', '<', to)
        .orderBy('started_at', 'desc')
        .limit(1)
        .offset(SEARCHED_AT_ONCE)
        .executeTakeFirst();
      const from = last?.started_at ?? 0;
      const ids = (await holding(this.#db, words, from, to).execute()).map(
        ({ conversation }) => conversation,
      );
      const rest = this.#matching({ ...query, limit: limit - found.length });
      if (ids.length > 0) found.push(...(await rest.where('conversations.id', 'in', ids).execute()));
      to = from;
      await breathe();
    }
    return found;
  }

  #matching(wanted: ConversationQuery) {
    const { agent, visitor, live, person, link, trial, failed, outcome, from, to, after, limit } = wanted;
    let query = this.#summaries().orderBy('started_at', 'desc').orderBy('conversations.id', 'desc');
    if (link !== undefined) query = query.where('conversations.link', '=', link);
    if (trial !== undefined) query = query.where('is_trial', '=', +trial);
    if (failed !== undefined) {
      const failing = sql<string>`(select conversation from figures where failed_calls + failed_replies > 0)`;
      query = query.where('conversations.id', failed ? 'in' : 'not in', failing);
    }
    if (outcome !== undefined) {
      const having = this.#db.selectFrom('outcomes').select('conversation').where('name', '=', outcome);
      query = query.where('conversations.id', 'in', having);
    }
    if (person !== undefined) {
      const needing = this.#db.selectFrom('sessions').select('id').where('person', '=', person);
      query = query.where('conversations.id', 'in', needing);
    }
    if (agent !== undefined) query = query.where('conversations.agent', '=', agent);
    if (visitor !== undefined) query = query.where('visitor_id', '=', visitor);
    if (live !== undefined) {
      query = query.where(
        'conversations.id',
        live ? 'in' : 'not in',
        this.#db.selectFrom('sessions').select('id'),
      );
    }
    if (from !== undefined) query = query.where('started_at', '>=', from);
    if (to !== undefined) query = query.where('started_at', '<', to);
    if (after)
      query = query.where(sql<boolean>`(started_at, conversations.id) < (${after.startedAt}, ${after.id})`);
    return query.limit(limit);
  }

  async calls(query: CallQuery) {
    const rows = await this.#db
      .selectFrom(this.#callPage(query).as('page'))
      .innerJoin('entries', (join) =>
        join.onRef('entries.conversation', '=', 'page.conversation').onRef('entries.seq', '=', 'page.seq'),
      )
      .select(['page.conversation', 'page.seq', 'page.at', 'fact'])
      .orderBy(newestFirst('page'))
      .execute();
    return rows.map((row) => ({ ...row, fact: JSON.parse(row.fact) as unknown }));
  }

  /** Of the latest `most` calls. Times are of those that worked, since a refusal takes none. */
  async toolFigures(period: Period, most: number) {
    const tools = new Map<string, { calls: number; failures: number; times: Ms[] }>();
    let after: CallQuery['after'];
    for (let left = most; left > 0; left -= COUNTED_AT_ONCE) {
      const rows = await this.#callPage({
        ...period,
        after,
        limit: Math.min(left, COUNTED_AT_ONCE),
      }).execute();
      for (const { tool, failed, ms } of rows) {
        const tally = tools.get(tool) ?? { calls: 0, failures: 0, times: [] };
        tools.set(tool, tally);
        tally.calls++;
        if (failed === CALL_OUTCOMES.failed) tally.failures++;
        if (failed === CALL_OUTCOMES.worked) tally.times.push(ms);
      }
      if (rows.length < COUNTED_AT_ONCE) break;
      after = rows.at(-1);
      await breathe();
    }
    const figures = [...tools].map(([tool, { calls, failures, times }]) => {
      times.sort((one, other) => one - other);
      const at = (share: number) => times[Math.ceil(share * times.length) - 1] ?? null;
      return { tool, calls, failures, median: at(0.5), p95: at(0.95) };
    });
    return figures.sort((one, other) => other.calls - one.calls || (one.tool < other.tool ? -1 : 1));
  }

  /** Erases those that have been still since `time`, and says whether there were any. */
  async eraseBefore(time: Ms, signal?: AbortSignal): Promise<boolean> {
    const isOld = sql<boolean>`started_at < ${time} and active_at < ${time} and id not in (select id from sessions)`;
    for (let hasErased = false; ; hasErased = true) {
      const query = this.#db.selectFrom('conversations').select(['id', 'last_seq']).where(isOld);
      const [first, ...others] = await query
        .orderBy('started_at')
        .limit(ERASED_AT_ONCE.conversations)
        .execute();
      if (!first || signal?.aborted) return hasErased;
      let entries = await this.#shorten(first.id, first.last_seq);
      const ids = [first, ...others.filter((other) => (entries += other.last_seq) <= ERASED_AT_ONCE.entries)];
      await this.#db
        .deleteFrom('conversations')
        .where(
          'id',
          'in',
          ids.map(({ id }) => id),
        )
        .where(isOld)
        .execute();
      await breathe();
    }
  }

  async erase(id: string): Promise<void> {
    const found = await this.#db
      .selectFrom('conversations')
      .select('last_seq')
      .where('id', '=', id)
      .executeTakeFirst();
    await this.#shorten(id, found?.last_seq ?? 0);
    await this.#db.deleteFrom('conversations').where('id', '=', id).execute();
  }

  async eraseIfEmpty(id: string): Promise<void> {
    await this.#db.deleteFrom('conversations').where('id', '=', id).where('last_seq', '=', 0).execute();
  }

  /** Takes a long log down from its end, and returns how much is left. */
  async #shorten(id: string, length: number): Promise<number> {
    while (length > ERASED_AT_ONCE.entries) {
      length -= ERASED_AT_ONCE.entries;
      await this.#db.transaction().execute(async (trx) => {
        await trx.updateTable('conversations').set({ last_seq: length }).where('id', '=', id).execute();
        for (const table of ['entries', 'calls'] as const) {
          await trx.deleteFrom(table).where('conversation', '=', id).where('seq', '>', length).execute();
        }
      });
      await breathe();
    }
    return length;
  }

  #summaries() {
    return this.#db
      .selectFrom('conversations')
      .leftJoin('sessions', 'sessions.id', 'conversations.id')
      .leftJoin('analyses', 'analyses.conversation', 'conversations.id')
      .select([
        'is_trial as isTrial',
        'face_id as faceId',
        'face_name as faceName',
        'alone_since as aloneSince',
      ])
      .select(['person', 'analyses.result as analysis', 'analyses.error as analysisError'])
      .select(['conversations.id', 'conversations.agent', 'role', 'turns', 'title', 'sessions.id as session'])
      .select([
        'started_at as startedAt',
        'active_at as activeAt',
        'visitor_id as visitorId',
        'visitor_name as visitorName',
      ]);
  }

  #callPage({ tool, failed, from = 0, to = Number.MAX_SAFE_INTEGER, after, limit }: CallQuery) {
    let page = this.#db.selectFrom('calls').selectAll().where('at', '>=', from);
    if (tool !== undefined) page = page.where('tool', '=', tool);
    if (failed !== undefined) page = page.where('failed', failed ? '=' : '!=', CALL_OUTCOMES.failed);
    // SQLite seeks by only one upper bound.
    if (!after || after.at >= to) page = page.where('at', '<', to);
    else {
      const { at, conversation, seq } = after;
      page = page
        .where('at', '<=', at)
        .where(sql<boolean>`(at, conversation, seq) < (${at}, ${conversation}, ${seq})`);
    }
    return page.orderBy(newestFirst('calls')).limit(limit);
  }
}

function newestFirst(table: string) {
  return sql.raw(['at', 'conversation', 'seq'].map((column) => `${table}.${column} desc`).join());
}
