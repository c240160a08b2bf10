import type { Selectable } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';
import type { Tables } from './tables.ts';

export type LinkRow = Selectable<Tables['links']>;

/** Share links, by the hash of their token. */
export class LinkRows {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async add(row: LinkRow): Promise<void> {
    await this.#db.insertInto('links').values(row).execute();
  }

  find(hash: string): Promise<LinkRow | undefined> {
    return this.#db.selectFrom('links').selectAll().where('hash', '=', hash).executeTakeFirst();
  }

  list(agent?: string): Promise<LinkRow[]> {
    const all = this.#db.selectFrom('links').selectAll().orderBy('created_at', 'desc');
    return (agent === undefined ? all : all.where('agent', '=', agent)).execute();
  }

  async revoke(hash: string, now: Ms): Promise<void> {
    const query = this.#db.updateTable('links').set({ revoked_at: now });
    await query.where('hash', '=', hash).where('revoked_at', 'is', null).execute();
  }
}
