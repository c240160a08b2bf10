import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export const FOLDER_KINDS = ['avatars', 'builds', 'documents'] as const;
export type FolderKind = (typeof FOLDER_KINDS)[number];

/** Contents by file name. */
export type Files = Record<string, Uint8Array | string>;

/** Small folders that never change, each of which appears and goes whole. */
export interface Folders {
  list(kind: FolderKind): Promise<string[]>;
  /** False if the id is taken. */
  add(kind: FolderKind, id: string, files: Files): Promise<boolean>;
  /** Where its files can be read on this machine. */
  locate(kind: FolderKind, id: string): Promise<string | undefined>;
  /** False if there was none. */
  remove(kind: FolderKind, id: string): Promise<boolean>;
}

/** An id is a folder's name on every system. */
const ID = /^[a-z0-9][a-z0-9-]*$/;

export function diskFolders(root: string): Folders {
  const locate = async (kind: FolderKind, id: string) => {
    const path = join(root, kind, id);
    return ID.test(id) && existsSync(path) ? path : undefined;
  };
  /** A folder beside the others that no listing shows, and that is gone afterwards. */
  const inScratch = async <T>(kind: FolderKind, use: (folder: string) => Promise<T>) => {
    await mkdir(join(root, kind), { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(join(root, kind, '.'));
    return use(folder).finally(() => rm(folder, { recursive: true, force: true }));
  };

  return {
    locate,
    async list(kind) {
      const names = existsSync(join(root, kind)) ? await readdir(join(root, kind)) : [];
      return names.filter((name) => ID.test(name)).sort();
    },
    add: (kind, id, files) =>
      inScratch(kind, async (draft) => {
        for (const [name, data] of Object.entries(files)) {
          await writeFile(join(draft, name), data, { mode: 0o600, flush: true });
        }
        return rename(draft, join(root, kind, id)).then(
          () => true,
          async (error) => ((await locate(kind, id)) ? false : Promise.reject(error)),
        );
      }),
    async remove(kind, id) {
      const path = await locate(kind, id);
      if (path) await inScratch(kind, (bin) => rename(path, join(bin, id)));
      return path !== undefined;
    },
  };
}
