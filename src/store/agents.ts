import type { Selectable } from 'kysely';
import type { Db } from './database.ts';
import type { Tables } from './tables.ts';

export type AgentRow = Selectable<Tables['agents']>;

/** The agents that were made through the API. */
export class AgentRows {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async add(row: AgentRow): Promise<void> {
    await this.#db.insertInto('agents').values(row).execute();
  }

  find(id: string): Promise<AgentRow | undefined> {
    return this.#db.selectFrom('agents').selectAll().where('id', '=', id).executeTakeFirst();
  }

  list(): Promise<AgentRow[]> {
    return this.#db.selectFrom('agents').selectAll().orderBy('created_at').execute();
  }

  /** An agent that has been deleted is not in the result. */
  async revisions(ids: string[]): Promise<Map<string, number>> {
    const query = this.#db.selectFrom('agents').select(['id', 'revision']).where('id', 'in', ids);
    return new Map((ids.length > 0 ? await query.execute() : []).map(({ id, revision }) => [id, revision]));
  }

  /** False unless the stored one is the revision just before this. */
  async replace(row: AgentRow): Promise<boolean> {
    const { numUpdatedRows } = await this.#db
      .updateTable('agents')
      .set(row)
      .where('id', '=', row.id)
      .where('revision', '=', row.revision - 1)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** Its links go with it. Its conversations stay. */
  async remove(id: string): Promise<void> {
    await this.#db.transaction().execute(async (trx) => {
      await trx.deleteFrom('agents').where('id', '=', id).execute();
      await trx.deleteFrom('links').where('agent', '=', id).execute();
    });
  }
}
