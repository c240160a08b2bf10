import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { explain, usageError, type Warn } from '../base/errors.ts';
import { isObject, parseJson } from '../base/json.ts';
import type { FaceFile } from '../protocol/face-files.ts';
import type { Face } from '../protocol/faces.ts';
import { PRESENTERS } from '../protocol/presenters.ts';

/** Covers a face's whole folder. Raise it when any file there changes its meaning, and go on reading the old. */
const FORMAT = 1;
const MANIFEST = 'face.json';
const Manifest = z.object({ version: z.literal(FORMAT), name: z.string(), kind: z.enum(['model', 'photo']) });

const ID = /^[a-z0-9][a-z0-9-]*$/;
const MAX_NAME = 60;

const BUILT_IN = Object.entries(PRESENTERS).map(
  ([id, { name }]): Face => ({ id, name, kind: 'illustrated' }),
);

/** The built-in presenters, then the imported faces. */
export async function listFaces(home: string, warn?: Warn): Promise<Face[]> {
  return [...BUILT_IN, ...(await importedFaces(home, warn))];
}

/** One that cannot be read is left out, so that it stops nobody from using the others. */
export async function importedFaces(home: string, warn?: Warn): Promise<Face[]> {
  const faces = await Promise.all(
    (await storedIds(home)).map((id) => readFace(home, id).catch((error) => void warn?.(explain(error)))),
  );
  return faces.filter((face) => face !== undefined);
}

export async function findFace(home: string, id: string): Promise<Face> {
  const builtIn = BUILT_IN.find((face) => face.id === id);
  if (builtIn) return builtIn;
  if (!(await storedIds(home)).includes(id)) throw noSuchFace(id);
  return readFace(home, id);
}

export function facePath(home: string, id: string, file: FaceFile): string {
  return join(shelf(home), id, file);
}

/** The id that a new face of this name would get. Throws if the name is unfit or taken. */
export function freeId(home: string, name: string): string {
  if (!name.trim() || name.length > MAX_NAME || /\p{Cc}/u.test(name)) {
    throw usageError(`A name must be one line of 1 to ${MAX_NAME} characters.`, 'Give another with --name.');
  }
  const id = idOf(name);
  if (BUILT_IN.some((face) => face.id === id)) {
    throw usageError(`"${id}" is a built-in presenter.`, 'Give another name with --name.');
  }
  if (existsSync(join(shelf(home), id))) throw taken(id);
  return id;
}

/** The face appears whole or not at all. */
export async function saveFace(
  home: string,
  { name, kind }: Omit<z.infer<typeof Manifest>, 'version'>,
  files: Partial<Record<FaceFile, Uint8Array | string>>,
): Promise<Face> {
  const id = freeId(home, name);
  const face = { name: name.trim(), kind };
  const contents = { ...files, [MANIFEST]: JSON.stringify({ version: FORMAT, ...face }) };
  await inScratch(home, async (draft) => {
    for (const [file, data] of Object.entries(contents)) {
      await writeFile(join(draft, file), data, { mode: 0o600, flush: true });
    }
    await rename(draft, join(shelf(home), id)).catch((error) => {
      throw existsSync(join(shelf(home), id)) ? taken(id) : error;
    });
  });
  return { id, ...face };
}

/** Takes an id or a name, and gives the id. A damaged face can be deleted too. */
export async function deleteFace(home: string, idOrName: string): Promise<string> {
  const id = idOf(idOrName);
  if (BUILT_IN.some((face) => face.id === id)) {
    throw usageError(`"${id}" is a built-in presenter.`, 'Only the avatars that you added can be deleted.');
  }
  if (!(await storedIds(home)).includes(id)) throw noSuchFace(idOrName);
  await inScratch(home, (bin) => rename(join(shelf(home), id), join(bin, id)));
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

async function storedIds(home: string): Promise<string[]> {
  const names = existsSync(shelf(home)) ? await readdir(shelf(home)) : [];
  return names.filter((name) => ID.test(name)).sort();
}

async function readFace(home: string, id: string): Promise<Face> {
  const stored = parseJson(await readFile(join(shelf(home), id, MANIFEST), 'utf8').catch(() => ''));
  const { data } = Manifest.safeParse(stored);
  if (data) return { id, name: data.name, kind: data.kind };
  if (isObject(stored) && Number(stored.version) > FORMAT) {
    throw usageError(`The avatar "${id}" was made by a newer Compere.`, 'Upgrade Compere to use it.');
  }
  throw usageError(`The avatar "${id}" is damaged.`, `Run \`compere avatar delete ${id}\` and add it again.`);
}

/** A folder beside the faces that no listing shows, and that is gone afterwards. */
async function inScratch(home: string, use: (folder: string) => Promise<void>): Promise<void> {
  await mkdir(shelf(home), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(shelf(home), '.'));
  await use(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

const shelf = (home: string) => join(home, 'avatars');

const noSuchFace = (id: string) => usageError(`There is no avatar "${id}".`, 'See `compere avatar list`.');

const taken = (id: string) =>
  usageError(
    `There is already an avatar "${id}".`,
    `Give another name with --name, or run \`compere avatar delete ${id}\` first.`,
  );
