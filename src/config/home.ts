import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Holds `config.yml`, the database and secrets. It may not exist yet. */
export function homeFolder(env: Environment): string {
  return env.COMPERE_HOME ? resolvePath('.', env.COMPERE_HOME) : join(homedir(), '.compere');
}

/** Makes a path absolute. A leading `~` counts too, since no shell has seen a path from a file. */
export function resolvePath(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=$|[/\\])/, homedir));
}
