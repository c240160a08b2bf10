import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { AssetContext } from '../assets/types.ts';
import type { Embedder } from './embedder.ts';
import { Recent } from './recent.ts';
import type { Entry } from './search-index.ts';
import { VectorFiles } from './vector-files.ts';

/** The length that the model was trained on. */
const ENTRY_TOKENS = 256;
/** Someone is waiting for a query, and its cost grows with its length. */
const QUERY_TOKENS = 64;
const REMEMBERED_QUERIES = 256;
/** Between two turns of the event loop. So small a file is read several times faster without waiting. */
const READS_AT_ONCE = 64;

/** Embeds each text once. What is indexed is kept on disk by its content; what people say, only in memory. */
export class Vectors {
  readonly #embedder: Embedder;
  readonly #assets: AssetContext;
  readonly #files: VectorFiles;
  readonly #queries = new Recent<Float32Array>(REMEMBERED_QUERIES);

  constructor(embedder: Embedder, assets: AssetContext) {
    this.#embedder = embedder;
    this.#assets = assets;
    this.#files = new VectorFiles(assets.cache, embedder.id);
  }

  ofQuery(text: string): Promise<Float32Array> {
    const embed = () => this.#embedder.embed(text, QUERY_TOKENS, this.#assets.signal);
    return this.#queries.get(text, embed);
  }

  /** The vector of each entry that has been embedded before. */
  async kept(entries: readonly Entry[]): Promise<(Float32Array | undefined)[]> {
    const vectors: (Float32Array | undefined)[] = [];
    for (const entry of entries) {
      const vector = this.#files.read(entry);
      // A file that is short is still being written, or was cut off.
      vectors.push(vector?.length === this.#embedder.dimensions ? vector : undefined);
      if (vectors.length % READS_AT_ONCE === 0) await setImmediate();
    }
    return vectors;
  }

  /**
   * Embeds the entries that `kept` lacks, one by one, so that a query waits for one text at most.
   * It gives up, with nothing, on finding that a document has been deleted.
   */
  async complete(
    entries: readonly Entry[],
    kept: readonly (Float32Array | undefined)[],
    onEmbedded?: (text: string) => void,
  ): Promise<Float32Array[] | undefined> {
    const vectors: Float32Array[] = [];
    for (const [at, entry] of entries.entries()) {
      let vector = kept[at];
      if (!vector) {
        vector = await this.#embedder.embed(entry.text, ENTRY_TOKENS, this.#assets.signal);
        if (entry.source && !existsSync(entry.source)) return undefined;
        // With a read-only cache it is simply embedded again next time.
        await this.#files.write(entry, vector).catch(() => {});
        onEmbedded?.(entry.text);
      }
      vectors.push(vector);
    }
    return vectors;
  }
}
