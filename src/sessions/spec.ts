import { randomUUID } from 'node:crypto';
import type { AgentSource } from '../agents/registry.ts';
import { DAY, type Ms } from '../base/clock.ts';
import type { Agent } from '../config/agent.ts';
import { type ConversationSpec, PAGE } from '../runtime/runtime.ts';
import type { Account } from '../store/usage.ts';
import type { Vault } from '../store/vault.ts';

const PUBLIC_ARRIVAL: Ms = 30_000;
/** For a stranger who has gone from an agent that never times out. */
const LONGEST_ABSENCE = DAY;

/** All that any node needs to know in order to run a session. It is stored when the session starts. */
export interface SessionSpec extends ConversationSpec {
  source: AgentSource;
  /** A visitor at a public link, the API, the library's `startSession`, or `compere interactive start`. */
  startedBy: 'visitor' | 'api' | 'library' | 'command';
  /** An operator is trying the agent, so it is neither counted, capped nor analysed. */
  isTrial?: boolean;
  /** Whose daily caps it counts against. Without one, no cap refuses or ends it. */
  account?: Account;
  /** How long it waits for its first client, and for one who has gone. Otherwise only idleness ends it. */
  wait: { arrival?: Ms; absence?: Ms };
  /** What becomes of its log when it ends. */
  retention: 'keep' | 'erase';
  /** Whether it is told of its visitor's earlier conversations, and later ones of it. */
  isRemembered?: boolean;
  /** The other sites whose pages may frame it or connect to it. */
  sites: readonly string[];
}

/** What whoever starts a session says of it. The rest follows from the agent. */
export interface SessionRequest
  extends Pick<SessionSpec, 'source' | 'startedBy' | 'role' | 'visitor' | 'isTrial'> {
  /** A visitor's IP address. */
  client?: string;
  /** The hash of the share link that a visitor came by. */
  link?: string;
}

export async function specFor(agent: Agent, request: SessionRequest, vault: Vault): Promise<SessionSpec> {
  const { source, startedBy, role, visitor, isTrial } = request;
  return {
    ...{ source, startedBy, role, visitor, isTrial },
    channel: PAGE,
    account: await accountFor(request, vault),
    wait: waitFor(agent, startedBy),
    retention: agent.isKiosk ? 'erase' : 'keep',
    // An agent that was described for one session is never met again.
    isRemembered: Boolean(agent.memory && !agent.isKiosk && !isTrial && visitor?.id && 'agent' in source),
    sites: sitesFor(agent, role),
  };
}

export function sitesFor({ origins = [] }: Agent, role: SessionSpec['role']): string[] {
  return role === 'visitor' ? origins : [];
}

/** What stands for a signed-in visitor where the day's spending is counted. */
export function visitorKey(id: string, vault: Vault): Promise<string> {
  return vault.digest(`visitor ${id}`);
}

async function accountFor({ source, startedBy, client, visitor, isTrial }: SessionRequest, vault: Vault) {
  if (isTrial || startedBy === 'library' || startedBy === 'command') return undefined;
  let address: string = randomUUID();
  if (client !== undefined) address = await vault.digest(client);
  if (visitor?.id !== undefined) address = await visitorKey(visitor.id, vault);
  // An agent that was described for one session has no other visitors to share its day with.
  return { agent: 'agent' in source ? source.agent : address, address };
}

function waitFor({ idleMinutes, isKiosk }: Agent, startedBy: SessionSpec['startedBy']): SessionSpec['wait'] {
  const idle = idleMinutes === null ? undefined : idleMinutes * 60_000;
  if (startedBy === 'visitor')
    return { arrival: PUBLIC_ARRIVAL, absence: isKiosk ? PUBLIC_ARRIVAL : (idle ?? LONGEST_ABSENCE) };
  // The others start on this node, and may spend longer than that in downloading their models.
  return { arrival: startedBy === 'api' ? idle : undefined, absence: idle };
}
