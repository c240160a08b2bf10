/** Only JSON text crosses into or out of the sandbox, so no host object can be reached from it. */
export type ToSandbox =
  /** `additions` is merged into the `context` global, a level deep. */
  | { type: 'run'; code: string; tools: string[]; additions: string }
  | { type: 'answer'; id: number; ok: boolean; json: string };

export type FromSandbox =
  | { type: 'request'; id: number; json: string }
  /** `spoiled` means that the sandbox cannot be trusted with more code. */
  | { type: 'done'; printed: string; error?: string; spoiled?: boolean };
