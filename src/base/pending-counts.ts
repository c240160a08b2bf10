/** Counts the work that each key has under way, so that none can make a queue without end. */
export class PendingCounts {
  readonly #counts = new Map<string, number>();

  count(key: string): number {
    return this.#counts.get(key) ?? 0;
  }

  during<T>(key: string, work: Promise<T>): Promise<T> {
    this.#counts.set(key, this.count(key) + 1);
    return work.finally(() => {
      if (this.count(key) > 1) this.#counts.set(key, this.count(key) - 1);
      else this.#counts.delete(key);
    });
  }
}
