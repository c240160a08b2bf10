import { randomUUID } from 'node:crypto';
import type { AssetContext } from '../assets/types.ts';
import { DONE } from '../base/abort.ts';
import { type Clock, systemClock } from '../base/clock.ts';
import { usageError, type Warn } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import { databaseUrl, type Environment, homeFolder } from '../config/home.ts';
import { missingValues, personalise } from '../config/personalise.ts';
import { checkSpeech } from '../config/speech.ts';
import type { Visitor } from '../config/visitor.ts';
import { Conversation, type ConversationOptions } from '../conversation/conversation.ts';
import { findFace } from '../faces/library.ts';
import { memoryStore } from '../history/memory-store.ts';
import type { Role } from '../protocol/events.ts';
import type { Library } from '../retrieval/library.ts';
import { Recordings } from '../speech/recordings.ts';
import type { Voice } from '../speech/voice.ts';
import type { Lease } from '../store/conversations.ts';
import { openStore, type Store } from '../store/store.ts';
import { Vault } from '../store/vault.ts';
import type { Listing } from '../tools/catalogue.ts';
import { McpPool } from '../tools/mcp/pool.ts';
import { createNetwork, type Network } from './network.ts';
import { createProviders, type Providers } from './providers.ts';
import { createLibrary } from './retrieval.ts';
import { toolOpener } from './tool-opener.ts';

export interface RuntimeOptions {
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

/** Who a conversation is with, and what its client can do. */
export interface ConversationSpec {
  role: Role;
  visitor?: Visitor;
  /** Without speech, no hearing or voice is loaded. Without a screen, no app can appear. */
  channel: { speech: boolean; screen: boolean };
}

export const PAGE = { speech: true, screen: true };
export const TERMINAL = { speech: false, screen: false };

/** Where a conversation's log is kept, and who is told what happens in it. */
export interface Ownership
  extends Pick<ConversationOptions, 'meter' | 'onFact' | 'recalled'>,
    Partial<Pick<ConversationOptions, 'resumes' | 'toolsOf'>> {
  /** Without a lease, the log is kept only in memory. */
  lease?: Lease;
}

/** What all the conversations of one process share: the store, the models and the MCP servers. */
export class Runtime {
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
  readonly #recordings = new WeakMap<Voice, Recordings>();
  readonly #conversations = new Set<Conversation>();

  static async open(options: RuntimeOptions): Promise<Runtime> {
    const home = homeFolder(options.env);
    const store = await openStore(home, databaseUrl(options.env, options.databaseUrl));
    try {
      const runtime = new Runtime(options, home, store);
      await (store.isShared ? runtime.vault.checkSharedKey() : runtime.vault.checkKey());
      return runtime;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  private constructor(
    { env, assets, clock = systemClock, providers, allowedAddresses = [] }: RuntimeOptions,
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

  /** The one way to a running conversation. `agent` is as the operator wrote it, with its placeholders. */
  async converse(agent: Agent, spec: ConversationSpec, ownership: Ownership = {}): Promise<Conversation> {
    const { store, clock, warn, providers, library } = this;
    const { role, visitor, channel } = spec;
    const { lease = { conversation: randomUUID(), epoch: 1 }, resumes = false, meter, onFact } = ownership;
    const { toolsOf = this.toolsFor(agent, lease.conversation, visitor) } = ownership;
    const own = personalise(agent, visitor);
    if (channel.speech) checkSpeech(own);
    if (role === 'operator') warnOfLeftOut(agent, warn);
    const face = await findFace(store.folders, own.avatar);
    // The servers start while the models load.
    const listings = toolsOf(own);
    const use = new AbortController();
    const thinks = own.mode !== 'ttt';
    try {
      const [model, hearing, voice] = await Promise.all([
        thinks ? providers.model(own.model, own.fallbackModel, use.signal) : undefined,
        channel.speech ? providers.hearing(own.hearing, use.signal) : undefined,
        channel.speech ? providers.voice(own.voice, use.signal) : undefined,
        thinks && own.documents?.length ? library.shelf(own.documents) : undefined,
      ]);
      const conversation = await Conversation.open({
        ...{ face, role, resumes, lease, clock, warn, model, hearing, library, toolsOf, meter, onFact },
        agent: own,
        recalled: ownership.recalled,
        hasScreen: channel.screen,
        store: ownership.lease ? store.conversations : memoryStore(),
        grants: store.grants,
        voice: voice && this.#recordingsOf(voice).inStyle(own),
      });
      this.#conversations.add(conversation);
      void conversation.ended.then(() => {
        this.#conversations.delete(conversation);
        use.abort(DONE);
      });
      return conversation;
    } catch (error) {
      use.abort(DONE);
      await Promise.all(listings.map(({ source }) => source.close()));
      throw error;
    }
  }

  /** Gives the operator a new log, or an earlier one of theirs. A new one in which nothing is logged is not kept. */
  async withLog<T>(agent: Agent, earlier: string | undefined, use: (lease: Lease) => Promise<T>): Promise<T> {
    const { conversations, archive } = this.store;
    const record = {
      id: randomUUID(),
      agent: agent.name,
      role: 'operator',
      startedAt: this.clock.now(),
    } as const;
    const lease = await (earlier ? conversations.claim(earlier, 'operator') : conversations.create(record));
    if (!lease)
      throw usageError(
        `There is no conversation ${earlier} of yours.`,
        'Use the id that `chat` gave when it began.',
      );
    return use(lease).finally(() => archive.eraseIfEmpty(lease.conversation).catch(() => {}));
  }

  /** Returns the way to open one conversation's tools, and to open them again when the agent has changed. */
  toolsFor({ name }: Agent, conversation: string, visitor?: Visitor): (agent: Agent) => Listing[] {
    return toolOpener(this, { clock: this.clock, conversation, agent: name, visitor });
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
}

/** The operator's own commands have no visitor, so they would otherwise miss these tools with no word why. */
export function warnOfLeftOut(agent: Agent, warn: Warn): void {
  for (const entry of [...agent.servers, ...agent.webhooks]) {
    const missing = missingValues(agent, entry).join(' and ');
    if (missing)
      warn(`${entry.name ?? 'An MCP server'} is left out, because it needs a session that gives ${missing}.`);
  }
}
