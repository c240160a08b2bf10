import { resolve } from 'node:path';
import type { AssetContext } from '../../assets/types.ts';
import { CompereError, messageOf, usageError } from '../../base/errors.ts';
import { readAtMost } from '../../base/files.ts';
import { namesIn } from '../../base/names.ts';
import { inWords } from '../../base/words.ts';
import { DOCUMENT_MEGABYTES } from '../../protocol/uploads.ts';
import type { Passage } from '../../reasoning/model.ts';
import type { Entry, Hit, SearchIndex } from '../search-index.ts';
import { type DocumentFile, findFiles, tooMany, unknownKind } from './files.ts';
import { kindOf } from './kinds.ts';
import { Reader } from './reader.ts';
import type { Reading } from './thread.ts';

export const MOST_PASSAGES = 20_000;
/** Names are taken from this many passages, spread over all the documents. */
const SAMPLED_PASSAGES = 1000;
const MOST_NAMES = 300;
const MOST_BYTES = DOCUMENT_MEGABYTES * 1e6;

/** `load` gives undefined for a file that is too large. */
type Loadable = DocumentFile & { load(): Promise<Uint8Array | undefined> };

export type PassageHit = Omit<Hit, 'at'> & { passage: Passage };

/** An agent's documents, read and indexed. */
export interface Shelf {
  /** The whole text of each, by name. */
  texts: Record<string, string>;
  /** The people, places and products that they name most often. */
  names: string[];
  /** Whether its passages are still being embedded, and are found by their words alone. */
  isIndexing(): boolean;
  search(query: string, most: number): Promise<PassageHit[]>;
}

export async function openShelf(
  paths: readonly string[],
  assets: AssetContext,
  indexOf: (entries: Entry[]) => Promise<SearchIndex>,
): Promise<Shelf> {
  const files = (await findFiles(paths, assets.warn)).map((file) => ({
    ...file,
    load: () => readAtMost(file.path, MOST_BYTES),
  }));
  const progress = assets.task('Reading documents');
  const { texts, passages } = await readAll(files, assets).finally(() => progress.end());
  const sources = new Map(files.map(({ name, path }) => [name, resolve(path)]));
  const index = await indexOf(
    passages.map((passage) => ({ ...entryOf(passage), source: sources.get(passage.document) })),
  );
  return {
    texts,
    names: namesOf(passages),
    isIndexing: () => index.isIndexing,
    search: async (query, most) =>
      (await index.search(query, most)).flatMap(({ at, ...hit }) => {
        const passage = passages[at];
        return passage ? [{ ...hit, passage }] : [];
      }),
  };
}

/** Throws, with the cause, unless an agent could use this document. */
export async function checkDocument(
  name: string,
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<{ passages: number }> {
  const kind = kindOf(name);
  if (!kind) throw unknownKind(name);
  const file = { path: name, name, kind, isNamed: true, load: async () => bytes };
  return { passages: (await readAll([file], { warn() {}, signal })).passages.length };
}

/** What a passage is about may be said only in its heading or the file's name. A page's number says nothing. */
function entryOf({ document, place = '', text }: Passage): Entry {
  const heading = /^(page|row) \d+$/.test(place) ? '' : place;
  return { text: heading ? `${heading}: ${text}` : text, keywords: inWords(document.replace(/\.\w+$/, '')) };
}

function namesOf(passages: readonly Passage[]): string[] {
  const stride = Math.ceil(passages.length / SAMPLED_PASSAGES);
  const sample = passages.filter((_, at) => at % stride === 0).map((passage) => entryOf(passage).text);
  return namesIn(sample.join('\n')).slice(0, MOST_NAMES);
}

async function readAll(files: readonly Loadable[], { warn, signal }: Pick<AssetContext, 'warn' | 'signal'>) {
  const texts: Shelf['texts'] = {};
  const passages: Passage[] = [];
  const reader = new Reader();
  try {
    for (const file of files) {
      const reading = await readOne(file, reader, signal);
      if ('fault' in reading) {
        if (file.isNamed) throw new CompereError('usage', `Cannot read ${file.path}: ${reading.fault}`);
        warn(`${file.path} is left out: ${reading.fault}`);
        continue;
      }
      if (passages.length + reading.passages.length > MOST_PASSAGES) {
        throw tooMany(`With ${file.path}, the documents come to more than ${MOST_PASSAGES} passages.`);
      }
      texts[file.name] = reading.text;
      passages.push(...reading.passages.map((section) => ({ document: file.name, ...section })));
    }
  } finally {
    reader.close();
  }
  if (passages.length === 0)
    throw usageError('None of the documents could be read.', 'See the warnings above.');
  return { texts, passages };
}

async function readOne(file: Loadable, reader: Reader, signal: AbortSignal): Promise<Reading> {
  let bytes: Uint8Array | undefined;
  try {
    bytes = await file.load();
  } catch (error) {
    return { fault: `${messageOf(error)}. Check that it is there, and its permissions.` };
  }
  if (bytes && bytes.length <= MOST_BYTES) return reader.read({ kind: file.kind, bytes }, signal);
  return { fault: `it is larger than ${DOCUMENT_MEGABYTES} MB. Split it, or take out its pictures.` };
}
