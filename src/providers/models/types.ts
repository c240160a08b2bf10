import type {
  JSONObject,
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import type { Clock, Ms } from '../../base/clock.ts';
import type { Warn } from '../../base/errors.ts';
import type { Stage } from '../../base/flow.ts';
import type { Fetch } from '../../base/http.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Opaque, TextPart } from '../../reasoning/model.ts';

export interface ModelContext {
  /** `preconnect` opens a connection to an address, unless one is waiting. */
  fetch: Fetch & { preconnect?(address: string): void };
  clock: Clock;
  warn: Warn;
}

/** `narrow` is the subset that Gemini and Ollama read; `openapi` is the same with `nullable` for a null type. */
type SchemaStyle = 'json-schema' | 'narrow' | 'openapi';

/** How one provider's model differs from the rest. The adapter itself names no provider. */
export interface Quirks {
  /** The key for this provider's options and opaque fields. */
  namespace: string;
  /** Given to the SDK with every request. */
  options: JSONObject;
  /** Turns thinking off or down. Given up if the provider rejects it. */
  leastThinking?: JSONObject;
  /** Marks the end of a prefix that is worth caching. Given up if the provider rejects it. */
  cachePoint?: SharedV3ProviderOptions;
  /** Stands in for the signature of a call that another model made. */
  unsignedCall?: SharedV3ProviderOptions;
  /** Token counts come only if they are asked for. Given up if the provider rejects that. */
  asksForUsage?: boolean;
  /** It takes Gemini's `extra_content` back. */
  takesExtras?: boolean;
  /** The most tokens in a reply. */
  cap?: number;
  /** The name of the cap in Chat Completions. */
  capField?: 'max_tokens' | 'max_completion_tokens';
  lowestCap: number;
  schemaStyle: SchemaStyle;
  /** Property names must match `[a-zA-Z0-9_.-]{1,64}`. */
  plainPropertyNames: boolean;
  /** Tools are not strict only if they say so. */
  strictByDefault: boolean;
  mostTools: number;
  longestDescription: number;
  /** Call ids must be nine letters or digits. */
  shortCallIds: boolean;
  /** It refuses calls in the history of a request that has no tools. */
  callsNeedTools: boolean;
  /** It can be shown tools and forbidden to call them. */
  canForbidCalls: boolean;
  /** It refuses a user message straight after a tool result. */
  resultsNeedReply: boolean;
  /** The longest silence before the first output, and after it. */
  patience: { first: Ms; next: Ms };
  resultBudget: number;
}

export interface WireRequest {
  messages: LanguageModelV3Message[];
  tools: LanguageModelV3FunctionTool[];
  mayCall: boolean;
  quirks: Quirks;
}

/** A call as the provider wrote it. Without `arguments`, they could not be read. */
export interface WrittenCall {
  id: string | undefined;
  alias: string;
  arguments?: JsonObject;
  opaque?: Opaque;
}

/** Why a reply ended. `other` is a reason that we do not know, and `broken` is an error or none at all. */
export type Ending = 'stop' | 'length' | 'context' | 'filter' | 'other' | 'broken';

export interface End {
  type: 'end';
  ending: Ending;
  /** The provider's own word for it. */
  reason: string | undefined;
  /** The calls that were waiting for the end. */
  lastCalls: WrittenCall[];
  inputTokens?: number | null;
  outputTokens?: number | null;
}

/** What any API's stream comes to. */
export type Piece =
  | TextPart
  | { type: 'thought'; text: string; fields?: JsonObject; isLast: boolean }
  | { type: 'calling'; alias: string }
  | ({ type: 'call' } & WrittenCall)
  | { type: 'error'; error: unknown }
  | End;

/** One request in one API. It yields at each sign of life, with the pieces that came, if any. */
export type Wire = Stage<WireRequest, Iterable<Piece>>;

export interface Connection {
  /** The model's name at its provider. */
  name: string;
  wire: Wire;
  /** Loads the wire's SDK ahead of the first request. Start-up does not wait for that. */
  load?(): Promise<unknown>;
  baseUrl: string;
  quirks: Quirks;
}
