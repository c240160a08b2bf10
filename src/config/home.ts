import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { usageError } from '../base/errors.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Holds `config.yml`, the database and secrets. It may not exist yet. */
export function homeFolder(env: Environment): string {
  return env.COMPERE_HOME ? resolvePath('.', env.COMPERE_HOME) : join(homedir(), '.compere');
}

/** The flag, or else the variable. Without either, the database is SQLite in the home. */
export function databaseUrl(env: Environment, flag?: string): string | undefined {
  const url = (flag ?? env.COMPERE_DATABASE_URL)?.trim();
  if (flag === undefined && !url) return undefined;
  if (url && /^postgres(ql)?:\/\//.test(url) && URL.canParse(url)) return url;
  throw usageError(
    `${flag === undefined ? 'COMPERE_DATABASE_URL' : '--database-url'} is not a PostgreSQL URL.`,
    'Write postgres://USER:PASSWORD@HOST/DATABASE, with any odd characters in the password percent-encoded.',
  );
}

/** Makes a path absolute. A leading `~` counts too, since no shell has seen a path from a file. */
export function resolvePath(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=$|[/\\])/, homedir));
}
