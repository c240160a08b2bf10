import type { Clock, Ms } from './clock.ts';

/** Allows a burst, and after that one more for each `interval`. */
export class Allowance {
  readonly #clock: Clock;
  readonly #burst: number;
  readonly #interval: Ms;
  /** When a whole burst will be allowed again. */
  #fullAt: Ms = 0;
  #lastLook: Ms = 0;

  constructor(clock: Clock, { burst, interval }: { burst: number; interval: Ms }) {
    this.#clock = clock;
    this.#burst = burst;
    this.#interval = interval;
  }

  /** How long until `take` will succeed. */
  get wait(): Ms {
    const now = this.#clock.now();
    // A clock that has been set back must not make anyone wait for it.
    this.#fullAt -= Math.max(0, this.#lastLook - now);
    this.#lastLook = now;
    return Math.max(0, this.#fullAt - (this.#burst - 1) * this.#interval - now);
  }

  /** A large amount is allowed whenever one would be, and is then waited off. */
  take(amount = 1): boolean {
    if (this.wait > 0) return false;
    this.#fullAt = Math.max(this.#fullAt, this.#clock.now()) + amount * this.#interval;
    return true;
  }
}
