import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { CompereError, explain, usageError, type Warn } from '../base/errors.ts';
import { isObject, parseJson } from '../base/json.ts';
import type { CONSENT_FILE, FaceFile } from '../protocol/face-files.ts';
import { Consent, type Face } from '../protocol/faces.ts';
import { PRESENTERS } from '../protocol/presenters.ts';
import type { Folders } from '../store/folders.ts';

/**
 * Covers a face's whole folder. Raise it when any file there changes its meaning, and go on reading the old.
 * A face is stored in the first format that can hold it, so that an earlier release opens all that it can.
 */
const FORMAT = 2;
const FIRST_FORMAT = { model: 1, photo: 1, video: 2 };
const MANIFEST = 'face.json';
const Details = z.object({
  name: z.string(),
  kind: z.enum(['model', 'photo', 'video']),
  consent: z.optional(Consent),
  /** What the build had to say about the footage. */
  warnings: z.optional(z.array(z.string())),
});
const Manifest = z.extend(Details, { version: z.literal([1, FORMAT]) });
type Details = z.infer<typeof Details>;

export type StoredFile = FaceFile | typeof CONSENT_FILE;

const MAX_NAME = 60;

const BUILT_IN = Object.entries(PRESENTERS).map(
  ([id, { name }]): Face => ({ id, name, kind: 'illustrated' }),
);

/** The built-in presenters, then the imported faces. */
export async function listFaces(folders: Folders, warn?: Warn): Promise<Face[]> {
  return [...BUILT_IN, ...(await importedFaces(folders, warn))];
}

/** One that cannot be read is left out, so that it stops nobody from using the others. */
export async function importedFaces(folders: Folders, warn?: Warn): Promise<Face[]> {
  const leaveOut = (error: unknown) => {
    if (!(error instanceof CompereError && error.code === 'usage')) throw error;
    return void warn?.(explain(error));
  };
  const ids = await folders.list('avatars');
  const faces = await Promise.all(ids.map((id) => readFace(folders, id).catch(leaveOut)));
  return faces.filter((face) => face !== undefined);
}

export async function findFace(folders: Folders, id: string): Promise<Face> {
  return BUILT_IN.find((face) => face.id === id) ?? readFace(folders, id);
}

export async function facePath(folders: Folders, id: string, file: StoredFile): Promise<string | undefined> {
  const folder = await folders.locate('avatars', id);
  return folder && join(folder, file);
}

/** The id that a new face of this name would get. Throws if the name is unfit or taken. */
export async function freeId(folders: Folders, name: string): Promise<string> {
  if (!name.trim() || name.length > MAX_NAME || /\p{Cc}/u.test(name)) {
    throw usageError(`A name must be one line of 1 to ${MAX_NAME} characters.`, 'Give another with --name.');
  }
  const id = idOf(name);
  if (BUILT_IN.some((face) => face.id === id)) {
    throw usageError(`"${id}" is a built-in presenter.`, 'Give another name with --name.');
  }
  if (await folders.locate('avatars', id)) throw taken(id);
  return id;
}

/** The face appears whole or not at all. */
export async function saveFace(
  folders: Folders,
  { name, kind, ...more }: Details,
  files: Partial<Record<StoredFile, Uint8Array | string>>,
): Promise<Face> {
  const id = await freeId(folders, name);
  const face = { name: name.trim(), kind };
  const contents = {
    ...files,
    [MANIFEST]: JSON.stringify({ version: FIRST_FORMAT[kind], ...face, ...more }),
  };
  if (!(await folders.add('avatars', id, contents))) throw taken(id);
  return { id, ...face };
}

/** Takes an id or a name, and gives the id. A damaged face can be deleted too. */
export async function deleteFace(folders: Folders, idOrName: string): Promise<string> {
  const id = idOf(idOrName);
  if (BUILT_IN.some((face) => face.id === id)) {
    throw usageError(`"${id}" is a built-in presenter.`, 'Only the avatars that you added can be deleted.');
  }
  if (!(await folders.remove('avatars', id))) throw noSuchFace(idOrName);
  return id;
}

/** Ids are folder names on every system, so letters beyond the Latin ones are replaced by a hash. */
function idOf(name: string): string {
  const plain = name.trim().normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words: string[] = plain.match(/[a-z0-9]+/g) ?? [];
  if (words.length === 0 || /[^\P{L}a-z]/u.test(plain)) {
    words.push(createHash('sha256').update(name.trim().normalize().toLowerCase()).digest('hex').slice(0, 8));
  }
  return words.join('-');
}

/** Only what a visitor may know of it. */
async function readFace(folders: Folders, id: string): Promise<Face> {
  const { name, kind } = await readDetails(folders, id);
  return { id, name, kind };
}

/** All that is recorded about an imported face. */
export async function readDetails(folders: Folders, id: string): Promise<Details> {
  const folder = await folders.locate('avatars', id);
  if (!folder) throw noSuchFace(id);
  const stored = parseJson(await readFile(join(folder, MANIFEST), 'utf8').catch(() => ''));
  const { data } = Manifest.safeParse(stored);
  if (data) return data;
  if (isObject(stored) && Number(stored.version) > FORMAT) {
    throw usageError(`The avatar "${id}" was made by a newer Compere.`, 'Upgrade Compere to use it.');
  }
  throw usageError(`The avatar "${id}" is damaged.`, `Run \`compere avatar delete ${id}\` and add it again.`);
}

const noSuchFace = (id: string) => usageError(`There is no avatar "${id}".`, 'See `compere avatar list`.');

const taken = (id: string) =>
  usageError(
    `There is already an avatar "${id}".`,
    `Give another name with --name, or run \`compere avatar delete ${id}\` first.`,
  );
