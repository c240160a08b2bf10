import { CompereError, type Warn } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { Agent, ServerEntry } from './agent.ts';
import { type AssemblyContext, assemble } from './assemble.ts';
import { withDemo } from './demo.ts';
import { Field } from './field.ts';
import type { Layer } from './layer.ts';
import { readProfile } from './profiles.ts';
import type { ServedConfig } from './served.ts';
import { readSettings } from './settings.ts';

export interface AgentRequest extends Pick<AssemblyContext, 'faces'> {
  name: string;
  /** A profile's keys, and UNITH's `chat_model_settings`. */
  body: JsonObject;
  /** What it takes from the default profile: all that it leaves out, or only who hears, thinks and speaks. */
  inherits: 'everything' | 'providers';
  /** The paths of its uploads. */
  documents?: string[];
  warn: Warn;
}

/** A part of a request. Nothing in it is expanded, and it can name no command or file. */
export function requestField(value: unknown, warn: Warn = () => {}, servers?: ServerEntry[]): Field {
  return Field.root(value, { label: 'The request', origin: 'network', folder: '', servers, warn });
}

/** The agent that a request describes. */
export async function readRequest(request: AgentRequest, config: ServedConfig): Promise<Agent> {
  const { name, body, documents, faces, warn } = request;
  const { chat_model_settings = null, description: _, ...profile } = body;
  const { model, maxTokens } = await readSettings(requestField({ chat_model_settings }, warn));
  const layer = await readProfile(requestField(profile, warn, config.servers));
  const outranked = model?.account
    ? (layer.model?.baseUrl ?? layer.model?.name)
    : model?.name && layer.model?.name;
  outranked?.warn('has no effect beside chat_model_settings. Remove one of the two.');
  const own = [{ model, maxTokens, documents: documents?.length ? documents : undefined }, layer];
  const layers = withDemo([...own, inherited(request, config, own)]);
  return assemble(name, 'network', layers, { ...config.context, faces });
}

function inherited({ inherits, warn }: AgentRequest, { defaults }: ServedConfig, own: Layer[]): Layer {
  if (defaults instanceof CompereError) throw defaults;
  const { model, fallbackModel, stt, tts, voice, servers } = defaults;
  if (inherits === 'providers') {
    return { model, fallbackModel, stt, tts, voice: tts?.name || tts?.baseUrl ? voice : undefined };
  }
  if (own.some((layer) => layer.servers)) return defaults;
  // The default profile may be for the operator's own desk, and this session is a visitor's.
  const listed = servers?.filter(({ allowedTools }) => allowedTools);
  if (listed?.length !== servers?.length) {
    warn("The default profile's servers that have no allowed_tools are left out. Name them in `tools`.");
  }
  return { ...defaults, servers: listed };
}
