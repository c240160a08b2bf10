import type { Clock, Ms } from '../base/clock.ts';

const LONGEST_WARNING: Ms = 60_000;

export interface IdleOptions {
  clock: Clock;
  limit: Ms;
  /** Whether it is Compere's move, in which case the person cannot be idle. */
  isBusy(): boolean;
  /** Null withdraws the warning. */
  onWarning(endsIn: Ms | null): void;
  onIdle(): void;
}

/** Ends a conversation that has been left, after a warning. */
export class IdleWatch {
  readonly #options: IdleOptions;
  #activeAt: Ms;
  #warned = false;
  #cancel = () => {};

  constructor(options: IdleOptions) {
    this.#options = options;
    this.#activeAt = options.clock.now();
    this.#check();
  }

  touch(): void {
    this.#activeAt = this.#options.clock.now();
    if (this.#warned) this.#options.onWarning(null);
    this.#warned = false;
  }

  stop(): void {
    this.#cancel();
  }

  #check(): void {
    const { clock, limit, isBusy, onWarning, onIdle } = this.#options;
    if (limit === Number.POSITIVE_INFINITY) return;
    if (isBusy()) this.touch();
    const warning = Math.min(limit / 3, LONGEST_WARNING);
    const left = this.#activeAt + limit - clock.now();
    if (left <= 0) return onIdle();
    if (left <= warning && !this.#warned) {
      this.#warned = true;
      onWarning(left);
    }
    this.#cancel = clock.after(this.#warned ? left : left - warning, () => this.#check());
  }
}
