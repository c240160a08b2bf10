import { sql } from 'kysely';
import { DAY, type Ms } from '../base/clock.ts';
import { compiledOnce, type Db, type Run } from './database.ts';

/** The address under which an agent's total is kept. */
const EVERYONE = '';

export interface Spending {
  sessions: number;
  minutes: number;
  turns: number;
  tokens: number;
}

export const NOTHING: Readonly<Spending> = { sessions: 0, minutes: 0, turns: 0, tokens: 0 };
export const KINDS = Object.keys(NOTHING) as (keyof Spending)[];

export interface Account {
  agent: string;
  /** A digest of the client's address or of a signed-in visitor's id, or else a name for one session. */
  address: string;
}

export interface Totals {
  agent: Spending;
  address: Spending;
}

/** What visitors have spent on each UTC day. */
export class Usage {
  readonly #db: Db;
  readonly #add: Run<Spending & Account>;

  constructor(db: Db) {
    const row = { day: 0, agent: '', address: '', ...NOTHING };
    const sum = (kind: keyof Spending) => sql<number>`usage.${sql.ref(kind)} + excluded.${sql.ref(kind)}`;
    this.#db = db;
    this.#add = compiledOnce(
      db
        .insertInto('usage')
        .values([row, row])
        .onConflict((conflict) =>
          conflict
            .columns(['day', 'agent', 'address'])
            .doUpdateSet(Object.fromEntries(KINDS.map((kind) => [kind, sum(kind)]))),
        )
        .returningAll(),
    );
  }

  /** Returns the day's totals with this in them. */
  async add({ agent, address }: Account, now: Ms, spent: Spending, db = this.#db): Promise<Totals> {
    const row = (who: string) => [dayOf(now), agent, who, ...KINDS.map((kind) => spent[kind])];
    const { rows } = await this.#add(db, ...row(EVERYONE), ...row(address));
    const of = (who: string) => rows.find((row) => row.address === who) ?? spent;
    return { agent: of(EVERYONE), address: of(address) };
  }

  async today(agent: string, now: Ms): Promise<Spending> {
    const row = await this.#db
      .selectFrom('usage')
      .select(KINDS)
      .where('day', '=', dayOf(now))
      .where('agent', '=', agent)
      .where('address', '=', EVERYONE)
      .executeTakeFirst();
    return row ?? NOTHING;
  }

  /** What was counted for the agents that they talked to stays in those agents' totals. */
  async forget(address: string): Promise<void> {
    await this.#db
      .deleteFrom('usage')
      .where(({ or, eb }) => or([eb('address', '=', address), eb('agent', '=', address)]))
      .execute();
  }

  async forgetPastDays(now: Ms): Promise<void> {
    await this.#db.deleteFrom('usage').where('day', '<', dayOf(now)).execute();
  }
}

export function untilTomorrow(now: Ms): Ms {
  return DAY - (now % DAY);
}

export function dayOf(time: Ms): number {
  return Math.floor(time / DAY);
}
