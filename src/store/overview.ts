import { setImmediate as breathe } from 'node:timers/promises';
import { sql } from 'kysely';
import { DAY, type Ms } from '../base/clock.ts';
import type { Db } from './database.ts';
import { AMOUNTS, type Figures } from './digests.ts';

export interface DayFigures extends Figures {
  day: Ms;
  agent: string;
  conversations: number;
  length: Ms;
  /** How many conversations had each yes-or-no field of the analysis as yes. */
  outcomes: Record<string, number>;
}

/** Customers' conversations, by the day on which each began. It reads a day at a time, to make way for live ones. */
export async function overview(
  db: Db,
  from: Ms,
  days: number,
  agent: string | undefined,
): Promise<DayFigures[]> {
  const rows: DayFigures[] = [];
  const count = sql<number>`count(*)`;
  const sums = [...AMOUNTS, 'length' as const].map((amount) =>
    sql<number>`sum(${sql.ref(amount)})`.as(amount),
  );
  for (let day = from; day < from + days * DAY; day += DAY) {
    const isOfDay = sql<boolean>`started_at >= ${day} and started_at < ${day + DAY} ${agent === undefined ? sql`` : sql`and agent = ${agent}`}`;
    const totals = await db
      .selectFrom('figures')
      .select(['agent', count.as('conversations'), ...sums])
      .where(isOfDay)
      .where('is_customer', '=', 1)
      .groupBy('agent')
      .execute();
    const outcomes = await db
      .selectFrom('outcomes')
      .select(['agent', 'name', count.as('count')])
      .where(isOfDay)
      .groupBy(['agent', 'name'])
      .execute();
    for (const total of totals) {
      const own = outcomes.filter(({ agent }) => agent === total.agent);
      rows.push({ ...total, day, outcomes: Object.fromEntries(own.map(({ name, count }) => [name, count])) });
    }
    await breathe();
  }
  return rows;
}
