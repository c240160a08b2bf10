import type { Selectable } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';
import type { Hooks, WebhookEvent } from './hooks.ts';
import type { Tables } from './tables.ts';

export type AnalysisRow = Selectable<Tables['analyses']>;

/** A row is made when its session starts, falls due when that ends, and then holds the result. */
export class Analyses {
  readonly #db: Db;
  readonly #hooks: Hooks;

  constructor(db: Db, hooks: Hooks) {
    this.#db = db;
    this.#hooks = hooks;
  }

  /** Takes the oldest that is due. It falls due again at `until`, in case this node dies. */
  takeDue(now: Ms, until: Ms): Promise<AnalysisRow | undefined> {
    const oldest = this.#db
      .selectFrom('analyses')
      .select('conversation')
      .where('due_at', '<=', now)
      .orderBy('due_at')
      .limit(1);
    return (
      this.#db
        .updateTable('analyses')
        .set({ due_at: until })
        .where('conversation', 'in', oldest)
        // PostgreSQL checks this again after waiting for another node that took the same row.
        .where('due_at', '<=', now)
        .returningAll()
        .executeTakeFirst()
    );
  }

  /** With no time, it is given up. */
  async postpone(
    job: AnalysisRow,
    change: Pick<AnalysisRow, 'due_at'> & Partial<AnalysisRow>,
  ): Promise<void> {
    await taken(this.#db, job).set(change).execute();
  }

  /** The result and its event are stored together, and by one node only. */
  finish(job: AnalysisRow, result: { fields: object }, event: WebhookEvent | undefined): Promise<void> {
    return this.#db.transaction().execute(async (trx) => {
      const { numUpdatedRows } = await taken(trx, job)
        .set({ due_at: null, sealed: null, error: null, result: JSON.stringify(result) })
        .executeTakeFirstOrThrow();
      if (!numUpdatedRows) return;
      for (const [name, value] of Object.entries(result.fields)) {
        if (value !== true) continue;
        const row = trx
          .selectFrom('conversations')
          .select((eb) => ['id', 'agent', 'started_at', eb.cast(eb.val(name), 'text').as('name')])
          .where('id', '=', job.conversation);
        await trx
          .insertInto('outcomes')
          .columns(['conversation', 'agent', 'started_at', 'name'])
          .expression(row)
          .execute();
      }
      if (event) await this.#hooks.announce(event, trx);
    });
  }

  async drop({ conversation }: AnalysisRow): Promise<void> {
    await this.#db.deleteFrom('analyses').where('conversation', '=', conversation).execute();
  }

  /** One visitor's latest conversations with one agent that are to be remembered, newest first. */
  remembered(agent: string, visitor: string, except: string, most: number) {
    return this.#db
      .selectFrom('conversations')
      .innerJoin('analyses', 'conversation', 'id')
      .select(['id', 'started_at as startedAt', 'last_seq as lastSeq', 'result'])
      .where('visitor_id', '=', visitor)
      .where('agent', '=', agent)
      .where('is_remembered', '=', 1)
      .where('turns', '>', 0)
      .where('id', '!=', except)
      .orderBy('started_at', 'desc')
      .limit(most)
      .execute();
  }
}

/** Matches nothing if the job ran so long that another node has taken it. */
function taken(db: Db, { conversation, due_at }: AnalysisRow) {
  return db.updateTable('analyses').where('conversation', '=', conversation).where('due_at', '=', due_at);
}
