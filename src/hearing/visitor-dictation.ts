import type { MeasuredFrame, Nearness } from './nearness.ts';
import { type Dictation, FRAME_SAMPLES, frames, STILL_VOICED } from './types.ts';

/** Kept from before a clear syllable, for soft first sounds. With others talking it is less. */
const LEAD_IN = frames(320);
const LEAD_IN_AMONG_OTHERS = frames(192);
/** A faint stretch this short, between two clear syllables, is the visitor's too. */
const BRIDGED = frames(512);
/** No frame waits for longer than this. */
export const LONGEST_WAIT = frames(1500);

const SILENCE = { samples: new Int16Array(FRAME_SAMPLES), voice: 0 };

/**
 * Passes an utterance on to be recognised, with silence in place of other people's talk. Whose a
 * faint frame is depends on what follows it, so it waits for the next clear syllable or pause.
 */
export class VisitorDictation implements Dictation {
  readonly #dictation: Dictation;
  readonly #nearness: Nearness;
  readonly #waiting: MeasuredFrame[];
  /** Frames passed on since the last clear one. Undefined before the first. */
  #sinceClear: number | undefined;

  /** `before` is what the microphone heard just before the utterance was noticed. */
  constructor(dictation: Dictation, nearness: Nearness, before: readonly MeasuredFrame[]) {
    this.#dictation = dictation;
    this.#nearness = nearness;
    this.#waiting = [...before];
  }

  push(frame: MeasuredFrame): void {
    this.#waiting.push(frame);
    if (this.#sinceClear === undefined && this.#mayHaveBegunSoftly()) return;
    this.#passClear();
    if (this.#waiting.length > LONGEST_WAIT) this.#pass(1, Infinity);
  }

  words(signal: AbortSignal): Promise<string> {
    this.#passClear();
    const { hasOthers, reach } = this.#nearness;
    this.#pass(hasOthers ? Math.max(0, reach - (this.#sinceClear ?? 0)) : Infinity, Infinity);
    return this.#dictation.words(signal);
  }

  end(): void {
    this.#dictation.end();
  }

  /** Faint voice before the start is the same speaker's if they turn out to speak softly throughout. */
  #mayHaveBegunSoftly(): boolean {
    const earlier = this.#waiting.slice(0, -LEAD_IN_AMONG_OTHERS);
    return !this.#nearness.isMeasured && earlier.some(({ voice }) => voice >= STILL_VOICED);
  }

  /** Passes on everything up to the last clear frame. */
  #passClear(): void {
    for (;;) {
      let next = this.#waiting.findIndex((frame) => this.#nearness.isClear(frame));
      if (next < 0) return;
      if (this.#sinceClear === undefined) next -= this.#waiting.splice(0, next - this.#leadIn).length;
      this.#pass(next + 1, next);
      this.#sinceClear = 0;
    }
  }

  /** `nextClear` is the place of the next clear frame among those that wait. */
  #pass(count: number, nextClear: number): void {
    const { hasOthers, reach } = this.#nearness;
    const before = this.#sinceClear ?? 0;
    const keepsAll = !hasOthers || before + nextClear <= BRIDGED;
    const passed = this.#waiting.splice(0, count);
    for (const [at, frame] of passed.entries()) {
      const isOwn = keepsAll || before + at < reach || nextClear - at <= this.#leadIn;
      this.#dictation.push(isOwn ? frame : SILENCE);
    }
    this.#sinceClear = before + passed.length;
  }

  get #leadIn(): number {
    return this.#nearness.hasOthers ? LEAD_IN_AMONG_OTHERS : LEAD_IN;
  }
}
