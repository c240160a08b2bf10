import type { RemoteProvider, ServerEntry, WebhookEntry } from './agent.ts';
import type { Field } from './field.ts';
import { numeric } from './values.ts';

/** What one source says of an agent. Choices that are checked only if they win keep their place. */
export interface Layer {
  avatar?: Field<string>;
  voice?: Field<string>;
  instruction?: string;
  greeting?: string;
  language?: string;
  suggestions?: string[];
  /** -1 never times out. */
  idleMinutes?: number;
  maxSteps?: number;
  maxTokens?: number;
  model?: ModelLayer;
  fallbackModel?: Field<string>;
  stt?: SpeechLayer;
  tts?: SpeechLayer;
  servers?: ServerEntry[];
  webhooks?: WebhookEntry[];
}

export interface SpeechLayer {
  name?: Field<string>;
  baseUrl?: Field<string>;
}

export interface ModelLayer extends SpeechLayer {
  /** Only `conversationSettings` has one. */
  account?: Account;
}

/** A provider named outright, and what belongs to that provider alone. */
export interface Account {
  provider: Field<RemoteProvider>;
  apiKey?: string;
  /** The address of an Azure resource, or of an Ollama or compatible server. */
  endpoint?: string;
  apiVersion?: string;
}

export const idleMinutes = numeric(
  'a number of minutes, or -1 for never',
  (value) => value >= 0 || value === -1,
);

/** A value with its place, if it was given. */
export function placed<Value>(field: Field, value: Value | undefined): Field<Value> | undefined {
  return value === undefined ? undefined : field.holding(value);
}
