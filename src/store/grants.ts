import type { Ms } from '../base/clock.ts';
import { type Db, persistently } from './database.ts';

/** The operator's "always" for one tool. */
export interface Grant {
  /** A hash of where the tool runs and its name. */
  key: string;
  /** As people saw it, `server/tool`. */
  tool: string;
  /** A hash of the tool's definition. The grant lapses when it no longer matches. */
  definition: string;
  grantedAt: Ms;
}

export interface Grants {
  find(key: string): Promise<Grant | undefined>;
  list(): Promise<Grant[]>;
  put(grant: Grant): Promise<void>;
  revoke(key: string): Promise<void>;
}

export function grants(db: Db): Grants {
  const all = db.selectFrom('grants').select(['key', 'tool', 'definition', 'granted_at as grantedAt']);
  return {
    find: (key) => persistently(() => all.where('key', '=', key).executeTakeFirst()),
    list: () => all.orderBy('tool').execute(),
    async put({ key, tool, definition, grantedAt }) {
      const row = { tool, definition, granted_at: grantedAt };
      await db
        .insertInto('grants')
        .values({ key, ...row })
        .onConflict((conflict) => conflict.column('key').doUpdateSet(row))
        .execute();
    },
    async revoke(key) {
      await db.deleteFrom('grants').where('key', '=', key).execute();
    },
  };
}
