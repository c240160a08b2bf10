import type { AssetContext } from '../../assets/types.ts';
import { CompereError, usageError } from '../../base/errors.ts';
import { inWords } from '../../base/words.ts';
import type { Library } from '../library.ts';
import type { Entry, Hit } from '../search-index.ts';
import { findFiles, tooMany } from './files.ts';
import type { Passage } from './passages.ts';
import { Reader } from './reader.ts';

const MOST_PASSAGES = 20_000;

export type PassageHit = Omit<Hit, 'at'> & { passage: Passage };

/** An agent's documents, read and indexed. */
export interface Shelf {
  /** The whole text of each, by name. */
  texts: Record<string, string>;
  search(query: string, most: number): Promise<PassageHit[]>;
}

export async function openShelf(
  paths: readonly string[],
  assets: AssetContext,
  indexOf: Library['index'],
): Promise<Shelf> {
  const { texts, passages } = await readAll(paths, assets);
  const index = await indexOf(passages.map(entryOf), 'Indexing documents');
  return {
    texts,
    search: async (query, most) =>
      (await index.search(query, most)).flatMap(({ at, ...hit }) => {
        const passage = passages[at];
        return passage ? [{ ...hit, passage }] : [];
      }),
  };
}

/** What a passage is about may be said only in its heading or the file's name. A page's number says nothing. */
function entryOf({ document, place = '', text }: Passage): Entry {
  const heading = /^(page|row) \d+$/.test(place) ? '' : place;
  return { text: heading ? `${heading}: ${text}` : text, keywords: inWords(document.replace(/\.\w+$/, '')) };
}

async function readAll(paths: readonly string[], { warn, task, signal }: AssetContext) {
  const files = await findFiles(paths, warn);
  const texts: Shelf['texts'] = {};
  const passages: Passage[] = [];
  const reader = new Reader();
  const progress = task('Reading documents');
  try {
    for (const file of files) {
      const reading = await reader.read(file, signal);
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
    progress.end();
    await reader.close();
  }
  if (passages.length === 0)
    throw usageError('None of the documents could be read.', 'See the warnings above.');
  return { texts, passages };
}
