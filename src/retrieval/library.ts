import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { AssetContext } from '../assets/types.ts';
import { explain } from '../base/errors.ts';
import type { Shelf } from './documents/shelf.ts';
import type { Embedder } from './embedder.ts';
import { Recent } from './recent.ts';
import type { Entry, Meanings, SearchIndex } from './search-index.ts';
import { pruneVectors } from './vector-files.ts';
import type { Vectors } from './vectors.ts';

/** Conversations hold on to their own, so this only bounds what is kept for the next one. */
const KEPT = 32;
/** The most new text of documents that a conversation waits for: about 30 pages, or a few seconds. */
const AWAITED_BYTES = 100_000;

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

  /** `label` names the work in its progress bar. More new text than `awaitedBytes` is embedded in the background. */
  index(entries: readonly Entry[], label: string, awaitedBytes = Infinity): Promise<SearchIndex> {
    const key = createHash('sha256').update(JSON.stringify(entries)).digest('hex');
    return this.#indexes.get(key, () => this.#newIndex(entries, label, awaitedBytes));
  }

  /** `paths` are files or folders. */
  shelf(paths: readonly string[]): Promise<Shelf> {
    return this.#shelves.get(JSON.stringify(paths), async () => {
      const { openShelf } = await import('./documents/shelf.ts');
      return openShelf(paths, this.#assets, (entries) =>
        this.#newIndex(entries, 'Indexing documents', AWAITED_BYTES),
      );
    });
  }

  /** Drops the vectors of every document that is gone, and the text of those that were uploaded to `home`. */
  async forgetDeleted(home: string): Promise<void> {
    const isGone = (path: string) => path.startsWith(home) && !existsSync(path);
    this.#shelves.forget((paths) => JSON.parse(paths).some(isGone));
    await pruneVectors(this.#assets.cache);
  }

  /** A model that is still on its way is closed when it comes. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const closing = this.#embedder?.then((embedder) => embedder.close()).catch(() => {});
    if (this.#vectors) await closing;
  }

  async #newIndex(entries: readonly Entry[], label: string, awaitedBytes: number): Promise<SearchIndex> {
    const { SearchIndex } = await import('./search-index.ts');
    const meanings = await this.#meanings(entries, label, awaitedBytes).catch((error) =>
      this.#doWithout(error),
    );
    return SearchIndex.of(entries, meanings);
  }

  async #meanings(entries: readonly Entry[], label: string, awaitedBytes: number): Promise<Meanings> {
    const { Vectors } = await import('./vectors.ts');
    this.#embedder ??= this.#load();
    const embedder = await this.#embedder;
    this.#vectors ??= new Vectors(embedder, this.#assets);
    const vectors = this.#vectors;
    const ofQuery = (text: string) => vectors.ofQuery(text).catch((error) => this.#doWithout(error));
    const kept = await vectors.kept(entries);
    const newBytes = entries.reduce((sum, { text }, at) => sum + (kept[at] ? 0 : Buffer.byteLength(text)), 0);

    if (newBytes <= awaitedBytes) {
      const task = newBytes > 0 ? this.#assets.task(label, newBytes) : undefined;
      let done = 0;
      const work = vectors.complete(entries, kept, (text) => task?.update((done += Buffer.byteLength(text))));
      return { entries: await work.finally(() => task?.end()), isIndexing: false, ofQuery };
    }
    this.#assets.warn(
      `${label} in the background. Until that is done, they are searched by their words alone.`,
    );
    const meanings: Meanings = { entries: undefined, isIndexing: true, ofQuery };
    void vectors
      .complete(entries, kept)
      .catch((error) => (this.#assets.signal.aborted ? undefined : this.#doWithout(error)))
      .then((entries) => Object.assign(meanings, { entries, isIndexing: false }));
    return meanings;
  }

  #doWithout(error: unknown): undefined {
    this.#assets.signal.throwIfAborted();
    if (this.#hasWarned || this.#isClosed) return;
    this.#hasWarned = true;
    this.#assets.warn(`Tools and documents are searched by their words alone. ${explain(error)}`);
  }
}
