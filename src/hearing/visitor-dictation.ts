import { type MeasuredFrame, type Nearness, REACH } from './nearness.ts';
import { type Dictation, FRAME_SAMPLES, frames, STILL_VOICED, VOICE_ON } from './types.ts';

/** Kept from before the voice is noticed, for soft first sounds. */
const LEAD_IN = frames(320);
/** Where others talk, this much is kept before and after the visitor's clear syllables, and any gap this short. */
const BEFORE = frames(192);
const AFTER = frames(96);
const BRIDGED = frames(512);
/** Beyond this, hearing an utterance again from its start would cost too much. */
const LONGEST_REDONE = frames(20_000);

const SILENCE = { samples: new Int16Array(FRAME_SAMPLES), voice: 0 };

/**
 * Dictation with other people's talk left out. Whose a faint voice is may only be known later, so sound
 * is passed on as it comes, and the utterance is dictated afresh if that turns out to have been wrong.
 */
export class VisitorDictation implements Dictation {
  readonly #begin: () => Dictation;
  readonly #nearness: Nearness;
  readonly #frames: MeasuredFrame[];
  /** For each frame, whether the dictation was given it. */
  #given: boolean[] = [];
  #dictation: Dictation;
  #hadOthers: boolean;

  /** `before` is what the microphone heard just before the utterance was noticed. */
  constructor(begin: () => Dictation, nearness: Nearness, before: readonly MeasuredFrame[]) {
    this.#begin = begin;
    this.#nearness = nearness;
    this.#frames = [...before];
    this.#hadOthers = nearness.hasOthers;
    this.#dictation = this.#dictate(before.map((_, at) => at >= before.length - LEAD_IN));
  }

  push(frame: MeasuredFrame): void {
    this.#hadOthers ||= this.#nearness.hasOthers;
    if (this.#frames.length <= LONGEST_REDONE) {
      this.#frames.push(frame);
      this.#given.push(true);
    }
    this.#dictation.push(frame);
  }

  words(signal: AbortSignal): Promise<string> {
    if (this.#frames.length <= LONGEST_REDONE) {
      const own = this.#ownFrames();
      if (this.#frames.some((frame, at) => isVoiced(frame) && own[at] !== this.#given[at])) {
        this.#dictation.end();
        this.#dictation = this.#dictate(own);
      }
    }
    return this.#dictation.words(signal);
  }

  end(): void {
    this.#dictation.end();
  }

  #dictate(given: boolean[]): Dictation {
    const dictation = this.#begin();
    const first = given.indexOf(true);
    for (const [at, frame] of this.#frames.entries())
      if (at >= first) dictation.push(given[at] ? frame : SILENCE);
    this.#given = given;
    return dictation;
  }

  /** For each frame, whether it may be the visitor's. Only the stretches between clear syllables are in doubt. */
  #ownFrames(): boolean[] {
    const all = this.#frames;
    const clear = all.flatMap((frame, at) => (this.#nearness.isClear(frame) ? [at] : []));
    const own = all.map(() => true);
    if (clear.length === 0) return this.#given;
    let from = 0;
    for (const to of [...clear, all.length]) {
      const [isFirst, isLast] = [from === 0, to === all.length];
      const stretch = all.slice(from, to);
      const isBridged = !isFirst && !isLast && stretch.length <= BRIDGED;
      if (!isBridged && (this.#hadOthers || stretch.filter(isVoiced).length > REACH))
        own.fill(false, isFirst ? 0 : from + AFTER, isLast ? to : Math.max(0, to - BEFORE));
      else if (isFirst) {
        // Voice that led up to the first clear syllable is a soft start.
        const start = all.slice(0, to).findLastIndex(({ voice }) => voice < VOICE_ON) + 1;
        own.fill(false, 0, Math.max(0, Math.min(start - LEAD_IN, this.#given.indexOf(true))));
      }
      from = to + 1;
    }
    return own;
  }
}

function isVoiced({ voice }: MeasuredFrame): boolean {
  return voice >= STILL_VOICED;
}
