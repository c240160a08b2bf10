import { z } from 'zod';
import { EngineName } from '../protocol/events.ts';
import type { Look } from '../protocol/look.ts';
import type { Agent, RemoteProvider, ServerEntry, WebhookEntry } from './agent.ts';
import type { Field } from './field.ts';
import { resolvePath } from './home.ts';
import { numeric, oneOf } from './values.ts';

/** What one source says of an agent. Choices that are checked only if they win keep their place. */
export interface Layer
  extends Pick<Agent, 'colours' | 'origins' | 'caps' | 'documents' | 'contextTokens'>,
    Pick<Agent, 'isPrivate' | 'isKiosk' | 'pageSay' | 'variables' | 'timeZone'>,
    Look {
  engine?: Agent['engine'];
  pageTools?: Agent['pageTools'];
  canEnd?: boolean;
  handover?: boolean;
  analysis?: Agent['analysis'];
  memory?: boolean;
  terms?: string;
  mode?: Field<NonNullable<Agent['mode']>>;
  avatar?: Field<string>;
  voice?: Field<string>;
  instruction?: string;
  greeting?: string;
  language?: string;
  suggestions?: string[];
  vocabulary?: string[];
  pronunciations?: Record<string, string>;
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

interface SpeechLayer {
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

export const engine = z.enum(EngineName.options, `one of ${EngineName.options.join(', ')}`);

export const mode = oneOf('oc', 'doc_qa', 'ttt').describe(
  'Open conversation (the default), answers from documents only, or text to talk.',
);

/** Files and folders, made absolute. */
export function documentsAt(field: Field, paths: string[] | undefined): string[] | undefined {
  if (paths?.length && field.source.origin !== 'operator') {
    throw field.error(
      'names files, which cannot be done over the network.',
      'Upload them to the agent instead.',
    );
  }
  // A blank path would be the whole folder.
  if (paths?.some((path) => path.trim() === '')) throw field.error('has a blank path.', 'Remove it.');
  return paths?.map((path) => resolvePath(field.source.folder, path));
}

/** A value with its place, if it was given. */
export function placed<Value>(field: Field, value: Value | undefined): Field<Value> | undefined {
  return value === undefined ? undefined : field.holding(value);
}
