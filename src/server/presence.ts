import type { Clock, Ms } from '../base/clock.ts';

export interface Patience {
  /** For the first connection. */
  arrival: Ms;
  /** For a client that has been here and gone. */
  absence: Ms;
}

/** Knows whether anyone is connected to a session, and gives up on one who stays away. */
export class Presence {
  readonly #clock: Clock;
  readonly #patience: Patience | undefined;
  readonly #giveUp: () => void;
  #sockets = 0;
  #aloneSince: Ms;
  #stopped = false;
  #cancel = () => {};

  /** With no `patience` it waits for ever. */
  constructor(clock: Clock, patience: Patience | undefined, giveUp: () => void) {
    this.#clock = clock;
    this.#patience = patience;
    this.#giveUp = giveUp;
    this.#aloneSince = clock.now();
    this.#wait(patience?.arrival);
  }

  get absentFor(): Ms {
    return this.#sockets > 0 ? 0 : this.#clock.now() - this.#aloneSince;
  }

  /** Returns the way to leave. */
  arrive(): () => void {
    this.#sockets++;
    this.#cancel();
    return () => {
      if (--this.#sockets > 0) return;
      this.#aloneSince = this.#clock.now();
      this.#wait(this.#patience?.absence);
    };
  }

  stop(): void {
    this.#stopped = true;
    this.#cancel();
  }

  #wait(delay: Ms | undefined): void {
    if (delay !== undefined && !this.#stopped) this.#cancel = this.#clock.after(delay, this.#giveUp);
  }
}
