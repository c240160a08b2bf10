import { DONE, onAbort } from '../base/abort.ts';

/** Parts that nobody is using, kept in case the next session wants one. */
const MOST_UNUSED = 32;

interface Part {
  loaded: Promise<object>;
  users: number;
  life: AbortController;
}

/** Models, voices and recognisers, each loaded once. Requests can name new ones without end, so unused ones are closed. */
export class SharedParts {
  /** In the order in which they were last let go of. */
  readonly #parts = new Map<string, Part>();

  /** The part is kept until `use` aborts, or for good without it. `life` aborts when the part is closed. */
  get<T extends object>(
    name: unknown,
    load: (life: AbortSignal) => Promise<T>,
    use?: AbortSignal,
  ): Promise<T> {
    const key = JSON.stringify(name);
    const part = this.#parts.get(key) ?? this.#load(key, load);
    part.users++;
    if (use) onAbort(use, () => this.#release(key, part));
    return part.loaded as Promise<T>;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#parts].map(([key, part]) => this.#close(key, part)));
  }

  #load(key: string, load: (life: AbortSignal) => Promise<object>): Part {
    const life = new AbortController();
    const part = { loaded: load(life.signal), users: 0, life };
    this.#parts.set(key, part);
    part.loaded.catch(() => this.#close(key, part));
    return part;
  }

  #release(key: string, part: Part): void {
    if (--part.users > 0 || this.#parts.get(key) !== part) return;
    this.#parts.delete(key);
    this.#parts.set(key, part);
    const unused = [...this.#parts].filter(([, { users }]) => users === 0);
    for (const [oldKey, old] of unused.slice(0, -MOST_UNUSED)) void this.#close(oldKey, old);
  }

  async #close(key: string, part: Part): Promise<void> {
    if (part.life.signal.aborted) return;
    this.#parts.delete(key);
    part.life.abort(DONE);
    await part.loaded.then((loaded: { close?(): unknown }) => loaded.close?.()).catch(() => {});
  }
}
