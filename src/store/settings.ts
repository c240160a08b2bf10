import type { Db } from './database.ts';

interface Values {
  api_token_hash: string;
  /** Null keeps conversations for ever. */
  retention_days: number | null;
}

/** What all the nodes of a database agree on. */
export class Settings {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async get<Name extends keyof Values>(name: Name): Promise<Values[Name] | undefined> {
    const row = await this.#db.selectFrom('settings').selectAll().where('name', '=', name).executeTakeFirst();
    return row && JSON.parse(row.value);
  }

  async put<Name extends keyof Values>(name: Name, value: Values[Name]): Promise<void> {
    const row = { name, value: JSON.stringify(value) };
    await this.#db
      .insertInto('settings')
      .values(row)
      .onConflict((conflict) => conflict.column('name').doUpdateSet(row))
      .execute();
  }

  /** False if it has a value already. */
  async putFirst<Name extends keyof Values>(name: Name, value: Values[Name]): Promise<boolean> {
    const { numInsertedOrUpdatedRows } = await this.#db
      .insertInto('settings')
      .values({ name, value: JSON.stringify(value) })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirstOrThrow();
    return Boolean(numInsertedOrUpdatedRows);
  }
}
