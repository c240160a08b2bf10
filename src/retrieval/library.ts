import { createHash } from 'node:crypto';
import type { AssetContext } from '../assets/types.ts';
import { explain } from '../base/errors.ts';
import type { Shelf } from './documents/shelf.ts';
import type { Embedder } from './embedder.ts';
import { Recent } from './recent.ts';
import type { Entry, Meanings, SearchIndex } from './search-index.ts';
import type { Vectors } from './vectors.ts';

/** Conversations hold on to their own, so this only bounds what is kept for the next one. */
const KEPT = 32;

/** The indexes and documents that a process's conversations share. It loads nothing until it is asked. */
export class Library {
  readonly #assets: AssetContext;
  readonly #load: () => Promise<Embedder>;
  readonly #indexes = new Recent<SearchIndex>(KEPT);
  readonly #shelves = new Recent<Shelf>(KEPT);
  #embedder: Promise<Embedder> | undefined;
  #vectors: Vectors | undefined;
  #hasWarned = false;
  #isClosed = false;

  constructor(assets: AssetContext, loadEmbedder: () => Promise<Embedder>) {
    this.#assets = assets;
    this.#load = loadEmbedder;
  }

  /** `label` names the work in its progress bar. */
  index(entries: readonly Entry[], label: string): Promise<SearchIndex> {
    const key = createHash('sha256').update(JSON.stringify(entries)).digest('hex');
    return this.#indexes.get(key, async () => {
      const { SearchIndex } = await import('./search-index.ts');
      const texts = entries.map(({ text }) => text);
      const meanings = await this.#meanings(texts, label).catch((error) => this.#doWithout(error));
      return SearchIndex.of(entries, meanings);
    });
  }

  /** `paths` are files or folders. */
  shelf(paths: readonly string[]): Promise<Shelf> {
    return this.#shelves.get(JSON.stringify(paths), async () => {
      const { openShelf } = await import('./documents/shelf.ts');
      return openShelf(paths, this.#assets, (entries, label) => this.index(entries, label));
    });
  }

  /** A model that is still on its way is closed when it comes. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const closing = this.#embedder?.then((embedder) => embedder.close()).catch(() => {});
    if (this.#vectors) await closing;
  }

  async #meanings(texts: readonly string[], label: string): Promise<Meanings> {
    const { Vectors } = await import('./vectors.ts');
    this.#embedder ??= this.#load();
    const embedder = await this.#embedder;
    this.#vectors ??= new Vectors(embedder, this.#assets);
    const vectors = this.#vectors;
    return {
      entries: await vectors.ofEntries(texts, label),
      ofQuery: (text) => vectors.ofQuery(text).catch((error) => this.#doWithout(error)),
    };
  }

  #doWithout(error: unknown): undefined {
    this.#assets.signal.throwIfAborted();
    if (this.#hasWarned || this.#isClosed) return;
    this.#hasWarned = true;
    this.#assets.warn(`Tools and documents are searched by their words alone. ${explain(error)}`);
  }
}
