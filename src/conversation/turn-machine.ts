import type { Clock, Ms } from '../base/clock.ts';
import { step, wakeAt } from '../turn/machine.ts';
import { type Effect, type Input, initialState, type TurnState } from '../turn/state.ts';

/** What carries out the machine's decisions. */
export interface Effects {
  run(effect: Effect): void;
  /** Called once the effects of an input, and of all that they caused, have run. */
  onSettled(state: TurnState): void;
}

/** Runs the pure turn machine: one input at a time, and one timer. Inputs are ignored unless it is open. */
export class TurnMachine {
  readonly #clock: Clock;
  readonly #inputs: Input[] = [];
  #state = initialState();
  #timer: { at: Ms; cancel(): void } | undefined;
  #effects: Effects | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  open(state: TurnState, effects: Effects): void {
    this.#state = state;
    this.#effects = effects;
  }

  get state(): TurnState {
    return this.#state;
  }

  /** An input caused by an effect waits for the rest of that step's effects. */
  send(input: Input): void {
    if (!this.#effects || this.#inputs.push(input) > 1) return;
    const { run, onSettled } = this.#effects;
    try {
      for (const next of this.#inputs) {
        const { state, effects } = step(this.#state, next, this.#clock.now());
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
    this.#effects = undefined;
    this.#setTimer(undefined);
  }

  #setTimer(at: Ms | undefined): void {
    if (at === this.#timer?.at) return;
    const clock = this.#clock;
    this.#timer?.cancel();
    const wake = () => {
      this.#timer = undefined;
      this.send({ type: 'woken' });
    };
    this.#timer = at === undefined ? undefined : { at, cancel: clock.after(at - clock.now(), wake) };
  }
}
