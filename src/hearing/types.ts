import type { Flow, Stage } from '../base/flow.ts';

/** Mono, 16-bit, at `MICROPHONE_RATE`. */
export type Pcm = Int16Array;

/** 32 ms. */
export const FRAME_SAMPLES = 512;

export interface JudgedFrame {
  samples: Pcm;
  /** The probability that someone is speaking. */
  voice: number;
}

export interface Detector {
  /** Takes frames of `FRAME_SAMPLES` and gives each back, in order, judged. One call is one microphone. */
  detect: Stage<Flow<Pcm>, JudgedFrame>;
}

export interface Recognizer {
  /** The words in a clip of any length; empty if there are none. */
  transcribe(clip: Pcm, signal: AbortSignal): Promise<string>;
}
