import type { Definition } from '../../agents/definitions.ts';
import { CompereError, explain } from '../../base/errors.ts';
import type { Agent, ServerEntry } from '../../config/agent.ts';
import { isPublished } from '../../config/served.ts';
import { masked } from '../../config/write-only.ts';
import type { AgentView } from '../../protocol/api/agents.ts';
import { modelName } from '../../sessions/session.ts';
import { type Call, iso } from './endpoint.ts';

/** The keys of a view that are ours, and that a client may send back with the rest. */
export const READ_ONLY = [
  'id',
  'source',
  'created_at',
  'updated_at',
  'url',
  'in_effect',
  'fault',
  'warnings',
];

/** Of the agent in the path. */
export async function viewOfAgent(call: Call): Promise<AgentView> {
  const profile = call.agents.profile(call.id);
  return profile
    ? viewOfProfile(profile, call)
    : viewOfDefinition(await call.agents.definition(call.id), call);
}

export async function viewOfDefinition(definition: Definition, { agents }: Call): Promise<AgentView> {
  const { id, name, revision, body, createdAt, updatedAt } = definition;
  const warnings: string[] = [];
  const state = await agents
    .build(definition, (message) => void warnings.push(message))
    .then(
      (agent) => ({ in_effect: inEffect(agent) }),
      (error) =>
        error instanceof CompereError && error.code === 'usage'
          ? { fault: explain(error) }
          : Promise.reject(error),
    );
  return {
    ...masked(body),
    ...{ id, name, revision, warnings, ...state },
    source: 'api',
    runtime_kind: 'managed_agent',
    created_at: iso(createdAt),
    updated_at: iso(updatedAt),
  };
}

/** Its commands, addresses and keys stay on the server. */
export function viewOfProfile(agent: Agent, { url }: Call): AgentView {
  const { name, instruction, greeting, language, origins, suggestions, engine, mode } = agent;
  const loadedAt = iso(performance.timeOrigin);
  return {
    ...{ id: name, name, instruction, greeting, language, origins, suggestions, engine, mode },
    ...inEffect(agent),
    in_effect: inEffect(agent),
    colours: agent.colours,
    theme: agent.look?.theme,
    font: agent.look?.font,
    logo_url: agent.look?.logoUrl,
    title: agent.look?.title,
    vocabulary: agent.vocabulary,
    pronunciations: agent.pronunciations,
    kiosk: agent.isKiosk,
    terms: agent.terms,
    can_end: agent.canEnd,
    handover: agent.handover,
    analysis: agent.analysis,
    memory: agent.memory,
    page_tools: agent.pageTools?.map(policyOf),
    page_say: agent.pageSay,
    time_zone: agent.timeZone,
    idle_timeout: agent.idleMinutes ?? -1,
    tools: agent.servers.map(policyOf),
    webhooks: agent.webhooks.map(policyOf),
    url: isPublished(agent) ? `${url}/a/${encodeURIComponent(name)}` : undefined,
    source: 'config',
    runtime_kind: 'managed_agent',
    revision: 0,
    created_at: loadedAt,
    updated_at: loadedAt,
    warnings: [],
  };
}

export function policyOf({
  name,
  allowedTools,
  approval,
}: Pick<ServerEntry, 'name' | 'allowedTools' | 'approval'>) {
  return { name, allowed_tools: allowedTools, require_approval: approval };
}

function inEffect(agent: Agent) {
  return { avatar_id: agent.avatar, voice_profile_id: agent.voice.voice ?? '', llm_model: modelName(agent) };
}
