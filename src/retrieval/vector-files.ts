import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Entry } from './search-index.ts';

// Much of a text can be recovered from its vector. So each document has a folder of its own,
// `embeddings/MODEL/HASH`, which names the document and is removed once that is gone.

const ROOT = 'embeddings';
const TOOLS = 'tools';
const SOURCE = 'source';

/** One model's vectors in the cache. */
export class VectorFiles {
  readonly #root: string;

  constructor(cache: string, model: string) {
    this.#root = join(cache, ROOT, model);
  }

  read(entry: Entry): Float32Array | undefined {
    try {
      return new Float32Array(new Uint8Array(readFileSync(this.#pathOf(entry))).buffer);
    } catch {
      return undefined;
    }
  }

  async write(entry: Entry, vector: Float32Array): Promise<void> {
    const folder = this.#folderOf(entry);
    const isNew = await mkdir(folder, { recursive: true, mode: 0o700 });
    if (isNew && entry.source) await writeFile(join(folder, SOURCE), entry.source);
    await writeFile(this.#pathOf(entry), vector);
  }

  #folderOf({ source }: Entry): string {
    return join(this.#root, source ? digest(source) : TOOLS);
  }

  #pathOf(entry: Entry): string {
    return join(this.#folderOf(entry), digest(entry.text));
  }
}

/** Removes, for every model, all but the vectors of tools and of documents that still exist. */
export async function pruneVectors(cache: string): Promise<void> {
  const namesIn = (folder: string) => readdir(folder).catch(() => []);
  for (const model of await namesIn(join(cache, ROOT))) {
    for (const name of await namesIn(join(cache, ROOT, model))) {
      const path = join(cache, ROOT, model, name);
      if (name === TOOLS || existsSync(await readFile(join(path, SOURCE), 'utf8').catch(() => ''))) continue;
      // The cache may be read-only.
      await rm(path, { recursive: true, force: true }).catch(() => {});
    }
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
