import { CompereError, type Warn } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { Agent } from './agent.ts';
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

/** The agent that a request describes. Nothing in it is expanded, and it can name no command or file. */
export async function readRequest(request: AgentRequest, config: ServedConfig): Promise<Agent> {
  const { name, body, documents, faces, warn } = request;
  const source = {
    label: 'The request',
    origin: 'network',
    folder: '',
    servers: config.servers,
    warn,
  } as const;
  const { chat_model_settings = null, ...profile } = body;
  const { model, maxTokens } = await readSettings(Field.root({ chat_model_settings }, source));
  const own = [
    { model, maxTokens, documents: documents?.length ? documents : undefined },
    await readProfile(Field.root(profile, source)),
  ];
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
