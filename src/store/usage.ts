import { sql } from 'kysely';
import type { Ms } from '../base/clock.ts';
import type { Db } from './database.ts';

const DAY: Ms = 86_400_000;
/** The address under which an agent's total is kept. */
const EVERYONE = '';

export interface Spending {
  sessions: number;
  minutes: number;
  turns: number;
  tokens: number;
}

export const NOTHING: Readonly<Spending> = { sessions: 0, minutes: 0, turns: 0, tokens: 0 };

export interface Account {
  agent: string;
  /** A digest of the client's address. */
  address: string;
}

export interface Totals {
  agent: Spending;
  address: Spending;
}

/** What visitors have spent on each UTC day. */
export class Usage {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Returns the day's totals with this in them. */
  async add({ agent, address }: Account, now: Ms, spent: Spending, db = this.#db): Promise<Totals> {
    const day = dayOf(now);
    const sum = (column: keyof Spending) => sql<number>`${sql.ref(`usage.${column}`)} + ${spent[column]}`;
    const rows = await db
      .insertInto('usage')
      .values([EVERYONE, address].map((who) => ({ day, agent, address: who, ...spent })))
      .onConflict((conflict) =>
        conflict.columns(['day', 'agent', 'address']).doUpdateSet({
          sessions: sum('sessions'),
          minutes: sum('minutes'),
          turns: sum('turns'),
          tokens: sum('tokens'),
        }),
      )
      .returningAll()
      .execute();
    const of = (who: string) => rows.find((row) => row.address === who) ?? spent;
    return { agent: of(EVERYONE), address: of(address) };
  }

  async today(agent: string, now: Ms): Promise<Spending> {
    const row = await this.#db
      .selectFrom('usage')
      .select(['sessions', 'minutes', 'turns', 'tokens'])
      .where('day', '=', dayOf(now))
      .where('agent', '=', agent)
      .where('address', '=', EVERYONE)
      .executeTakeFirst();
    return row ?? NOTHING;
  }

  async forgetPastDays(now: Ms): Promise<void> {
    await this.#db.deleteFrom('usage').where('day', '<', dayOf(now)).execute();
  }
}

export function untilTomorrow(now: Ms): Ms {
  return DAY - (now % DAY);
}

function dayOf(time: Ms): number {
  return Math.floor(time / DAY);
}
