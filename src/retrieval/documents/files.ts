import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { messageOf, usageError, type Warn } from '../../base/errors.ts';
import { EXTENSIONS, type Kind, kindOf } from './kinds.ts';

const MOST_FILES = 2000;
const MOST_ENTRIES = 50_000;
const EXAMPLES = 3;
/** Hidden files, and the lock files that Word leaves beside a document. */
const IGNORED = /^(\.|~\$|node_modules$)/;

export interface DocumentFile {
  path: string;
  /** What the model and visitors see, so it tells nothing of the folders above. */
  name: string;
  kind: Kind;
  /** A file that was named must be read. One that only lies in a folder may be left out. */
  isNamed: boolean;
}

/** The files that `paths` name or hold, once each. */
export async function findFiles(paths: readonly string[], warn: Warn): Promise<DocumentFile[]> {
  const files = new Map<string, DocumentFile>();
  const names = new Set<string>();
  for (const path of paths) {
    for (const file of await filesAt(path, warn)) {
      const real = await realpath(file.path);
      if (files.has(real)) continue;
      const wanted = names.has(file.name)
        ? `${basename(dirname(file.path))}/${basename(file.path)}`
        : file.name;
      let name = wanted;
      for (let n = 2; names.has(name); n++) name = `${wanted} (${n})`;
      names.add(name);
      files.set(real, { ...file, name });
      if (files.size > MOST_FILES) throw tooMany(`There are more than ${MOST_FILES} documents.`);
    }
  }
  return [...files.values()];
}

async function filesAt(path: string, warn: Warn): Promise<DocumentFile[]> {
  const found = await stat(path).catch((error) => {
    throw usageError(`Cannot open the document ${path}: ${messageOf(error)}.`, 'Check the path.');
  });
  if (found.isDirectory()) return filesIn(path, warn);
  const kind = found.isFile() && kindOf(path);
  if (kind) return [{ path, name: basename(path), kind, isNamed: true }];
  throw unknownKind(path);
}

/** Links are not followed, so that visitors are shown nothing from outside the folder. */
async function filesIn(root: string, warn: Warn): Promise<DocumentFile[]> {
  const files: DocumentFile[] = [];
  const others: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
      throw usageError(`Cannot list ${join(root, folder)}: ${messageOf(error)}.`, 'Check its permissions.');
    });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (IGNORED.test(entry.name)) continue;
      const name = folder + entry.name;
      const kind = entry.isFile() && kindOf(name);
      if (entry.isDirectory()) folders.push(`${name}/`);
      else if (kind) files.push({ path: join(root, name), name, kind, isNamed: false });
      else others.push(name);
    }
    if (files.length + others.length + folders.length > MOST_ENTRIES) {
      throw tooMany(`${root} holds more than ${MOST_ENTRIES} files and folders.`);
    }
  }
  if (files.length === 0) throw usageError(`${root} holds no documents.`, `Compere reads ${EXTENSIONS}.`);
  if (others.length > 0) {
    const more = others.length > EXAMPLES ? ` and ${others.length - EXAMPLES} more` : '';
    const examples = others.slice(0, EXAMPLES).join(', ');
    warn(`Left out of ${root}: ${examples}${more}. Compere reads ${EXTENSIONS}, and follows no links.`);
  }
  return files;
}

export function unknownKind(path: string) {
  return usageError(
    `${path} is not a kind of document that Compere reads.`,
    `Save it as one of ${EXTENSIONS}.`,
  );
}

export function tooMany(cause: string) {
  return usageError(cause, 'Name fewer documents, or serve them through an MCP server that searches.');
}
