import type { Host } from '../../app/host.ts';
import type { Ms } from '../../base/clock.ts';
import { explain } from '../../base/errors.ts';
import type { Agent } from '../../config/agent.ts';
import { checkPublishable } from '../../config/served.ts';
import type { Peers } from '../peers.ts';
import type { Door } from '../reception.ts';
import { routine } from '../routine.ts';
import type { Agents } from './agents.ts';
import type { Links } from './links.ts';

const REVIEW: Ms = 60_000;

interface Parts {
  host: Host;
  peers: Peers;
  agents: Agents;
  links: Links;
  /** Whether this node serves share links. */
  hasLinks: boolean;
  signal: AbortSignal;
}

/** The agents that the public can reach, which this node keeps ready. */
export class Doors {
  readonly #parts: Parts;
  readonly #ready = new Map<string, { origins: readonly string[]; release(): void }>();
  /** Those whose turn to be looked at has not come, so that a run of changes costs one look. */
  readonly #waiting = new Set<string>();
  #refreshing: Promise<void> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
    if (parts.hasLinks) parts.peers.serve({ agentChanged: async (id) => this.#refresh(id) });
  }

  /** `key` is a published profile's name or a share link's token. */
  async find(key: string): Promise<Door | undefined> {
    const { agents, links, hasLinks } = this.#parts;
    const profile = agents.profile(key);
    if (profile?.origins?.length) return { agent: profile };
    const link = hasLinks ? await links.find(key) : undefined;
    // The operator's config may have changed since the link was made.
    const agent = link?.status === 'active' && (await agents.find(link.agent));
    if (!link || !agent) return undefined;
    checkPublishable(agent, `The agent ${agent.name}`);
    return { agent, link: link.hash };
  }

  /** Every site that some agent lists. */
  sites(): string[] {
    return [...this.#ready.values()].flatMap(({ origins }) => origins);
  }

  /** Loads the agent's models and starts its servers now, so that no later visitor waits for them. */
  async prepare(agent: Agent): Promise<void> {
    const { host } = this.#parts;
    const releases = agent.servers.map((entry) => host.pool.keepWarm(entry));
    this.#shut(agent.name);
    this.#ready.set(agent.name, {
      origins: agent.origins ?? [],
      release: () => releases.forEach((release) => void release()),
    });
    const rehearsal = await host.converse(agent, { role: 'visitor', speech: true });
    await rehearsal.warmUp();
    await rehearsal.end('stopped');
    await host.store.conversations.erase(rehearsal.id);
  }

  /** Keeps those that have share links prepared, in the background. */
  async prepareShared(): Promise<void> {
    const { host, links, signal } = this.#parts;
    for (const id of await links.shared()) this.#refresh(id);
    // Nothing else tells of a link that expires.
    void routine(host, REVIEW, signal, async () => {
      if (this.#ready.size === 0) return;
      const shared = await links.shared();
      for (const id of this.#ready.keys()) if (!shared.has(id)) this.#refresh(id);
    });
  }

  /** Has every node look again at an agent, or at its links. */
  async changed(id: string): Promise<void> {
    this.#refresh(id);
    await this.#parts.peers.tellOthers('agentChanged', id);
  }

  close(): void {
    for (const id of this.#ready.keys()) this.#shut(id);
  }

  #refresh(id: string): void {
    const { host, agents, links, signal } = this.#parts;
    if (this.#waiting.has(id)) return;
    this.#waiting.add(id);
    const refresh = async () => {
      this.#waiting.delete(id);
      if (signal.aborted || agents.profile(id)?.origins?.length) return;
      const agent = (await links.shared(id)).has(id) && (await agents.find(id));
      if (signal.aborted) return;
      if (agent) await this.prepare(agent);
      else this.#shut(id);
    };
    this.#refreshing = this.#refreshing.then(refresh).catch((error) => {
      if (!signal.aborted) host.warn(`The agent ${id} is not ready for visitors. ${explain(error)}`);
    });
  }

  #shut(id: string): void {
    this.#ready.get(id)?.release();
    this.#ready.delete(id);
  }
}
