import { type Selectable, sql } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';
import type { Tables } from './tables.ts';

export type HookRow = Selectable<Tables['hooks']>;
export type Delivery = Selectable<Tables['deliveries']>;

/** Something that an agent's hooks are told of. */
export interface WebhookEvent {
  id: string;
  agent: string;
  at: Ms;
  body: string;
  /** Set if the body quotes this conversation. */
  conversation?: string;
}

/** Who wants to hear of conversations, and what they have yet to be sent. A hook with no agent hears of all. */
export class Hooks {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async add(hook: HookRow): Promise<void> {
    await this.#db.insertInto('hooks').values(hook).execute();
  }

  find(id: string): Promise<HookRow | undefined> {
    return this.#db.selectFrom('hooks').selectAll().where('id', '=', id).executeTakeFirst();
  }

  list(): Promise<(HookRow & { waiting: number })[]> {
    return this.#db
      .selectFrom('hooks')
      .selectAll()
      .select(sql<number>`(select count(*) from deliveries where hook = hooks.id)`.as('waiting'))
      .orderBy('created_at')
      .execute();
  }

  /** Why its last event failed, or null once one has arrived. */
  async setError(id: string, error: string | null): Promise<void> {
    await this.#db.updateTable('hooks').set({ error }).where('id', '=', id).execute();
  }

  async remove(id: string): Promise<boolean> {
    const result = await this.#db.deleteFrom('hooks').where('id', '=', id).executeTakeFirstOrThrow();
    return result.numDeletedRows > 0;
  }

  /** Part of the transaction in which it happens, so that no crash can part the two. */
  async announce({ id, agent, at, body, conversation }: WebhookEvent, trx: Db): Promise<void> {
    const hooks = await trx
      .selectFrom('hooks')
      .select('id')
      .where(({ or, eb }) => or([eb('agent', 'is', null), eb('agent', '=', agent)]))
      .execute();
    for (const hook of hooks) {
      const delivery = { hook: hook.id, id, body, conversation, attempts: 0, created_at: at, due_at: at };
      await trx.insertInto('deliveries').values(delivery).execute();
    }
  }

  /** The ids of the hooks that have a delivery due. */
  async withDue(now: Ms): Promise<string[]> {
    const due = this.#db.selectFrom('deliveries').select('hook').distinct().where('due_at', '<=', now);
    return (await due.execute()).map(({ hook }) => hook);
  }

  /** Takes a hook's oldest deliveries that are due. They fall due again at `until`, in case this node dies. */
  async takeDue(hook: string, now: Ms, until: Ms, most: number): Promise<Delivery[]> {
    const due = this.#db
      .selectFrom('deliveries')
      .select(['hook', 'id'])
      .where('hook', '=', hook)
      .where('due_at', '<=', now)
      .orderBy('due_at')
      .limit(most);
    const taken = await this.#db
      .updateTable('deliveries')
      .set((column) => ({ due_at: until, attempts: column('attempts', '+', 1) }))
      .where(sql<boolean>`(hook, id) in ${due}`)
      // PostgreSQL checks this again after waiting for another node that took the same row.
      .where('due_at', '<=', now)
      .returningAll()
      .execute();
    return taken.sort((one, other) => one.created_at - other.created_at);
  }

  async retryAt({ hook, id }: Delivery, time: Ms): Promise<void> {
    const query = this.#db.updateTable('deliveries').set({ due_at: time });
    await query.where('hook', '=', hook).where('id', '=', id).execute();
  }

  async drop({ hook, id }: Delivery): Promise<void> {
    await this.#db.deleteFrom('deliveries').where('hook', '=', hook).where('id', '=', id).execute();
  }
}
