import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../base/errors.ts';
import { databaseUrl, homeFolder } from '../../config/home.ts';
import { runningServers } from '../../server/control/connect.ts';
import { copyDatabase } from '../../store/copy.ts';
import { secrets } from '../../store/secrets.ts';
import { DATABASE_FILE } from '../../store/sqlite.ts';
import { openDatabase } from '../../store/store.ts';
import { KEY_FILE, Vault } from '../../store/vault.ts';
import { type OutputOptions, print, table } from '../output.ts';

export async function copy(options: OutputOptions & { databaseUrl?: string }): Promise<void> {
  const { env } = process;
  const home = homeFolder(env);
  const url = databaseUrl(env, options.databaseUrl);
  if (!url)
    throw usageError('There is nowhere to copy to.', 'Give --database-url, or set COMPERE_DATABASE_URL.');
  if (!existsSync(join(home, DATABASE_FILE))) {
    throw usageError(`${home} holds no database.`, 'Set COMPERE_HOME to the home that you want to copy.');
  }
  if ((await runningServers(home)).length > 0) {
    throw usageError('A server is running on this home, so the copy would fall behind.', 'Stop it first.');
  }

  const from = await openDatabase(home);
  try {
    // The secrets are copied as they are sealed, and the nodes will be checked for the key that opens them.
    // A home that has a key file was sealed with that, whatever has since been chosen for the nodes.
    const keyFile = join(home, KEY_FILE);
    const usesFile = existsSync(keyFile) || !env.COMPERE_SECRET_KEY;
    await new Vault(secrets(from), home, usesFile ? {} : env).vouchForKey();
    const to = await openDatabase(home, url);
    const copied = await copyDatabase(from, to).finally(() => to.db.destroy());
    const key = usesFile ? `the text in ${keyFile}` : 'the same as here';
    const rows = Object.entries(copied).map(([name, count]) => [name, String(count)]);
    const advice = `The home keeps all that it had. Give every node config.yml, and a COMPERE_SECRET_KEY that is ${key}.`;
    print(options, { copied }, `${table([['COPIED', 'COUNT'], ...rows])}\n${advice}`);
  } finally {
    await from.db.destroy();
  }
}
