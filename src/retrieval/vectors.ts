import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { AssetContext } from '../assets/types.ts';
import type { Embedder } from './embedder.ts';
import { Recent } from './recent.ts';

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
  readonly #folder: string;
  readonly #queries = new Recent<Float32Array>(REMEMBERED_QUERIES);

  constructor(embedder: Embedder, assets: AssetContext) {
    this.#embedder = embedder;
    this.#assets = assets;
    this.#folder = join(assets.cache, 'embeddings', embedder.id);
  }

  ofQuery(text: string): Promise<Float32Array> {
    const embed = () => this.#embedder.embed(text, QUERY_TOKENS, this.#assets.signal);
    return this.#queries.get(text, embed);
  }

  /** The vector of each text that has been embedded before. */
  async kept(texts: readonly string[]): Promise<(Float32Array | undefined)[]> {
    const vectors: (Float32Array | undefined)[] = [];
    for (const text of texts) {
      if (vectors.push(this.#read(text)) % READS_AT_ONCE === 0) await setImmediate();
    }
    return vectors;
  }

  /** Embeds the texts that `kept` lacks, one by one, so that a query waits for one text at most. */
  async complete(
    texts: readonly string[],
    kept: readonly (Float32Array | undefined)[],
    onEmbedded?: (text: string) => void,
  ): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const [at, text] of texts.entries()) {
      let vector = kept[at];
      if (!vector) {
        vector = await this.#embedder.embed(text, ENTRY_TOKENS, this.#assets.signal);
        // With a read-only cache it is simply embedded again next time.
        await this.#write(text, vector).catch(() => {});
        onEmbedded?.(text);
      }
      vectors.push(vector);
    }
    return vectors;
  }

  #read(text: string): Float32Array | undefined {
    try {
      const vector = new Float32Array(new Uint8Array(readFileSync(this.#pathOf(text))).buffer);
      // A file that is short is still being written, or was cut off.
      return vector.length === this.#embedder.dimensions ? vector : undefined;
    } catch {
      return undefined;
    }
  }

  async #write(text: string, vector: Float32Array): Promise<void> {
    // Much of a text can be recovered from its vector.
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(this.#pathOf(text), vector);
  }

  #pathOf(text: string): string {
    return join(this.#folder, createHash('sha256').update(text).digest('hex'));
  }
}
