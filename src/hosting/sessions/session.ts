import type { JsonObject } from '../../base/json.ts';
import type { Agent } from '../../config/agent.ts';
import type { SessionInfo } from '../../protocol/api/sessions.ts';
import type { Role } from '../../protocol/events.ts';
import type { Face } from '../../protocol/faces.ts';
import type { SessionRow } from '../../store/sessions.ts';

/** How any node can make a session's agent again. A session with none lives and dies with its node. */
export type Recipe = { agent: string } | { request: JsonObject };

/** What is stored sealed, since a request may hold keys. */
export interface Kept {
  recipe: Recipe;
  /** Only of a session that the API started, which may be asked for its link again. */
  token?: string;
}

export interface Terms {
  info: SessionInfo;
  /** The other sites whose pages may frame it or connect to it. */
  sites: readonly string[];
  /** Whether the console may frame it. */
  fromApi: boolean;
  /** It ends soon when it is idle, and its log is then erased. */
  isKiosk: boolean;
}

/** A conversation that can be reached by a link, on whichever node it is. */
export interface Session extends Terms {
  id: string;
  role: Role;
  row: SessionRow;
}

export function sessionOf(row: SessionRow): Session {
  const terms: Terms = JSON.parse(row.terms);
  return { ...terms, id: row.id, role: terms.info.user_id, row };
}

export function describe(id: string, agent: Agent, face: Face, role: Role, now: number): SessionInfo {
  return {
    session_id: id,
    agent_id: agent.name,
    metis_model: modelName(agent),
    state: 'running',
    start_time: new Date(now).toISOString(),
    idle_timeout: agent.idleMinutes === null ? -1 : Math.ceil(agent.idleMinutes),
    user_id: role,
    avatar: { id: face.id, name: face.name },
  };
}

export function modelName({ model }: Agent): string {
  return model.name ? `${model.provider}/${model.name}` : model.provider;
}
