import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../base/errors.ts';
import { databaseUrl, homeFolder } from '../../config/home.ts';
import { runningServers } from '../../server/control/connect.ts';
import { sessionOf } from '../../sessions/session.ts';
import { copyDatabase } from '../../store/copy.ts';
import { KEY_CHECK, secrets } from '../../store/secrets.ts';
import { DATABASE_FILE } from '../../store/sqlite.ts';
import { openDatabase, openStore } from '../../store/store.ts';
import { KEY_FILE, Vault } from '../../store/vault.ts';
import { type OutputOptions, print, table } from '../output.ts';

export async function copy(options: OutputOptions & { databaseUrl?: string }): Promise<void> {
  const { env } = process;
  const home = homeFolder(env);
  const url = databaseUrl(env, options.databaseUrl);
  if (!url)
    throw usageError('There is nowhere to copy to.', 'Give --database-url, or set COMPERE_DATABASE_URL.');
  await checkAtRest(home);

  const from = await openDatabase(home);
  try {
    // The secrets are copied as they are sealed, and the nodes will be checked for the key that opens them.
    // The variable may already hold a key that was chosen for the nodes, so the home's own is tried first.
    const keyFile = join(home, KEY_FILE);
    const own = new Vault(secrets(from), home, {});
    const usesFile = !env.COMPERE_SECRET_KEY || (existsSync(keyFile) && (await own.fits()));
    const vault = usesFile ? own : new Vault(secrets(from), home, env);
    await vault.checkKey();
    await vault.put(KEY_CHECK, true);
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

/** For a home whose key is lost: deletes what only that key could open, so that the rest can be used again. */
export async function resetKey(options: OutputOptions & { yes?: boolean }): Promise<void> {
  const home = homeFolder(process.env);
  if (databaseUrl(process.env))
    throw usageError('This works only on a SQLite home.', 'Unset COMPERE_DATABASE_URL.');
  await checkAtRest(home);
  const store = await openStore(home);
  try {
    const keys = [process.env, {}].map((env) => new Vault(store.secrets, home, env));
    for (const vault of keys) {
      if (await vault.fits())
        throw usageError(
          'The key is not lost, so nothing was deleted.',
          `It is COMPERE_SECRET_KEY, or else the text in ${join(home, KEY_FILE)}.`,
        );
    }
    if (!options.yes) {
      throw usageError(
        "This deletes the API's agents with their documents, share links, event webhooks, OAuth logins and live sessions. Conversations and faces are kept.",
        'Add --yes to go on.',
      );
    }
    for (const session of (await store.sessions.list()).map(sessionOf))
      if (session.retention === 'erase') await store.conversations.erase(session.id);
    const deleted = await store.secrets.deleteAllSealed();
    const rows = Object.entries(deleted).map(([name, count]) => [name, String(count)]);
    print(options, { deleted }, table([['DELETED', 'COUNT'], ...rows]));
  } finally {
    await store.close();
  }
}

async function checkAtRest(home: string): Promise<void> {
  if (!existsSync(join(home, DATABASE_FILE)))
    throw usageError(`${home} holds no database.`, 'Set COMPERE_HOME to the home that you mean.');
  if ((await runningServers(home)).length > 0)
    throw usageError('A server is running on this home.', 'Stop it first.');
}
