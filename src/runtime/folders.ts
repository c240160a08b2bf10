import { databaseUrl, type Environment, homeFolder } from '../config/home.ts';
import { diskFolders, type Folders } from '../store/folders.ts';

/** For work that needs only the faces, which on SQLite are in the home and need no database. */
export async function withFolders<T>(env: Environment, use: (folders: Folders) => Promise<T>): Promise<T> {
  const url = databaseUrl(env);
  if (!url) return use(diskFolders(homeFolder(env)));
  const { openDatabase } = await import('../store/store.ts');
  const { folders, db } = await openDatabase(homeFolder(env), url);
  return use(folders).finally(() => db.destroy());
}
