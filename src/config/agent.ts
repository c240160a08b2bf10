import type { JsonObject } from '../base/json.ts';
import type { EngineName } from '../protocol/events.ts';
import type { Colours } from '../protocol/faces.ts';
import type { Look } from '../protocol/look.ts';

/** `operator` is the operator's own files and flags. Only they may run a command, or name an address that is private or gets their keys. */
export type Origin = 'operator' | 'network';

/** What every outside format becomes. It is plain JSON, whole: nothing later reads files or variables. */
export interface Agent {
  name: string;
  origin: Origin;
  /** Only an agent that the API stores has one. It rises with each change. */
  revision?: number;
  /** A built-in presenter's id, or an imported face's. */
  avatar: string;
  colours?: Colours;
  look?: Look;
  /** Sites that may embed it. Naming any publishes a profile, unless it is private. */
  origins?: string[];
  /** Only the operator's own server may start a session with it. */
  isPrivate?: boolean;
  /** Its conversations are erased when they end. */
  isKiosk?: boolean;
  /** Whether a visitor's page may put words in the presenter's mouth. */
  pageSay?: boolean;
  /** The names that placeholders may use, each with its default. A blank default is none. */
  variables?: Record<string, string>;
  /** Set once one visitor's values have been filled into what the model is told. */
  isPersonal?: boolean;
  /** An IANA name. */
  timeZone?: string;
  /** What its visitors may spend in a day, where that is not the default. */
  caps?: Caps;
  instruction: string;
  /** A BCP 47 tag. Without it, Compere's own lines are English and the model is left to choose. */
  language?: string;
  greeting?: string;
  suggestions: string[];
  /** Words and names to listen for, beside those that Compere finds itself. */
  vocabulary?: string[];
  /** Respellings for the voice alone, by the word as it is written. */
  pronunciations?: Record<string, string>;
  /** Null never times out. */
  idleMinutes: number | null;
  /** UNITH's names: open conversation (the default), answers from documents, and text to talk. */
  mode?: 'oc' | 'doc_qa' | 'ttt';
  /** Absolute paths. */
  documents?: string[];
  engine: EngineName;
  /** The most tokens in one prompt. Without it, what suits the provider. */
  contextTokens?: number;
  /** Rounds of tool calls in one reply. */
  maxSteps: number;
  model: ModelChoice;
  /** Answers when `model` fails. */
  fallbackModel?: ModelChoice;
  hearing: HearingChoice;
  voice: VoiceChoice;
  servers: ServerEntry[];
  webhooks: WebhookEntry[];
  pageTools?: PageToolEntry[];
  /** Whether the presenter may end the conversation. */
  canEnd?: boolean;
  /** Whether the model may ask for a person. */
  handover?: boolean;
  analysis?: AnalysisRequest;
  /** Whether the model is told of a visitor's earlier conversations. */
  memory?: boolean;
  /** Markdown that a visitor must accept first. */
  terms?: string;
}

/** -1 is no cap. */
export type Cap = Partial<Record<'sessions' | 'minutes' | 'turns' | 'tokens', number>>;
export type Caps = Partial<Record<'agent' | 'address', Cap>>;

export type ModelChoice = EmbeddedModelChoice | RemoteModelChoice;

export interface EmbeddedModelChoice {
  provider: 'embedded';
  /** A built-in model's name or a GGUF file's absolute path. Without it, the best that can be had. */
  name?: string;
  maxTokens?: number;
}

export const REMOTE_PROVIDERS = [
  'openai',
  'azure',
  'anthropic',
  'google',
  'groq',
  'bedrock',
  'ollama',
  'compatible',
] as const;
export type RemoteProvider = (typeof REMOTE_PROVIDERS)[number];

export interface RemoteModelChoice {
  provider: RemoteProvider;
  origin: Origin;
  /** Only a `compatible` server may leave it out; the first model that it lists is then used. */
  name?: string;
  baseUrl?: string;
  apiKey?: string;
  maxTokens?: number;
  azure?: { resourceName?: string; apiVersion?: string };
  aws?: { region: string; accessKeyId?: string; secretAccessKey?: string; sessionToken?: string };
}

export type SpeechProvider = 'compatible' | 'openai' | 'groq' | 'deepgram' | 'elevenlabs';

/** A service that hears or speaks. */
export interface SpeechEndpoint {
  provider: SpeechProvider;
  origin: Origin;
  baseUrl: string;
  apiKey?: string;
  model?: string;
  /** The agent's. */
  language?: string;
}

export type HearingChoice = { provider: 'embedded' } | SpeechEndpoint;
export type VoiceChoice = EmbeddedVoiceChoice | RemoteVoiceChoice;
export type RemoteVoiceChoice = SpeechEndpoint & { voice?: string };

export interface EmbeddedVoiceChoice {
  provider: 'embedded';
  voice: string;
  /** Nobody chose it and it serves one person, so a better one may be used if that keeps up. */
  isDefault?: true;
}

export interface ToolPolicy {
  origin: Origin;
  /** Undefined allows all. */
  allowedTools?: string[];
  approval: 'never' | 'sometimes' | 'always';
  /** Seconds that a call may go without a result or progress. */
  timeout: number;
  /** Arguments that the operator sets, in each tool that has a parameter of that name. */
  fixedArguments?: JsonObject;
  /** Whether structured results are laid out on the screen. By default only the operator sees them. */
  showData?: boolean;
}

/** An address, and the headers that go with each request to it. */
export interface Endpoint {
  url: string;
  /** With `authToken` and `api_key` folded in. */
  headers: Record<string, string>;
  /** Set once the headers hold one visitor's values. Their id and name are not among the secrets. */
  personal?: { secrets: string[] };
}

export interface ServerEntry extends ToolPolicy {
  /** The namespace. Without it, the server's own name. */
  name?: string;
  /** Whether all conversations may use one session or process. */
  shared: boolean;
  /** Skips the 2026 probe, for servers that it upsets. */
  legacy: boolean;
  transport: StdioTransport | HttpTransport;
}

export interface StdioTransport {
  kind: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Absolute. */
  cwd: string;
}

export interface HttpTransport extends Endpoint {
  kind: 'http';
  oauth?: OAuthSettings;
}

export interface OAuthSettings {
  grant: 'authorization_code' | 'client_credentials';
  clientId?: string;
  clientSecret?: string;
  /** The URL of a Client ID Metadata Document. */
  clientMetadataUrl?: string;
  scope?: string;
}

export interface WebhookEntry extends PageToolEntry, Endpoint {}

/** A tool that the operator declares, and that the site's own page runs. */
export interface PageToolEntry extends ToolPolicy {
  name: string;
  description: string;
  /** JSON Schema of the arguments. */
  parameters: JsonObject;
}

/** What is to be made of each conversation when it ends. */
export interface AnalysisRequest {
  summary: boolean;
  /** A JSON Schema for each. */
  fields: Record<string, JsonObject>;
}
