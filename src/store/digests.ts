import { sql } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';

/** These scripts put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

export const NO_FIGURES = { tokens: 0, waited: 0, waits: 0, failed_calls: 0, failed_replies: 0 };
export type Figures = typeof NO_FIGURES;
export const AMOUNTS = Object.keys(NO_FIGURES) as (keyof Figures)[];

/** A conversation that has been digested up to `seq`, and has grown since. */
export type Unread = Awaited<ReturnType<Digests['unread']>>[number];

/** What the rest of its log holds. */
export interface Addition {
  upTo: number;
  texts: string[];
  figures: Figures;
}

/** Without case or accents. They hold only letters and digits, so none means anything to `like`. */
export function wordsIn(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The conversations of a period that hold all of these words, or longer ones that begin with them. */
export function holding(db: Db, words: readonly string[], from: Ms, to: Ms) {
  const period = db
    .selectFrom('words')
    .select('conversation')
    .where('started_at', '>=', from)
    .where('started_at', '<', to);
  return words.reduce(
    (query, word) => query.where('words', 'like', `%${UNSPACED.test(word) ? '' : ' '}${word}%`),
    period,
  );
}

/** Each conversation's distinct words and its figures, so that a search or the overview need not read the logs. */
export class Digests {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Newest first. */
  unread(before: Ms, most: number) {
    return this.#db
      .selectFrom('conversations')
      .leftJoin('words', 'conversation', 'id')
      .select(['id', 'conversations.started_at as startedAt', 'words_seq as seq', 'words'])
      .select(['agent', 'role', 'turns', 'is_trial as isTrial', 'active_at as activeAt'])
      .whereRef('words_seq', '<', 'last_seq')
      .where('conversations.started_at', '<=', before)
      .orderBy('conversations.started_at', 'desc')
      .limit(most)
      .execute();
  }

  /** Does nothing if another node has added to it meanwhile, or it has been erased. */
  add(unread: Unread, { upTo, texts, figures }: Addition): Promise<void> {
    const { id, agent, role, isTrial, turns, startedAt, activeAt, seq, words: known } = unread;
    // A page that was opened and left is nobody's conversation.
    const latest = {
      is_customer: +(role === 'visitor' && !isTrial && turns > 0),
      length: activeAt - startedAt,
    };
    const sums = AMOUNTS.map((amount) => [
      amount,
      sql`figures.${sql.ref(amount)} + excluded.${sql.ref(amount)}`,
    ]);
    const words = ` ${[...new Set([known ?? '', ...texts].flatMap(wordsIn))].join(' ')}`;
    return this.#db.transaction().execute(async (trx) => {
      const { numUpdatedRows } = await trx
        .updateTable('conversations')
        .set({ words_seq: upTo })
        .where('id', '=', id)
        .where('words_seq', '=', seq)
        .executeTakeFirstOrThrow();
      if (!numUpdatedRows) return;
      await trx
        .insertInto('words')
        .values({ conversation: id, started_at: startedAt, words })
        .onConflict((conflict) => conflict.column('conversation').doUpdateSet({ words }))
        .execute();
      await trx
        .insertInto('figures')
        .values({ conversation: id, agent, started_at: startedAt, ...latest, ...figures })
        .onConflict((conflict) =>
          conflict.column('conversation').doUpdateSet({ ...Object.fromEntries(sums), ...latest }),
        )
        .execute();
    });
  }
}
