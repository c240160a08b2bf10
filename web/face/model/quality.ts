/** From best to cheapest. `sharpness` is the share of the screen's pixels, each way, that are drawn. */
const LEVELS = [
  { sharpness: 1, flat: false },
  { sharpness: 0.7, flat: false },
  { sharpness: 1, flat: true },
  { sharpness: 0.7, flat: true },
  { sharpness: 0.5, flat: true },
] as const;

export type Level = (typeof LEVELS)[number];

// In frames a second.
const SMOOTH = 24;
/** Below this, lips do not seem to speak at all. */
const HOPELESS = 6;
/** How many slow readings in a row count. One may be only a hiccup, and giving up cannot be undone. */
const PATIENCE = { lowering: 2, givingUp: 6 };

/** Chooses how finely a model is drawn, from the frame rates that the browser manages. It never rises again. */
export class Quality {
  #index: number;
  #slowReadings = 0;

  constructor(hasGpu: boolean) {
    this.#index = hasGpu ? 0 : LEVELS.findIndex(({ flat }) => flat);
  }

  get level(): Level {
    return LEVELS[this.#index] as Level;
  }

  get isBest(): boolean {
    return this.#index === 0;
  }

  judge(framesPerSecond: number): 'keep' | 'lower' | 'give up' {
    const isLast = this.#index === LEVELS.length - 1;
    this.#slowReadings = framesPerSecond < (isLast ? HOPELESS : SMOOTH) ? this.#slowReadings + 1 : 0;
    if (this.#slowReadings < (isLast ? PATIENCE.givingUp : PATIENCE.lowering)) return 'keep';
    if (isLast) return 'give up';
    this.#index++;
    this.#slowReadings = 0;
    return 'lower';
  }
}
