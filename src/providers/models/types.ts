import type { JSONObject, LanguageModelV3, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { Clock, Ms } from '../../base/clock.ts';
import type { Warn } from '../../base/errors.ts';
import type { Fetch } from '../../base/http.ts';

export interface ModelContext {
  /** `preconnect` opens a connection to an address, unless one is waiting. */
  fetch: Fetch & { preconnect?(address: string): void };
  clock: Clock;
  warn: Warn;
}

/** `gemini` is the subset that Gemini takes; `openapi` is the same with `nullable` for a null type. */
export type SchemaStyle = 'json-schema' | 'gemini' | 'openapi';

/** How one provider's model differs from the rest. The adapter itself names no provider. */
export interface Quirks {
  /** The SDK's key for this provider's options and opaque fields. */
  namespace: string;
  /** Sent with every request. */
  options: JSONObject;
  /** Turns thinking off or down. Given up if the provider rejects it. */
  leastThinking?: JSONObject;
  /** Marks the end of a prefix that is worth caching. Given up if the provider rejects it. */
  cachePoint?: SharedV3ProviderOptions;
  /** Stands in for the signature of a call that another model made. */
  unsignedCall?: SharedV3ProviderOptions;
  /** Asks for token counts. Given up if the provider rejects it. */
  usageOption?: JSONObject;
  /** The most tokens in a reply, and the option that carries it if the usual one was refused. */
  cap?: { tokens: number; option?: string };
  /** The option that carries the cap on a reply, for models that refuse the usual one. */
  otherCapOption?: string;
  lowestCap: number;
  /** It streams Chat Completions, whose calls we put together ourselves. */
  chatCompletions: boolean;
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

export interface Connection {
  model: LanguageModelV3;
  baseUrl: string;
  quirks: Quirks;
}
