import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';

/** These scripts put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

export interface Unread {
  id: string;
  startedAt: Ms;
  /** Its words are known up to this entry. */
  seq: number;
  words: string | null;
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

/** Each conversation's distinct words, in one short row, so that a search need not read the logs. */
export class Words {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Conversations that have grown since their words were taken, newest first. */
  unread(before: Ms, most: number): Promise<Unread[]> {
    return this.#db
      .selectFrom('conversations')
      .leftJoin('words', 'conversation', 'id')
      .select(['id', 'conversations.started_at as startedAt', 'words_seq as seq', 'words'])
      .whereRef('words_seq', '<', 'last_seq')
      .where('conversations.started_at', '<=', before)
      .orderBy('conversations.started_at', 'desc')
      .limit(most)
      .execute();
  }

  /** Does nothing if another node has added to it meanwhile, or it has been erased. */
  add({ id, startedAt, seq, words: known }: Unread, texts: readonly string[], upTo: number): Promise<void> {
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
    });
  }
}
