import { FRAME_SAMPLES } from '../../../hearing/types.ts';

/** The model wants the end of the previous frame before each frame. Without it, it hears nothing. */
export const CONTEXT_SAMPLES = 64;
export const WINDOW_SAMPLES = CONTEXT_SAMPLES + FRAME_SAMPLES;

/** The model's memory of one microphone is two vectors of this length. */
export const STATE_SIZE = 128;

/** One frame from each of several microphones. The memory travels with it, so the thread keeps none. */
export interface Batch {
  /** Shape [microphones, WINDOW_SAMPLES]. */
  windows: Int16Array;
  /** Shape [2, microphones, STATE_SIZE]. */
  states: Float32Array;
}

export interface Verdicts {
  voices: Float32Array;
  states: Float32Array;
}
