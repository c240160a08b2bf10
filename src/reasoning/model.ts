import type { Stage } from '../base/flow.ts';
import type { JsonObject } from '../base/json.ts';

/** Provider fields, such as thought signatures, that must go back exactly as they came. */
export type Opaque = JsonObject;

/** Tools are named `server/tool` on this side of a `Model`. Legal aliases are the adapter's business. */
export interface OfferedTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
  /** Whether its source says that it changes nothing. */
  readOnly?: boolean;
}

export interface TextPart {
  type: 'text';
  text: string;
  opaque?: Opaque;
}

export interface ReasoningPart {
  type: 'reasoning';
  text: string;
  opaque?: Opaque;
}

export interface CallPart {
  type: 'call';
  id: string;
  tool: string;
  arguments: JsonObject;
  /** Set when the arguments were not one JSON object. The call is then answered with this, not run. */
  fault?: string;
  opaque?: Opaque;
}

export type Part = TextPart | ReasoningPart | CallPart;

export interface CallResult {
  id: string;
  tool: string;
  ok: boolean;
  text: string;
  /** The call is still running, and `text` only says so. */
  pending?: boolean;
  /** The person did not allow it. */
  denied?: boolean;
}

/** A short stretch of one of the agent's documents. */
export interface Passage {
  document: string;
  /** Such as "page 3", "row 12" or "Returns > Gifts". */
  place?: string;
  text: string;
}

/** The built-in tool that looks for more passages. */
export const SEARCH_DOCUMENTS = 'search_documents';

/** An assistant message with calls is always followed by one tool message that answers them all. */
export type Message =
  /** `time` is the date and time at which it was said, in the person's own zone. */
  | { role: 'user'; text: string; time?: string }
  | { role: 'assistant'; parts: Part[] }
  | { role: 'tool'; results: CallResult[] }
  /**
   * From Compere itself, such as news that a slow call has finished. One that quotes documents also has the
   * nearest `passages`, best first, for a model that judges each of them itself.
   */
  | { role: 'note'; text: string; passages?: readonly Passage[] };

export interface Prompt {
  system: string;
  messages: readonly Message[];
  tools: readonly OfferedTool[];
  /** `none` forbids calls but leaves the tools in the prompt, so that caches hold. */
  toolChoice: 'auto' | 'none';
  /** It may hold one visitor's details, so no copy of it may be kept on disk. */
  isPersonal?: boolean;
}

/** Text comes in pieces. Reasoning comes whole, and each call as soon as its arguments are whole. */
export type ModelEvent =
  | Part
  /** A call to this tool has begun, and its arguments are still being written. */
  | { type: 'calling'; tool: string }
  | { type: 'usage'; inputTokens: number; outputTokens: number };

export interface Model {
  /** For people, as `provider/name`. */
  readonly name: string;
  /** How many characters of one tool result it should be given at a time. */
  readonly resultBudget: number;
  /** Throws a `CompereError`, or the signal's reason. */
  generate: Stage<Prompt, ModelEvent>;
  /** Gets ready for prompts that start like this one. It is called often, and is cheap when all is ready. */
  preload?(prompt: Prompt, signal: AbortSignal): Promise<void>;
}
