/** What one piece of model-written code may use. Time spent waiting on a tool or a person is not counted. */
export const LIMITS = {
  memoryBytes: 256 * 1024 * 1024,
  /** QuickJS must notice deep recursion before the thread's own stack runs out. */
  stackBytes: 256 * 1024,
  computeMs: 10_000,
  printedCharacters: 100_000,
  /** Of the arguments of one call out of the sandbox. */
  requestCharacters: 1_000_000,
  requests: 200,
};

export type Limits = typeof LIMITS;
