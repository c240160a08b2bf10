import type { Clock, Ms } from '../../base/clock.ts';
import type { Quirks } from './types.ts';

/** Notices a stream that has gone silent, with one timer in place of one a token. */
export class Watchdog {
  readonly #clock: Clock;
  readonly #patience: Quirks['patience'];
  readonly #onStall: (waited: Ms) => void;
  #allowed: Ms;
  /** Undefined while the reader, and not the stream, is what takes the time. */
  #silentSince: Ms | undefined;
  #cancel: () => void;

  constructor(clock: Clock, patience: Quirks['patience'], onStall: (waited: Ms) => void) {
    this.#clock = clock;
    this.#patience = patience;
    this.#onStall = onStall;
    this.#allowed = patience.first;
    this.#silentSince = clock.now();
    this.#cancel = clock.after(patience.next, () => this.#check());
  }

  heard(): void {
    this.#silentSince = this.#clock.now();
  }

  /** Output is being handed on. Nothing counts until `heard`, and from then on less silence is allowed. */
  rest(): void {
    this.#silentSince = undefined;
    this.#allowed = this.#patience.next;
  }

  stop(): void {
    this.#cancel();
  }

  #check(): void {
    const now = this.#clock.now();
    const left = (this.#silentSince ?? now) + this.#allowed - now;
    if (left <= 0) this.#onStall(this.#allowed);
    else this.#cancel = this.#clock.after(Math.min(left, this.#patience.next), () => this.#check());
  }
}
