import type { Ms } from '../base/clock.ts';
import type { Flow, Stage } from '../base/flow.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';

/** Mono, 16-bit, at `MICROPHONE_RATE`. */
export type Pcm = Int16Array;

export const FRAME_SAMPLES = 512;
export const FRAME_DURATION: Ms = (1000 * FRAME_SAMPLES) / MICROPHONE_RATE;

export function frames(duration: Ms): number {
  return Math.round(duration / FRAME_DURATION);
}

export interface JudgedFrame {
  samples: Pcm;
  /** The probability that someone is speaking. */
  voice: number;
}

export interface Detector {
  /** Takes frames of `FRAME_SAMPLES` and gives each back, in order, judged. One call is one microphone. */
  detect: Stage<Flow<Pcm>, JudgedFrame>;
}

/** The recognition of one utterance, which may have pauses in it. */
export interface Dictation {
  push(frame: JudgedFrame): void;
  /** All the words in the audio so far. More audio, and more such calls, may follow. */
  words(signal: AbortSignal): Promise<string>;
  /** Nothing of this utterance may show up in the next. */
  end(): void;
}

/** `onWords` gets all the words so far whenever they look settled, which may be before the speaker stops. */
export type Dictate = (onWords: (text: string) => void) => Dictation;

export interface Recognizer {
  /** The words in a clip of any length; empty if there are none. */
  transcribe(clip: Pcm, signal: AbortSignal): Promise<string>;
  /** Streaming recognisers only: serves one microphone, an utterance at a time, until `signal` aborts. */
  listen?(signal: AbortSignal): Dictate;
}

/** Tells from how speech sounds whether the speaker has finished. */
export interface TurnJudge {
  /** The probability that the turn is over, from its last eight seconds. */
  judge(clip: Pcm, signal: AbortSignal): Promise<number>;
}

export interface Hearing {
  detector: Detector;
  recognizer: Recognizer;
  judge?: TurnJudge;
}
