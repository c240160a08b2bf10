import type { Ms } from '../base/clock.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';

/** Mono, 16-bit, at `MICROPHONE_RATE`. */
export type Pcm = Int16Array;

export const FRAME_SAMPLES = 512;
export const FRAME_DURATION: Ms = (1000 * FRAME_SAMPLES) / MICROPHONE_RATE;

export function frames(duration: Ms): number {
  return Math.round(duration / FRAME_DURATION);
}

/** Once someone is speaking, a frame whose `voice` reaches this is still their speech. */
export const STILL_VOICED = 0.35;
/** Speech begins at this. Being above `STILL_VOICED`, it keeps a wavering voice from flickering. */
export const VOICE_ON = 0.5;

export interface JudgedFrame {
  samples: Pcm;
  /** The probability that someone is speaking. */
  voice: number;
}

export interface Watcher {
  signal: AbortSignal;
  onFrame(frame: JudgedFrame): void;
  /** No frame follows an error. */
  onError(error: unknown): void;
}

export interface Detector {
  /**
   * Serves one microphone. Each frame of `FRAME_SAMPLES` that is pushed comes back judged, in order.
   * Most frames are silence, and by a callback they can come back at once, without the cost of a promise.
   */
  watch(watcher: Watcher): { push(samples: Pcm): void };
}

/** What the visitor is likely to say next. It is taken once, when an utterance begins. */
export interface Expectation {
  /** Names and values to listen for, the likeliest first. */
  phrases: readonly string[];
  /** Set when the presenter has just asked for a number. `digits` is its length, if the question gave one. */
  number?: { digits?: number };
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
export type Dictate = (onWords: (text: string) => void, expectation?: Expectation) => Dictation;

export interface Recognizer {
  /** The words in a clip of any length; empty if there are none. */
  transcribe(clip: Pcm, signal: AbortSignal, expectation?: Expectation): Promise<string>;
  /** Streaming recognisers only: serves one microphone, an utterance at a time, until `signal` aborts. */
  listen?(signal: AbortSignal): Dictate;
}

export interface Hearing {
  detector: Detector;
  recognizer: Recognizer;
}
