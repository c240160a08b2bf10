// The least milliseconds between frames: for about 60 a second, and for 30.
const FULL_MS = 10;
const SPARING_MS = 30;
/** A machine that manages fewer frames a second than this has no room for the full rate. */
const ROOMY = 45;
const READING_MS = 1000;
const READING_FRAMES = 3;
/** How many good readings it takes to try the full rate again. */
const RECOVERY = 4;

/** Chooses how often a moving face is drawn. The models may share the processor, and they come first. */
export class Pace {
  /** Set while the browser reports that the processor is nearly full. */
  pressed = false;
  #gaps: number[] = [];
  #elapsed = 0;
  #recovering = 0;

  /** The least time between two drawn frames, in milliseconds. */
  get interval(): number {
    return this.pressed || this.#recovering > 0 ? SPARING_MS : FULL_MS;
  }

  /** Takes the time between two frames that the browser offered in a row. Now and then gives their rate. */
  measure(gap: number): number | undefined {
    this.#gaps.push(gap);
    this.#elapsed += gap;
    if (this.#elapsed < READING_MS || this.#gaps.length < READING_FRAMES) return undefined;
    // The longest is left out, since it may be a spell in a hidden tab.
    const rate = (1000 * (this.#gaps.length - 1)) / (this.#elapsed - Math.max(...this.#gaps));
    this.#recovering = rate < ROOMY ? RECOVERY : Math.max(0, this.#recovering - 1);
    this.#gaps = [];
    this.#elapsed = 0;
    return rate;
  }
}
