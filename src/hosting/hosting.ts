import { setMaxListeners } from 'node:events';
import type { Host } from '../app/host.ts';
import { type Ms, sleep } from '../base/clock.ts';
import { explain, noSuch } from '../base/errors.ts';
import type { ServedConfig } from '../config/served.ts';
import { Agents } from './agents/agents.ts';
import { Doors } from './agents/doors.ts';
import { Editor } from './agents/editor.ts';
import { Links } from './agents/links.ts';
import { deliverDue } from './hooks/courier.ts';
import { HEARTBEAT, Peers } from './peers.ts';
import { type Limits, Reception } from './reception.ts';
import { Retention } from './retention.ts';
import { routine } from './routine.ts';
import { Handover } from './sessions/handover.ts';
import { Holdings } from './sessions/holdings.ts';
import type { Recipe } from './sessions/session.ts';
import { Sessions } from './sessions/sessions.ts';
import { sweep } from './sessions/sweep.ts';
import { capacityUnderStrain } from './strain.ts';

const USUAL_CAPACITY = 200;
const HOUSEKEEPING: Ms = 60_000;
/** Less than the 30 s after which Kubernetes kills a pod. */
const LONGEST_DRAIN: Ms = 25_000;

export interface HostingOptions extends Limits {
  /** The most sessions on this node. */
  maxSessions?: number;
  retentionDays?: number;
  /** With it, the node also serves the agents, share links and webhooks that the API makes. */
  config?: ServedConfig;
}

export type Hosting = Awaited<ReturnType<typeof openHosting>>;

/** Makes a host one node of those that share its database. */
export async function openHosting(host: Host, options: HostingOptions) {
  const { config, maxSessions = USUAL_CAPACITY } = options;
  const control = new AbortController();
  const { signal } = control;
  setMaxListeners(0, signal);

  const peers = new Peers(host, maxSessions);
  const holdings = new Holdings(host, peers.id);
  const sessions = new Sessions(host, peers, holdings);
  const agents = new Agents(
    host,
    config ?? { agents: [], servers: [], defaults: {}, context: { env: {}, voices: [] } },
  );
  const links = new Links(host);
  const parts = { host, peers, holdings, sessions, agents, links, signal, hasLinks: config !== undefined };
  const doors = new Doors(parts);
  const agentOf = async (recipe: Recipe) => {
    if (config || ('agent' in recipe && agents.profile(recipe.agent))) return agents.cook(recipe);
    throw noSuch('agent on this server', 'Only `compere serve` runs those that the API makes.');
  };
  const moving = { ...parts, agentOf };
  const handover = new Handover(moving);
  const retention = new Retention(host, options.retentionDays);

  const routines: Promise<void>[] = [];
  const repeat = (pause: Ms, work: () => Promise<unknown>) =>
    routines.push(routine(host, pause, signal, work));

  async function start(): Promise<void> {
    await peers.beat();
    const capacityWith = capacityUnderStrain(maxSessions);
    repeat(HEARTBEAT, async () => {
      if (!peers.isRetiring) peers.capacity = capacityWith(holdings.size);
      await peers.beat();
      await peers.forgetTheDead();
      await sweep(moving);
    });
    repeat(HOUSEKEEPING, () => retention.enforce(signal));
    // Only a node with a config knows which private addresses the operator allows.
    if (!config) return;
    repeat(HEARTBEAT, () => deliverDue(host, signal));
    await doors.prepareShared();
  }

  /** Ends the sessions that are still here. */
  async function close(): Promise<void> {
    peers.retire();
    control.abort();
    doors.close();
    await Promise.all([...routines, holdings.settled()]);
    await Promise.all(holdings.all().map(({ conversation }) => conversation.end('stopped')));
    await holdings.emptied();
    await peers.leave().catch((error) => host.warn(explain(error)));
  }

  await start().catch(async (error) => {
    await close();
    throw error;
  });
  return {
    host,
    peers,
    holdings,
    sessions,
    agents,
    links,
    doors,
    handover,
    retention,
    editor: new Editor({ ...parts, doors }),
    reception: new Reception(parts, options),
    close,

    /** Leaves the sessions that can move for another node, or for this one's next start. */
    async drain(): Promise<void> {
      peers.retire();
      await handover.drain(sleep(host.clock, LONGEST_DRAIN, signal).catch(() => {}));
    },
  };
}
