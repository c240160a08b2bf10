export type Flow<T> = AsyncIterable<T>;

/** One step of the pipeline. On abort it throws the signal's reason and cleans up in `finally`. */
export type Stage<Input, Output> = (input: Input, signal: AbortSignal) => Flow<Output>;

/** Joins code that pushes to code that iterates. It has one reader. */
export class Channel<T> implements Flow<T> {
  readonly #items: T[] = [];
  #wake: (() => void) | undefined;
  #end: { error?: unknown } | undefined;

  /** Items not yet read, for writers that bound the queue. */
  get backlog(): number {
    return this.#items.length;
  }

  push(item: T): void {
    if (this.#end) return;
    this.#items.push(item);
    this.#wake?.();
  }

  /** The reader gets what is queued, then ends. */
  close(): void {
    this.#end ??= {};
    this.#wake?.();
  }

  /** The reader throws at once; what is queued is dropped. */
  fail(error: unknown): void {
    this.#items.length = 0;
    this.#end = { error };
    this.#wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T> {
    for (;;) {
      if (this.#items.length > 0) yield this.#items.shift() as T;
      else if (!this.#end) await new Promise<void>((resolve) => (this.#wake = resolve));
      else if ('error' in this.#end) throw this.#end.error;
      else return;
    }
  }
}

export async function collect<T>(flow: Flow<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of flow) items.push(item);
  return items;
}

/** Passes bytes on, and throws as soon as there have been more than `most`. */
export async function* atMost(
  most: number,
  chunks: Flow<Uint8Array> | null,
  tooMuch: () => Error,
): Flow<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks ?? []) {
    if ((size += chunk.length) > most) throw tooMuch();
    yield chunk;
  }
}
