/** The model wants the end of the previous frame before each frame. Without it, it hears nothing. */
export const CONTEXT_SAMPLES = 64;

/** The model's memory of one microphone is this many vectors of this length. */
export const LAYERS = 2;
export const LAYER_SIZE = 128;
export const STATE_SIZE = LAYERS * LAYER_SIZE;

/** The next frames of several microphones. Their memory travels with them, so the thread keeps none. */
export interface Batch {
  /** How many frames each microphone has. */
  counts: number[];
  /** For each microphone, its context and then its frames. */
  audio: Int16Array;
  /** Shape [microphones, STATE_SIZE]. */
  states: Float32Array;
}

export interface Verdicts {
  /** For each microphone, one for each frame. */
  voices: number[][];
  states: Float32Array;
}
