import type { Ms } from '../base/clock.ts';
import type { Recordings } from '../speech/recordings.ts';

/** What a tool is taken to need until it has been seen to run. */
const UNTRIED_TOOL: Ms = 400;
/** From the model's first token to the first sound: a clause to write, and to voice. */
const TOKEN_TO_SOUND: Ms = 200;
const REMEMBERED = 2;

/** Chooses what to say while a tool works: a line that will be over before the answer is ready. */
export class Acknowledger {
  readonly #lines: readonly string[];
  readonly #recordings: Recordings | undefined;
  readonly #toolTimes = new Map<string, Ms>();
  #recent: string[] = [];

  constructor(lines: readonly string[], recordings: Recordings | undefined) {
    this.#lines = lines;
    this.#recordings = recordings;
  }

  noteRun(tool: string, took: Ms): void {
    this.#toolTimes.set(tool, took);
  }

  /** `modelWait` is how long the model took to begin this time. Undefined if the silence will be too short. */
  choose(tool: string, modelWait: Ms): string | undefined {
    const silence = (this.#toolTimes.get(tool) ?? UNTRIED_TOOL) + modelWait + TOKEN_TO_SOUND;
    const fitting = this.#lines.filter(
      (line) => (this.#recordings?.duration(line) ?? Number.POSITIVE_INFINITY) <= silence,
    );
    const fresh = fitting.filter((line) => !this.#recent.includes(line));
    const line =
      fresh[Math.floor(Math.random() * fresh.length)] ?? this.#recent.find((old) => fitting.includes(old));
    if (line) this.#recent = [...this.#recent.filter((old) => old !== line), line].slice(-REMEMBERED);
    return line;
  }
}
