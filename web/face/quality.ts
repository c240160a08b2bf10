// In frames a second.
const SMOOTH = 24;
const ROOMY = 45;
/** Below this, lips do not seem to speak at all. */
const HOPELESS = 6;
/** How many slow readings in a row count. One may be only a hiccup, and giving up cannot be undone. */
const PATIENCE = { lowering: 2, givingUp: 6 };
/** How many quick readings in a row it first takes to try a better level again. */
const RECOVERY = 4;

/** Chooses how finely a face is drawn, from the frame rates that the browser manages. */
export class Quality<Level> {
  readonly #levels: readonly Level[];
  #index: number;
  #slowReadings = 0;
  #quickReadings = 0;
  #recovery = RECOVERY;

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

  /** Goes up a level if there has been room for a while. Each time it waits twice as long, so that it settles. */
  recover(framesPerSecond: number): boolean {
    this.#quickReadings = framesPerSecond >= ROOMY ? this.#quickReadings + 1 : 0;
    if (this.isBest || this.#quickReadings < this.#recovery) return false;
    this.#index--;
    this.#quickReadings = 0;
    this.#recovery *= 2;
    return true;
  }
}
