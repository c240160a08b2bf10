// In frames a second.
const SMOOTH = 24;
/** Below this, lips do not seem to speak at all. */
const HOPELESS = 6;
/** How many slow readings in a row count. One may be only a hiccup, and giving up cannot be undone. */
const PATIENCE = { lowering: 2, givingUp: 6 };

/** Chooses how finely a face is drawn, from the frame rates that the browser manages. It never rises again. */
export class Quality<Level> {
  readonly #levels: readonly Level[];
  #index: number;
  #slowReadings = 0;

  /** `levels` go from the best to the cheapest. */
  constructor(levels: readonly Level[], first = 0) {
    this.#levels = levels;
    this.#index = first;
  }

  get level(): Level {
    return this.#levels[this.#index] as Level;
  }

  get isBest(): boolean {
    return this.#index === 0;
  }

  judge(framesPerSecond: number): 'keep' | 'lower' | 'give up' {
    const isLast = this.#index === this.#levels.length - 1;
    this.#slowReadings = framesPerSecond < (isLast ? HOPELESS : SMOOTH) ? this.#slowReadings + 1 : 0;
    if (this.#slowReadings < (isLast ? PATIENCE.givingUp : PATIENCE.lowering)) return 'keep';
    if (isLast) return 'give up';
    this.#index++;
    this.#slowReadings = 0;
    return 'lower';
  }
}
