import type { AgentView, DefinedServer, ToolEntry, UsageView } from '../../../src/protocol/api/agents.ts';
import type { Colours } from '../../../src/protocol/faces.ts';

type Approval = DefinedServer['require_approval'];
export type Amount = keyof UsageView['today'];
export type Cap = 'daily' | 'daily_per_address';

export const APPROVALS: Record<Approval, string> = {
  sometimes: 'Ask until it is granted',
  always: 'Ask every time',
  never: 'Never ask',
};

/** An MCP server, a webhook tool or a page tool. */
export interface Entry extends ToolEntry {
  api_key?: string;
  headers?: Record<string, string>;
  fixed_arguments?: Record<string, unknown>;
  show_data?: boolean;
  disabled?: boolean;
  description?: string;
  parameters?: Parameter[] | Record<string, unknown>;
}

export interface Parameter {
  name?: string;
  type?: string;
  description?: string;
  required?: boolean;
  optional?: boolean;
}

export interface AnalysisField {
  type?: string;
  description?: string;
}

/** The keys that the editor has fields for. Any others, at any depth, pass through it untouched. */
export interface AgentSettings {
  name?: string;
  instruction?: string;
  greeting?: string;
  suggestions?: string[];
  avatar_id?: string;
  voice_profile_id?: string;
  colours?: Colours;
  theme?: string;
  font?: string;
  logo_url?: string;
  title?: string;
  language?: string;
  vocabulary?: string[];
  pronunciations?: Record<string, string>;
  llm_model?: string;
  chat_model_settings?: { provider?: string; llm_name?: string; api_key?: string; base_url?: string };
  engine?: string;
  mode?: string;
  idle_timeout?: number | string;
  origins?: string[];
  variables?: Record<string, unknown>;
  time_zone?: string;
  kiosk?: boolean;
  page_say?: boolean;
  can_end?: boolean;
  handover?: boolean;
  memory?: boolean;
  analysis?: boolean | { summary?: boolean; fields?: Record<string, AnalysisField> };
  terms?: string;
  limits?: Partial<Record<Cap, Partial<Record<Amount, number | string>>>>;
  tools?: Entry[];
  webhooks?: Entry[];
  page_tools?: Entry[];
}

export type Agent = AgentView & AgentSettings;

export function hasDemoTools({ tools, webhooks, page_tools }: AgentSettings): boolean {
  return !tools && !webhooks && !page_tools;
}

export function titleOf({ name, url = '' }: Entry): string {
  return name ?? URL.parse(url)?.host ?? 'Server';
}

export const identityOf = ({ name, url }: Entry) => `${name} ${url}`;

/** Where the API reports on an entry: it goes through the saved ones that are not disabled. */
export function placeOf(entry: Entry, { tools = [] }: AgentSettings): number {
  return tools
    .filter(({ disabled }) => !disabled)
    .findIndex((other) => identityOf(other) === identityOf(entry));
}

/** The operator's server that an entry refers to, if it does. */
export function definitionOf({ name, url }: Entry, defined: DefinedServer[] = []): DefinedServer | undefined {
  return url ? undefined : defined.find((server) => server.name === name);
}

/** An entry may make one of the operator's servers stricter, but not laxer. */
export function approvalsFor(definition?: DefinedServer): Approval[] {
  const all: Approval[] = ['never', 'sometimes', 'always'];
  return all.slice(all.indexOf(definition?.require_approval ?? 'never'));
}

export function approvalOf({ require_approval }: Entry, definition?: DefinedServer): Approval {
  const own = approvalsFor(definition).find((choice) => choice === require_approval);
  return own ?? definition?.require_approval ?? 'sometimes';
}

/** Undefined allows every tool. */
export function allowListOf(entry: Entry, definition?: DefinedServer): string[] | undefined {
  return entry.allowed_tools ?? definition?.allowed_tools;
}

/** An object with nothing left in it is left out too. */
export function pruned<Values extends object>(values: Values): Values | undefined {
  return Object.values(values).some((value) => value !== undefined) ? values : undefined;
}
