import type { Ms } from '../base/clock.ts';
import { explain } from '../base/errors.ts';
import { repeat } from '../base/repeat.ts';
import type { Agent } from '../config/agent.ts';
import { reachableServers } from '../config/personalise.ts';
import { checkPublishable, isPublished } from '../config/served.ts';
import { PAGE, type Runtime } from '../runtime/runtime.ts';
import type { Links } from './links.ts';
import type { AgentRegistry } from './registry.ts';

const REVIEW: Ms = 60_000;

/** An agent that anyone may start a conversation with: a published profile, or a share link with its hash. */
export interface Published {
  agent: Agent;
  link?: string;
}

interface Parts {
  runtime: Runtime;
  agents: AgentRegistry;
  links: Links;
  signal: AbortSignal;
}

/** The agents that the public can reach, which this node keeps ready. */
export class PublishedAgents {
  readonly #parts: Parts;
  readonly #ready = new Map<string, { origins: readonly string[]; release(): void }>();
  /** Those that were published when the node started, and have yet to be loaded. */
  readonly #loading: Set<string>;
  /** Those that wait to be looked at again, so that a run of changes costs one look. */
  readonly #waiting = new Set<string>();
  #refreshing: Promise<void> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#loading = new Set(
      parts.agents.profiles().flatMap((agent) => (isPublished(agent) ? agent.name : [])),
    );
  }

  get isLoading(): boolean {
    return this.#loading.size > 0;
  }

  /** `key` is a published profile's name or a share link's token. */
  async find(key: string): Promise<Published | undefined> {
    const { agents, links } = this.#parts;
    const profile = agents.profile(key);
    if (profile && isPublished(profile)) return { agent: profile };
    const link = agents.servesApi ? await links.find(key) : undefined;
    // The operator's config may have changed since the link was made.
    const agent = link?.status === 'active' && (await agents.find(link.agent));
    if (!link || !agent) return undefined;
    checkPublishable(agent, `The agent ${agent.name}`);
    return { agent, link: link.hash };
  }

  /** Every site that some agent lists. */
  sites(): string[] {
    return [...this.#ready.values(), ...this.#parts.agents.profiles()].flatMap(({ origins = [] }) => origins);
  }

  /** Loads the agent's models and starts its servers now, so that no later visitor waits for them. */
  async prepare(agent: Agent, { warmsUp } = { warmsUp: true }): Promise<void> {
    const { runtime } = this.#parts;
    const releases = reachableServers(agent).map((entry) => runtime.pool.keepWarm(entry));
    this.#withdraw(agent.name);
    this.#ready.set(agent.name, {
      origins: agent.origins ?? [],
      release: () => releases.forEach((release) => void release()),
    });
    const conversation = await runtime.converse(agent, { role: 'visitor', channel: PAGE });
    if (warmsUp) await conversation.warmUp();
    await conversation.end('stopped');
    this.#loading.delete(agent.name);
  }

  /** Keeps those that have share links prepared, in the background. */
  async prepareShared(): Promise<void> {
    const { runtime, links, signal } = this.#parts;
    for (const id of await links.shared()) {
      this.#loading.add(id);
      // There may be hundreds, and a speech service charges for each greeting that is recorded ahead.
      this.refresh(id, { warmsUp: false });
    }
    // Nothing else tells of a link that expires.
    void repeat(runtime, REVIEW, signal, async () => {
      if (this.#ready.size === 0) return;
      const shared = await links.shared();
      for (const id of this.#ready.keys()) if (!shared.has(id)) this.refresh(id);
    });
  }

  /** Looks again, in the background, at an agent or at its links. */
  refresh(id: string, options = { warmsUp: true }): void {
    const { runtime, agents, links, signal } = this.#parts;
    const profile = agents.profile(id);
    if (this.#waiting.has(id) || (profile && isPublished(profile))) return;
    this.#waiting.add(id);
    const refresh = async () => {
      this.#waiting.delete(id);
      const agent = !signal.aborted && (await links.shared(id)).has(id) && (await agents.find(id));
      if (agent && !signal.aborted) await this.prepare(agent, options);
      else this.#withdraw(id);
    };
    this.#refreshing = this.#refreshing
      .then(refresh)
      .catch((error) => {
        if (!signal.aborted) runtime.warn(`The agent ${id} is not ready for visitors. ${explain(error)}`);
      })
      .finally(() => this.#loading.delete(id));
  }

  close(): void {
    for (const id of this.#ready.keys()) this.#withdraw(id);
  }

  #withdraw(id: string): void {
    this.#ready.get(id)?.release();
    this.#ready.delete(id);
  }
}
