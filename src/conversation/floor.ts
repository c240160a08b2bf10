import type { Clock, Ms } from '../base/clock.ts';
import { step, wakeAt } from '../turn/machine.ts';
import { type Effect, type Input, initialState, type TurnState } from '../turn/state.ts';

export interface FloorOptions {
  clock: Clock;
  run(effect: Effect): void;
  /** Called once the effects of an input, and of all that they caused, have run. */
  onSettled(state: TurnState): void;
}

/** Runs the turn machine: one input at a time, and one timer. */
export class Floor {
  readonly #options: FloorOptions;
  readonly #inputs: Input[] = [];
  #state = initialState();
  #timer: { at: Ms; cancel(): void } | undefined;
  #isOpen = false;

  constructor(options: FloorOptions) {
    this.#options = options;
  }

  open(state: TurnState): void {
    this.#state = state;
    this.#isOpen = true;
  }

  get state(): TurnState {
    return this.#state;
  }

  /** An input caused by an effect waits for the rest of that step's effects. */
  send(input: Input): void {
    if (!this.#isOpen || this.#inputs.push(input) > 1) return;
    const { clock, run, onSettled } = this.#options;
    try {
      for (const next of this.#inputs) {
        const { state, effects } = step(this.#state, next, clock.now());
        this.#state = state;
        for (const effect of effects) run(effect);
      }
    } finally {
      this.#inputs.length = 0;
    }
    this.#setTimer(wakeAt(this.#state));
    onSettled(this.#state);
  }

  close(): void {
    this.#isOpen = false;
    this.#setTimer(undefined);
  }

  #setTimer(at: Ms | undefined): void {
    if (at === this.#timer?.at) return;
    const { clock } = this.#options;
    this.#timer?.cancel();
    const wake = () => {
      this.#timer = undefined;
      this.send({ type: 'woken' });
    };
    this.#timer = at === undefined ? undefined : { at, cancel: clock.after(at - clock.now(), wake) };
  }
}
