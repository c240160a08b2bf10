import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AssetContext, Task } from '../assets/types.ts';
import type { Embedder } from './embedder.ts';
import { Recent } from './recent.ts';

/** The length that the model was trained on. */
const ENTRY_TOKENS = 256;
/** Someone is waiting for a query, and its cost grows with its length. */
const QUERY_TOKENS = 64;
const REMEMBERED_QUERIES = 256;
const READS_AT_ONCE = 32;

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

  /** Shows progress under `label`, if any text is new. */
  async ofEntries(texts: readonly string[], label: string): Promise<Float32Array[]> {
    const cached: (Float32Array | undefined)[] = [];
    for (let at = 0; at < texts.length; at += READS_AT_ONCE) {
      cached.push(
        ...(await Promise.all(texts.slice(at, at + READS_AT_ONCE).map((text) => this.#read(text)))),
      );
    }
    const total = texts.reduce((sum, text, at) => sum + (cached[at] ? 0 : Buffer.byteLength(text)), 0);
    const vectors: Float32Array[] = [];
    let task: Task | undefined;
    let done = 0;
    try {
      // One by one, so that another conversation's query waits for one text at most.
      for (const [at, text] of texts.entries()) {
        let vector = cached[at];
        if (!vector) {
          task ??= this.#assets.task(label, total);
          vector = await this.#embedder.embed(text, ENTRY_TOKENS, this.#assets.signal);
          // With a read-only cache it is simply embedded again next time.
          await this.#write(text, vector).catch(() => {});
          done += Buffer.byteLength(text);
          task.update(done);
        }
        vectors.push(vector);
      }
      return vectors;
    } finally {
      task?.end();
    }
  }

  /** A file that is short is still being written, or was cut off. */
  async #read(text: string): Promise<Float32Array | undefined> {
    const bytes = await readFile(this.#pathOf(text)).catch(() => undefined);
    const isWhole = bytes?.length === this.#embedder.dimensions * Float32Array.BYTES_PER_ELEMENT;
    return isWhole ? new Float32Array(new Uint8Array(bytes).buffer) : undefined;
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
