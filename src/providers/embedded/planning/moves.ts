import type { JsonObject } from '../../../base/json.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import type { Chooser } from './chooser.ts';

export interface Call {
  tool: ListedTool;
  /** Without them, the model fills in the call. */
  values?: JsonObject;
  /** The change that this call reads for. The model names the thing as if it were making that change. */
  before?: ListedTool;
  /** Whether a missing value is worth a question. If not, the call is dropped. */
  mayAsk?: boolean;
}

export type Move = Call | 'say' | 'passages';

/**
 * A plan yields what to try. A call that was made comes back as its step, and a move that failed its checks
 * as nothing. Speech that passes them ends the turn. If the plan runs out, the reply declines.
 */
export type Plan<Outcome = void> = AsyncGenerator<Move, Outcome, Step | undefined>;

/** What a plan works with. */
export interface Situation {
  chooser: Chooser;
  tools: readonly ListedTool[];
  evidence: Evidence;
  /** The steps of this turn that have come back to the plan so far. */
  steps: readonly Step[];
}

/** After any other error, such as a time-out, a second try might do the thing twice. */
export function blamesValues({ text }: Step): boolean {
  return /not found|no such|could not find|not exist|invalid/i.test(text);
}
