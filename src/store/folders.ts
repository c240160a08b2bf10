import { randomBytes } from 'node:crypto';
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
  /** Clears away what was being written or removed on this machine when its process died. */
  removeDrafts(): Promise<void>;
}

/** An id is a folder's name on every system. */
const ID = /^[a-z0-9][a-z0-9-]*$/;

/** A draft is named for its process. In a container each start has the same id, so a random part follows it. */
const OUR_DRAFT = `.${process.pid}-${randomBytes(4).toString('hex')}-`;
const DRAFT = /^\.(?:(\d+)-[\da-f]{8}-)?[A-Za-z\d]{6}$/;
/** Earlier drafts had only six random characters, which a folder of the operator's, such as `.backup`, has too. */
const PLAIN_WORD = /^\.[A-Z]?[a-z]+\d*$/;

export function diskFolders(root: string): Folders {
  const locate = async (kind: FolderKind, id: string) => {
    const path = join(root, kind, id);
    return ID.test(id) && existsSync(path) ? path : undefined;
  };
  /** A folder beside the others that no listing shows, and that is gone afterwards. */
  const inScratch = async <T>(kind: FolderKind, use: (folder: string) => Promise<T>) => {
    await mkdir(join(root, kind), { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(join(root, kind, OUR_DRAFT));
    return use(folder).finally(() => rm(folder, { recursive: true, force: true }));
  };
  const namesIn = async (kind: FolderKind) => (existsSync(join(root, kind)) ? readdir(join(root, kind)) : []);
  /** It is moved first, so that it goes whole or not at all. */
  const discard = (kind: FolderKind, name: string) =>
    inScratch(kind, (bin) => rename(join(root, kind, name), join(bin, name)));

  return {
    locate,
    async list(kind) {
      return (await namesIn(kind)).filter((name) => ID.test(name)).sort();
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
      if (path) await discard(kind, id);
      return path !== undefined;
    },
    async removeDrafts() {
      for (const kind of FOLDER_KINDS) {
        for (const name of await namesIn(kind)) if (isAbandoned(name)) await discard(kind, name);
      }
    },
  };
}

function isAbandoned(name: string): boolean {
  const [draft, pid] = DRAFT.exec(name) ?? [];
  if (!draft || draft.startsWith(OUR_DRAFT) || PLAIN_WORD.test(draft)) return false;
  try {
    return !pid || Number(pid) === process.pid || !process.kill(Number(pid), 0);
  } catch {
    return true;
  }
}
