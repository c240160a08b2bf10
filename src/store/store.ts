import { sql } from 'kysely';
import { AgentRows } from './agents.ts';
import { Analyses } from './analyses.ts';
import { Archive } from './archive.ts';
import { Conversations } from './conversations.ts';
import type { Database } from './database.ts';
import { Digests } from './digests.ts';
import { grants } from './grants.ts';
import { Hooks } from './hooks.ts';
import { LinkRows } from './links.ts';
import { Nodes } from './nodes.ts';
import { overview } from './overview.ts';
import { secrets } from './secrets.ts';
import { SessionRows } from './sessions.ts';
import { Settings } from './settings.ts';
import { Usage } from './usage.ts';

export type Store = ReturnType<typeof storeOn>;

/** PostgreSQL if there is a URL, and otherwise SQLite in the home. */
export async function openDatabase(home: string, url?: string): Promise<Database> {
  return url
    ? (await import('./postgres.ts')).openPostgres(url, home)
    : (await import('./sqlite.ts')).openSqlite(home);
}

export async function openStore(home: string, url?: string): Promise<Store> {
  return storeOn(await openDatabase(home, url));
}

function storeOn(database: Database) {
  const { db, isShared, folders, scrub } = database;
  const conversations = new Conversations(db);
  const hooks = new Hooks(db);
  return {
    isShared,
    conversations,
    hooks,
    folders,
    analyses: new Analyses(db, hooks),
    digests: new Digests(db),
    overview: overview.bind(undefined, db),
    archive: new Archive(db),
    sessions: new SessionRows(db, conversations, hooks),
    nodes: new Nodes(database),
    usage: new Usage(db),
    agents: new AgentRows(db),
    links: new LinkRows(db),
    settings: new Settings(db),
    grants: grants(db),
    secrets: secrets(database),
    scrub,
    ping: async () => void (await sql`select 1`.execute(db)),
    close: () => db.destroy(),
  };
}
