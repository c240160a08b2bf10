import type { Ms } from '../base/clock.ts';
import { hashOf } from '../base/tokens.ts';
import type { Agent } from '../config/agent.ts';
import type { SessionInfo } from '../protocol/api/sessions.ts';
import type { Role } from '../protocol/events.ts';
import type { Face } from '../protocol/faces.ts';
import type { SessionRow } from '../store/sessions.ts';
import type { Vault } from '../store/vault.ts';
import type { SessionSpec } from './spec.ts';

/** The part of a spec that holds no secret, and so can be read for each request with nothing to decrypt. */
type Terms = Omit<SessionSpec, 'source' | 'visitor' | 'wait'> & { info: SessionInfo };

/** The rest. Only a session that the API started keeps its token, since the API may be asked for its link again. */
interface Sealed extends Pick<SessionSpec, 'visitor'> {
  recipe: SessionSpec['source'];
  token?: string;
}

/** A stored session: a conversation that can be reached by a link, on whichever node it is. */
export interface Session extends Terms {
  id: string;
  row: SessionRow;
}

export async function toRow(
  { source, visitor, wait, ...terms }: SessionSpec,
  start: { info: SessionInfo; token: string; now: Ms } & Pick<SessionRow, 'node' | 'link'>,
  vault: Vault,
): Promise<SessionRow> {
  const { info, token, now, node, link } = start;
  const id = info.session_id;
  const sealed: Sealed = { recipe: source, visitor, token: terms.startedBy === 'api' ? token : undefined };
  return {
    ...{ id, node, link },
    hash: hashOf(token),
    agent: info.agent_id,
    address: (terms.startedBy === 'visitor' && terms.account?.address) || null,
    alone_since: now,
    leaves_at: wait.arrival === undefined ? null : now + wait.arrival,
    patience: wait.absence ?? null,
    moves: 0,
    person: null,
    terms: JSON.stringify({ ...terms, info } satisfies Terms),
    sealed: await vault.seal(`session ${id}`, sealed),
  };
}

export function sessionOf(row: SessionRow): Session {
  const terms: Terms = JSON.parse(row.terms);
  return { ...terms, id: row.id, row };
}

export function termsWith({ id: _, row: __, ...terms }: Session, change: Partial<Terms>): string {
  return JSON.stringify({ ...terms, ...change } satisfies Terms);
}

export async function unseal({ id, row }: Session, vault: Vault) {
  const { recipe: source, visitor, token } = await vault.unseal<Sealed>(`session ${id}`, row.sealed);
  return { source, visitor, token };
}

export function describe(id: string, agent: Agent, face: Face, role: Role, now: Ms): SessionInfo {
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
