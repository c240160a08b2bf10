import type { Clock, Ms } from '../base/clock.ts';

/** Fires after a stretch with no sign of life. Time spent waiting for a person does not count. */
export class Deadline {
  readonly #arm: () => () => void;
  #cancel: () => void;
  #holds = 0;

  constructor(clock: Clock, limit: Ms, onExpiry: () => void) {
    this.#arm = () => clock.after(limit, onExpiry);
    this.#cancel = this.#arm();
  }

  restart(): void {
    this.#cancel();
    if (this.#holds === 0) this.#cancel = this.#arm();
  }

  async waitFor<T>(person: Promise<T>): Promise<T> {
    this.#hold();
    try {
      return await person;
    } finally {
      this.#holds--;
      this.restart();
    }
  }

  /** For good. */
  stop(): void {
    this.#hold();
  }

  #hold(): void {
    this.#holds++;
    this.#cancel();
  }
}
