import type { Ms } from '../base/clock.ts';
import type { Fact } from '../history/facts.ts';
import type { Model } from '../reasoning/model.ts';

/** Counts what a conversation spends. One that has no caps has no meter. */
export interface Meter {
  /** The same model, with each request counted. */
  counting(model: Model): Model;
  /** Sound that came from the microphone, and again each time that some is sent to be recognised. */
  countSound(length: Ms): void;
  /** Speech that the voice has made. */
  countSpeech(length: Ms): void;
  countFact(fact: Fact): void;
  /** Counts a typed turn or a `say`. False if there is none left. */
  takeTurn(): boolean;
}
