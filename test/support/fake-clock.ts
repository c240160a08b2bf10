import { setImmediate } from 'node:timers/promises';

/** A `Clock` that moves only when told to. */
export class FakeClock {
  #now = 0;
  #timers = new Set<{ at: number; action: () => void }>();

  get pending() {
    return this.#timers.size;
  }

  now = () => this.#now;

  after = (delay: number, action: () => void) => {
    const timer = { at: this.#now + Math.max(delay, 0), action };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  };

  /** Fires each timer in its turn, and lets promises settle between them. */
  async advance(ms: number) {
    const end = this.#now + ms;
    for (;;) {
      await setImmediate();
      const [next] = [...this.#timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.#timers.delete(next);
      this.#now = next.at;
      next.action();
    }
    this.#now = end;
  }
}
