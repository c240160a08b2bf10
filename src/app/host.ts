import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { AssetContext } from '../assets/types.ts';
import { type Clock, systemClock } from '../base/clock.ts';
import { usageError, type Warn } from '../base/errors.ts';
import type { Fetch } from '../base/http.ts';
import type { Agent } from '../config/agent.ts';
import { type Environment, homeFolder } from '../config/home.ts';
import { checkSpeech } from '../config/speech.ts';
import { Conversation } from '../conversation/conversation.ts';
import { findFace } from '../faces/library.ts';
import { phrasebookFor } from '../language/index.ts';
import type { Role } from '../protocol/events.ts';
import type { Library } from '../retrieval/library.ts';
import { Recordings } from '../speech/recordings.ts';
import type { Voice } from '../speech/voice.ts';
import { openSqliteStore } from '../store/sqlite.ts';
import type { Lease, Store } from '../store/store.ts';
import { Vault } from '../store/vault.ts';
import type { Listing } from '../tools/catalogue.ts';
import { McpPool } from '../tools/mcp/pool.ts';
import { webhookSource } from '../tools/webhook.ts';
import { reasoningMind, speakingMind } from './mind.ts';
import { createProviders, type Providers } from './providers.ts';
import { createLibrary } from './retrieval.ts';

export interface HostOptions {
  env: Environment;
  /** It carries the outbound `fetch` and the way to warn. */
  assets: AssetContext;
  clock?: Clock;
  providers?: Providers;
}

export interface Seat {
  role: Role;
  /** Without speech, no hearing or voice is loaded. */
  speech: boolean;
  /** The id of an earlier conversation to go on with. */
  resume?: string;
  /** Tools in place of the agent's own. */
  listings?: Listing[];
}

/** What all the conversations of one process share: the store, the models and the MCP servers. */
export class Host {
  readonly home: string;
  readonly store: Store;
  readonly vault: Vault;
  readonly clock: Clock;
  readonly fetch: Fetch;
  readonly warn: Warn;
  readonly pool: McpPool;
  readonly library: Library;
  readonly #providers: Providers;
  readonly #recordings = new Map<Voice, Recordings>();
  readonly #conversations = new Set<Conversation>();

  static async open(options: HostOptions): Promise<Host> {
    const home = homeFolder(options.env);
    return new Host(options, home, await openSqliteStore(join(home, 'compere.db')));
  }

  private constructor(
    { env, assets, clock = systemClock, providers }: HostOptions,
    home: string,
    store: Store,
  ) {
    this.home = home;
    this.store = store;
    this.vault = new Vault(store.secrets, home, env);
    this.clock = clock;
    this.fetch = assets.fetch;
    this.warn = assets.warn;
    this.pool = new McpPool(this);
    this.library = createLibrary(assets);
    this.#providers = providers ?? createProviders(assets, clock);
  }

  async converse(agent: Agent, { role, speech, resume, ...seat }: Seat): Promise<Conversation> {
    const { store, clock, warn } = this;
    if (speech) checkSpeech(agent);
    const face = { ...(await findFace(this.home, agent.avatar)), colours: agent.colours };
    const lease = await (resume ? this.#claim(resume, role) : this.begin(agent, role));
    // The servers start while the models load.
    const listings = seat.listings ?? this.openTools(agent, lease.conversation);
    const [model, hearing, voice] = await Promise.all([
      agent.mode === 'ttt' ? undefined : this.#providers.model(agent.model, agent.fallbackModel),
      speech ? this.#providers.hearing(agent.hearing) : undefined,
      speech ? this.#providers.voice(agent.voice).then((loaded) => this.#recordingsOf(loaded)) : undefined,
      agent.mode !== 'ttt' && agent.documents?.length ? this.library.shelf(agent.documents) : undefined,
    ]).catch(async (error) => {
      await Promise.all(listings.map(({ source }) => source.close()));
      if (!resume) await store.conversations.erase(lease.conversation);
      throw error;
    });
    const conversation = await Conversation.open({
      agent,
      face,
      role,
      lease,
      store,
      clock,
      warn,
      listings,
      hasStage: speech,
      hearing,
      voice,
      book: phrasebookFor(agent.language),
      mind: (workspace) =>
        model ? reasoningMind(agent, model, warn, workspace, this.library) : speakingMind(),
    });
    this.#conversations.add(conversation);
    void conversation.ended.then(() => this.#conversations.delete(conversation));
    return conversation;
  }

  /** Makes a new, empty log. */
  begin(agent: Agent, role: Role): Promise<Lease> {
    return this.store.conversations.create({
      id: randomUUID(),
      agent: agent.name,
      role,
      startedAt: this.clock.now(),
    });
  }

  openTools(agent: Agent, conversation: string): Listing[] {
    const context = { fetch: this.fetch, clock: this.clock, conversation, agent: agent.name };
    return [
      ...agent.servers.map((entry) => ({ source: this.pool.open(entry), label: entry.name })),
      ...agent.webhooks.map((entry) => ({ source: webhookSource(entry, context), label: 'webhook' })),
    ];
  }

  async close(): Promise<void> {
    await Promise.all([...this.#conversations].map((conversation) => conversation.end('stopped')));
    await Promise.all([this.pool.close(), this.#providers.close(), this.library.close()]);
    await this.store.close();
  }

  #recordingsOf(voice: Voice): Recordings {
    const recordings = this.#recordings.get(voice) ?? new Recordings(voice);
    this.#recordings.set(voice, recordings);
    return recordings;
  }

  async #claim(id: string, role: Role): Promise<Lease> {
    const lease = await this.store.conversations.claim(id, role);
    if (lease) return lease;
    throw usageError(
      `There is no conversation ${id} of yours.`,
      'Use the id that `chat` gave when it began.',
    );
  }
}
