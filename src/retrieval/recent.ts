/** Keeps the results that were asked for most recently. A failure is not kept. */
export class Recent<Value> {
  readonly #values = new Map<string, Promise<Value>>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  forget(isUnwanted: (key: string) => boolean): void {
    for (const key of this.#values.keys()) if (isUnwanted(key)) this.#values.delete(key);
  }

  get(key: string, make: () => Promise<Value>): Promise<Value> {
    let value = this.#values.get(key);
    if (!value) {
      value = make();
      value.catch(() => this.#values.delete(key));
    }
    this.#values.delete(key);
    this.#values.set(key, value);
    const [oldest] = this.#values.keys();
    if (oldest !== undefined && this.#values.size > this.#most) this.#values.delete(oldest);
    return value;
  }
}
