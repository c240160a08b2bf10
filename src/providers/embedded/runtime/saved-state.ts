import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { LlamaSequence, Token } from './llama-types.ts';
import type { Setup } from './messages.ts';

/** A state takes some 70 KB a token, so only those that were used last are kept. */
const MOST_BYTES = 1e9;
/** Loading a state must spare more reading than this. */
const WORTH_LOADING = 16;
/** Beside each state is the list of its tokens. */
const TOKENS = '.json';

/** Prompts that the model has read before, kept on disk. They are only a shortcut, so failure is no error. */
export class SavedStates {
  readonly #place: Setup['states'];
  /** The tokens of each state, by its path. */
  readonly #states = new Map<string, readonly Token[]>();

  static async open(place: Setup['states']): Promise<SavedStates> {
    const saved = new SavedStates(place);
    for (const name of await readdir(place.folder).catch(() => [])) {
      if (!name.startsWith(place.model) || !name.endsWith(TOKENS)) continue;
      const path = join(place.folder, name);
      await readFile(path, 'utf8')
        .then((text) =>
          saved.#states.set(path.slice(0, -TOKENS.length), z.array(z.int()).parse(JSON.parse(text))),
        )
        .catch(() => {});
    }
    return saved;
  }

  private constructor(place: Setup['states']) {
    this.#place = place;
  }

  has(tokens: readonly Token[]): boolean {
    return this.#states.has(this.#pathOf(tokens));
  }

  /** Loads the state that shares the longest start with `tokens`, if that beats what `sequence` has read. */
  async restore(sequence: LlamaSequence, tokens: readonly Token[], contextSize: number): Promise<void> {
    let best: string | undefined;
    let longest = sharedLength(sequence.contextTokens, tokens) + WORTH_LOADING;
    for (const [path, known] of this.#states) {
      const length = known.length < contextSize ? sharedLength(known, tokens) : 0;
      if (length > longest) [best, longest] = [path, length];
    }
    if (!best) return;
    // After a load that fails, the sequence no longer knows what it holds, and so could not clear it.
    await sequence.clearHistory();
    try {
      await sequence.loadStateFromFile(best, { acceptRisk: true });
    } catch {
      this.#states.delete(best);
      return sequence.clearHistory();
    }
    await utimes(best, new Date(), new Date()).catch(() => {});
  }

  async save(sequence: LlamaSequence): Promise<void> {
    const tokens = sequence.contextTokens;
    const path = this.#pathOf(tokens);
    const draft = `${path}.${process.pid}`;
    try {
      await mkdir(this.#place.folder, { recursive: true, mode: 0o700 });
      await sequence.saveStateToFile(draft);
      await rename(draft, path);
      await writeFile(path + TOKENS, JSON.stringify(tokens));
      this.#states.set(path, tokens);
      await this.#dropOldest();
    } catch {
      await rm(draft, { force: true }).catch(() => {});
    }
  }

  async #dropOldest(): Promise<void> {
    const { folder } = this.#place;
    const paths = (await readdir(folder))
      .filter((name) => !name.endsWith(TOKENS))
      .map((name) => join(folder, name));
    const dated = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
    let bytes = 0;
    for (const { path, size } of dated.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      bytes += size;
      if (bytes <= MOST_BYTES) continue;
      this.#states.delete(path);
      await Promise.all([path, path + TOKENS].map((file) => rm(file, { force: true })));
    }
  }

  #pathOf(tokens: readonly Token[]): string {
    const hash = createHash('sha256').update(tokens.join()).digest('hex').slice(0, 16);
    return join(this.#place.folder, `${this.#place.model}-${hash}`);
  }
}

function sharedLength(one: readonly Token[], other: readonly Token[]): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}
