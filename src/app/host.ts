import { randomUUID } from 'node:crypto';
import type { AssetContext } from '../assets/types.ts';
import { type Clock, systemClock } from '../base/clock.ts';
import { usageError, type Warn } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import { databaseUrl, type Environment, homeFolder } from '../config/home.ts';
import { checkSpeech } from '../config/speech.ts';
import { Conversation, type ConversationOptions } from '../conversation/conversation.ts';
import { findFace } from '../faces/library.ts';
import { phrasebookFor } from '../language/index.ts';
import type { Role } from '../protocol/events.ts';
import type { Model } from '../reasoning/model.ts';
import type { Library } from '../retrieval/library.ts';
import { Recordings } from '../speech/recordings.ts';
import type { Voice } from '../speech/voice.ts';
import type { Lease } from '../store/conversations.ts';
import { openStore, type Store } from '../store/store.ts';
import { Vault } from '../store/vault.ts';
import type { Listing } from '../tools/catalogue.ts';
import { McpPool } from '../tools/mcp/pool.ts';
import { webhookSource } from '../tools/webhook.ts';
import { reasoningMind, speakingMind } from './mind.ts';
import { createNetwork, type Network } from './network.ts';
import { createProviders, type Providers } from './providers.ts';
import { createLibrary } from './retrieval.ts';

export interface HostOptions {
  env: Environment;
  /** It carries the outbound `fetch` and the way to warn. */
  assets: AssetContext;
  clock?: Clock;
  providers?: Providers;
  /** It outranks `COMPERE_DATABASE_URL`. */
  databaseUrl?: string;
  /** Private addresses that URLs from the network may reach, beside those in `COMPERE_ALLOW_ADDRESS`. */
  allowedAddresses?: readonly string[];
}

export interface Seat extends Pick<ConversationOptions, 'isMovable' | 'onFact'> {
  role: Role;
  /** Without speech, no hearing or voice is loaded. */
  speech: boolean;
  /** The id of an earlier conversation to go on with. */
  resume?: string;
  /** Or the lease on one, if the caller has it already. */
  lease?: Lease;
  aroundModel?: (model: Model) => Model;
  /** Tools in place of the agent's own. */
  listings?: Listing[];
}

/** What all the conversations of one process share: the store, the models and the MCP servers. */
export class Host {
  readonly home: string;
  readonly store: Store;
  readonly vault: Vault;
  readonly clock: Clock;
  readonly assets: AssetContext;
  readonly network: Network;
  readonly warn: Warn;
  readonly pool: McpPool;
  readonly library: Library;
  readonly providers: Providers;
  readonly #recordings = new Map<Voice, Recordings>();
  readonly #conversations = new Set<Conversation>();

  static async open(options: HostOptions): Promise<Host> {
    const home = homeFolder(options.env);
    const store = await openStore(home, databaseUrl(options.env, options.databaseUrl));
    try {
      const host = new Host(options, home, store);
      if (store.isShared) await host.vault.checkSharedKey();
      return host;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  private constructor(
    { env, assets, clock = systemClock, providers, allowedAddresses = [] }: HostOptions,
    home: string,
    store: Store,
  ) {
    this.home = home;
    this.store = store;
    this.vault = new Vault(store.secrets, home, env);
    this.clock = clock;
    this.assets = assets;
    this.network = createNetwork(assets, [
      ...allowedAddresses,
      ...(env.COMPERE_ALLOW_ADDRESS?.match(/[^\s,]+/g) ?? []),
    ]);
    this.warn = assets.warn;
    this.pool = new McpPool(this);
    this.library = createLibrary(assets);
    this.providers = providers ?? createProviders(assets, clock, this.network);
  }

  async converse(agent: Agent, seat: Seat): Promise<Conversation> {
    const { store, clock, warn } = this;
    const { role, speech, resume, isMovable, onFact, aroundModel = (model) => model } = seat;
    if (speech) checkSpeech(agent);
    const face = { ...(await findFace(store.folders, agent.avatar)), colours: agent.colours };
    const earlier = resume ? await this.#claim(resume, role) : seat.lease;
    const lease = earlier ?? (await this.begin(agent, role));
    // The servers start while the models load.
    const listings = seat.listings ?? this.openTools(agent, lease.conversation);
    const [model, hearing, voice] = await Promise.all([
      agent.mode === 'ttt' ? undefined : this.providers.model(agent.model, agent.fallbackModel),
      speech ? this.providers.hearing(agent.hearing) : undefined,
      speech
        ? this.providers.voice(agent.voice).then((loaded) => this.#recordingsOf(loaded).inStyle(agent))
        : undefined,
      agent.mode !== 'ttt' && agent.documents?.length ? this.library.shelf(agent.documents) : undefined,
    ]).catch(async (error) => {
      await Promise.all(listings.map(({ source }) => source.close()));
      if (!earlier) await store.conversations.erase(lease.conversation);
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
      isMovable,
      onFact,
      hasStage: speech,
      hearing,
      voice,
      book: phrasebookFor(agent.language),
      mind: (workspace) =>
        model ? reasoningMind(agent, aroundModel(model), warn, workspace, this.library) : speakingMind(),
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
    const context = { clock: this.clock, conversation, agent: agent.name };
    return [
      ...agent.servers.map((entry) => ({ source: this.pool.open(entry), label: entry.name })),
      ...agent.webhooks.map((entry) => {
        const fetch = this.network.fetchFor(entry.origin, entry.url);
        return { source: webhookSource(entry, { ...context, fetch }), label: 'webhook' };
      }),
    ];
  }

  async close(): Promise<void> {
    await Promise.all([...this.#conversations].map((conversation) => conversation.end('stopped')));
    await Promise.all([this.pool.close(), this.providers.close(), this.library.close()]);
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
