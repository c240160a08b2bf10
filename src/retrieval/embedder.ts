/** Turns a text into a vector of length one. Texts of like meaning point the same way. */
export interface Embedder {
  /** Names the folder of its cached vectors, so it changes whenever they would. */
  readonly id: string;
  readonly dimensions: number;
  /** It reads at most the first `tokens` of the text. */
  embed(text: string, tokens: number, signal: AbortSignal): Promise<Float32Array>;
  close(): Promise<void>;
}
