import { setMaxListeners } from 'node:events';
import { AgentEditor } from '../agents/editor.ts';
import { forgetDeletedDocuments, removeLeftovers } from '../agents/leftovers.ts';
import { Links } from '../agents/links.ts';
import { PublishedAgents } from '../agents/published.ts';
import { AgentRegistry } from '../agents/registry.ts';
import { type Ms, sleep } from '../base/clock.ts';
import { explain } from '../base/errors.ts';
import { repeat } from '../base/repeat.ts';
import type { Agent } from '../config/agent.ts';
import type { ServedConfig } from '../config/served.ts';
import { digestLogs } from '../history/digests.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { Admission, type VisitorLimits } from '../sessions/admission.ts';
import { followAgents } from '../sessions/agent-changes.ts';
import { AnalysisJobs } from '../sessions/analysis/jobs.ts';
import { LiveSessions } from '../sessions/live-sessions.ts';
import { Retention } from '../sessions/retention.ts';
import { EventSender } from '../sessions/webhooks/sender.ts';
import { SessionDirectory } from './directory.ts';
import { SessionMoves } from './moves.ts';
import { HEARTBEAT, Peers } from './peers.ts';
import { capacityForQueues, capacityUnderStrain } from './strain.ts';
import { sweep } from './sweep.ts';

const USUAL_CAPACITY = 200;
const HOUSEKEEPING: Ms = 60_000;
/** Less than the 30 s after which Kubernetes kills a pod. */
const LONGEST_DRAIN: Ms = 25_000;

export interface NodeOptions extends VisitorLimits {
  /** The most sessions on this node. */
  maxSessions?: number;
  retentionDays?: number;
  /** With it, the node also serves the agents, share links and webhooks that the API makes. */
  config?: ServedConfig;
  /** Its agents, if it has no config. */
  profiles?: readonly Agent[];
}

export type ClusterNode = Awaited<ReturnType<typeof openNode>>;

/** Makes this process one node of those that share its database. */
export async function openNode(runtime: Runtime, options: NodeOptions) {
  const { config, profiles, maxSessions = USUAL_CAPACITY } = options;
  const control = new AbortController();
  const { signal } = control;
  setMaxListeners(0, signal);

  const peers = new Peers(runtime, maxSessions);
  const agents = new AgentRegistry(runtime, config, profiles);
  const links = new Links(runtime);
  const published = new PublishedAgents({ runtime, agents, links, signal });
  const live = new LiveSessions(runtime, peers.id);
  const admission = new Admission(runtime, options, () => peers.totalCapacity());
  const sessions = new SessionDirectory({ runtime, peers, live, admission, signal });
  const moving = { runtime, peers, live, sessions, agents, signal };
  const moves = new SessionMoves(moving);
  const retention = new Retention(runtime, options.retentionDays);
  const sender = new EventSender(runtime, signal);
  const analyses = new AnalysisJobs({ runtime, agents, live, signal });

  const follow = () => followAgents(runtime, agents, live.all());
  const agentChanged = async (id: string) => {
    if (agents.servesApi) published.refresh(id);
    await follow();
    await forgetDeletedDocuments(runtime);
  };
  peers.serve({ agentChanged });
  const editor = new AgentEditor({
    ...{ runtime, agents, links },
    async onChanged(id, agent) {
      if (agent) await sessions.updateSites(agent);
      await Promise.all([agentChanged(id), peers.askOthers('agentChanged', id)]);
    },
    async stopSessions(where) {
      await sessions.stop((await sessions.list(where)).map(({ id }) => id));
    },
  });

  const loops: Promise<void>[] = [];
  const every = (pause: Ms, work: () => Promise<unknown>) => loops.push(repeat(runtime, pause, signal, work));

  async function start(): Promise<void> {
    await peers.beat();
    const limits = [
      capacityUnderStrain(maxSessions),
      capacityForQueues(maxSessions, () => runtime.providers.queueDelay?.() ?? 0),
    ];
    every(HEARTBEAT, async () => {
      if (!peers.isRetiring)
        peers.capacity = Math.min(...limits.map((capacityWith) => capacityWith(live.size)));
      await peers.beat();
      await peers.forgetTheDead();
      await sweep(moving);
      // The request that tells of a change may have been lost, or a session may have been opening just then.
      await follow();
    });
    every(HOUSEKEEPING, () => retention.enforce(signal));
    every(HOUSEKEEPING, async () => {
      await removeLeftovers(runtime, agents.definitions);
      await forgetDeletedDocuments(runtime);
    });
    every(HEARTBEAT, () => analyses.startDue());
    // Only a node with a config knows which private addresses the operator allows.
    if (!agents.servesApi) return;
    every(HEARTBEAT, () => sender.startDue());
    every(HOUSEKEEPING, () => digestLogs(runtime.store, Number.POSITIVE_INFINITY, signal));
    await published.prepareShared();
  }

  /** Ends the sessions that are still here. */
  async function close(): Promise<void> {
    peers.retire();
    control.abort();
    published.close();
    await Promise.all([...loops, live.settled()]);
    await Promise.all([sender.settled(), analyses.settled()]);
    await Promise.all(live.all().map(({ conversation }) => conversation.end('stopped')));
    await live.emptied();
    await peers.leave().catch((error) => runtime.warn(explain(error)));
  }

  /** Leaves the sessions for another node, or for this one's next start. */
  async function drain(): Promise<void> {
    peers.retire();
    await moves.drain(sleep(runtime.clock, LONGEST_DRAIN, signal).catch(() => {}));
  }

  await start().catch(async (error) => {
    await close();
    throw error;
  });
  return {
    runtime,
    peers,
    live,
    sessions,
    moves,
    agents,
    links,
    published,
    editor,
    retention,
    drain,
    close,
  };
}
