import type { Ms } from '../base/clock.ts';
import type { Database } from './database.ts';

/** The servers that share the database, and the mail between them. */
export class Nodes {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** `capacity` is the most sessions that it will hold. */
  async beat(id: string, now: Ms, capacity: number): Promise<void> {
    const row = { id, seen_at: now, capacity };
    await this.#database.db
      .insertInto('nodes')
      .values(row)
      .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
      .execute();
  }

  seenSince(time: Ms): Promise<{ id: string; capacity: number }[]> {
    return this.#database.db
      .selectFrom('nodes')
      .select(['id', 'capacity'])
      .where('seen_at', '>=', time)
      .execute();
  }

  aheadOf(time: Ms): Promise<{ id: string; seen_at: Ms }[]> {
    return this.#database.db
      .selectFrom('nodes')
      .select(['id', 'seen_at'])
      .where('seen_at', '>', time)
      .execute();
  }

  async leave(id: string): Promise<void> {
    const { db } = this.#database;
    await db.deleteFrom('nodes').where('id', '=', id).execute();
    await db.deleteFrom('mail').where('node', '=', id).execute();
  }

  /** Forgets the nodes that have been silent since `time`, and mail that has lain as long. */
  async forgetBefore(time: Ms): Promise<void> {
    const { db } = this.#database;
    await db.deleteFrom('nodes').where('seen_at', '<', time).execute();
    await db.deleteFrom('mail').where('at', '<', time).execute();
  }

  /** The message goes in a table, since a notification holds only 8,000 bytes and may be missed. */
  async send(node: string, now: Ms, message: unknown): Promise<void> {
    await this.#database.db
      .insertInto('mail')
      .values({ node, at: now, body: JSON.stringify(message) })
      .execute();
    await this.#database.ring(node);
  }

  async collect(node: string): Promise<unknown[]> {
    const rows = await this.#database.db.deleteFrom('mail').where('node', '=', node).returningAll().execute();
    return rows.sort((one, other) => one.at - other.at).map(({ body }) => JSON.parse(body));
  }

  listen(node: string, onMail: () => void): () => Promise<void> {
    return this.#database.listen(node, onMail);
  }
}
