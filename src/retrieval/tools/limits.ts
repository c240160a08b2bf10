interface Size {
  count: number;
  /** As `tokensOf` estimates them. */
  tokens: number;
}

export interface ToolLimits {
  /** A catalogue of up to this size is offered whole. */
  whole: Size;
  /** What is offered of a larger one. The count includes Compere's own tools. */
  offer: Size;
  /** Whether a change of tools costs the model seconds. The offer then changes only for a clear best match. */
  isCostly: boolean;
}

/** For a model that reads some thirty tokens a second. It reads a list that never changes only once. */
export const TIGHT_LIMITS: ToolLimits = {
  whole: { count: 48, tokens: 9000 },
  offer: { count: 7, tokens: 800 },
  isCostly: true,
};

/** `budget` is the most tokens in one prompt. */
export function usualLimits(budget: number): ToolLimits {
  const tokens = Math.min(Math.max(budget / 3, 1500), 12_000);
  return { whole: { count: 32, tokens }, offer: { count: 16, tokens }, isCostly: false };
}
