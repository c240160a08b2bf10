import type { Pcm } from '../../../hearing/types.ts';

/** Mean squares of 16-bit samples. Below the first (-72 dBFS) nothing is audible. */
const INAUDIBLE = 8 ** 2;
/** A background louder than this (-40 dBFS) could hide speech, so the model hears all of it. */
const LOUDEST_BACKGROUND = 328 ** 2;
/** A frame this much above the background, 2 dB, may be the start of something. */
const MARGIN = 1.6;

/** The model has to be this sure, for this many frames on end, before it may rest. */
const NOT_VOICE = 0.15;
const FRAMES_TO_REST = 8;

/** Passes what lies above about 200 Hz, since rumble swings too widely to have a level. */
const RUMBLE_FILTER = 0.92;

/** The background level of one band. It falls quickly and rises slowly. */
class Background {
  #level = INAUDIBLE / MARGIN;

  covers(energy: number): boolean {
    return energy <= Math.max(INAUDIBLE, this.#level * MARGIN);
  }

  learn(energy: number): void {
    const ceiling = Math.min(this.#level * 1.1 + 1, LOUDEST_BACKGROUND);
    this.#level = Math.min(this.#level + (energy - this.#level) * 0.2, ceiling);
  }
}

/**
 * Tells when one microphone carries only its usual background, so that the model need not run.
 * It never decides that there is speech, and it learns the background only where the model heard none.
 */
export class SilenceGate {
  /** Vowels stand out in the first band, and hissed consonants in the second. */
  readonly #body = new Background();
  readonly #hiss = new Background();
  #energy = { body: 0, hiss: 0 };
  #last = { sample: 0, filtered: 0 };
  #calmFrames = FRAMES_TO_REST;

  /** Call for every frame, in order, and follow with `heard`. */
  isSilent(frame: Pcm): boolean {
    let { sample: previous, filtered } = this.#last;
    let body = 0;
    let hiss = 0;
    for (let i = 0; i < frame.length; i++) {
      const sample = frame[i] ?? 0;
      const step = sample - previous;
      filtered = RUMBLE_FILTER * (filtered + step);
      body += filtered * filtered;
      hiss += step * step;
      previous = sample;
    }
    // A filter left to decay through digital silence reaches subnormal numbers, which are slow.
    this.#last = { sample: previous, filtered: Math.trunc(filtered) };
    this.#energy = { body: body / frame.length, hiss: hiss / frame.length };
    return (
      this.#calmFrames >= FRAMES_TO_REST &&
      this.#body.covers(this.#energy.body) &&
      this.#hiss.covers(this.#energy.hiss)
    );
  }

  /** `voice` is the verdict on the frame last shown to `isSilent`. */
  heard(voice: number): void {
    this.#calmFrames = voice < NOT_VOICE ? this.#calmFrames + 1 : 0;
    if (this.#calmFrames < FRAMES_TO_REST) return;
    this.#body.learn(this.#energy.body);
    this.#hiss.learn(this.#energy.hiss);
  }
}
