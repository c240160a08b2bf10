import { join } from 'node:path';
import { noSuch, usageError, type Warn } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { Agent } from '../config/agent.ts';
import { DEFAULT_PROFILE } from '../config/profiles.ts';
import { type AgentRequest, readRequest } from '../config/requests.ts';
import type { ServedConfig } from '../config/served.ts';
import { checkSpeech } from '../config/speech.ts';
import { importedFaces } from '../faces/library.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { type Definition, Definitions } from './definitions.ts';

/** How any node can find a session's agent: by its id, from a request's body, or whole, as a command gave it. */
export type AgentSource = { agent: string } | { request: JsonObject } | { inline: Agent };

const NO_CONFIG: ServedConfig = { agents: [], servers: [], defaults: {}, context: { env: {}, voices: [] } };

/** Whoever made the agent has had its warnings. */
const unheard: Warn = () => {};

/** Finds agents, in the operator's config and among those that the API made. */
export class AgentRegistry {
  readonly definitions: Definitions;
  readonly config: ServedConfig;
  /** Whether this node runs what the API makes: agents, share links and webhooks. */
  readonly servesApi: boolean;
  readonly #runtime: Runtime;
  readonly #profiles: Map<string, Agent>;

  constructor(
    runtime: Runtime,
    config: ServedConfig | undefined,
    profiles: readonly Agent[] = config?.agents ?? [],
  ) {
    this.definitions = new Definitions(runtime);
    this.config = config ?? NO_CONFIG;
    this.servesApi = config !== undefined;
    this.#runtime = runtime;
    this.#profiles = new Map(profiles.map((agent) => [agent.name, agent]));
  }

  addProfile(agent: Agent): void {
    this.#profiles.set(agent.name, agent);
  }

  profile(name: string): Agent | undefined {
    return this.#profiles.get(name);
  }

  profiles(): Agent[] {
    return [...this.#profiles.values()];
  }

  /** It is read anew each time, so that a change on any node holds at once on all. */
  async find(id: string): Promise<Agent | undefined> {
    const definition = this.profile(id) ? undefined : await this.definitions.find(id);
    return definition ? this.build(definition) : this.profile(id);
  }

  async get(id: string): Promise<Agent> {
    return (await this.find(id)) ?? missing();
  }

  async definition(id: string): Promise<Definition> {
    return (await this.definitions.find(id)) ?? missing();
  }

  async build({ id, revision, body, uploads }: Definition, warn = unheard): Promise<Agent> {
    const documents: string[] = [];
    for (const upload of uploads) {
      const folder = await this.#runtime.store.folders.locate('documents', upload.id);
      if (folder) documents.push(join(folder, upload.name));
    }
    return { ...(await this.#read({ name: id, body, documents, inherits: 'providers', warn })), revision };
  }

  /** An agent for one session. */
  compose(body: JsonObject, warn = unheard): Promise<Agent> {
    return this.#read({ name: DEFAULT_PROFILE, body, inherits: 'everything', warn });
  }

  async resolve(source: AgentSource, warn = unheard): Promise<Agent> {
    if ('inline' in source) {
      // It names one machine's commands and files, which the other nodes of a cluster must not run.
      if (this.servesApi && this.#runtime.store.isShared)
        throw notHere('Only `compere interactive start` runs it.');
      return source.inline;
    }
    const isProfile = 'agent' in source && this.profile(source.agent);
    if (!isProfile && !this.servesApi) throw notHere('Only `compere serve` runs those that the API makes.');
    return 'agent' in source ? this.get(source.agent) : this.compose(source.request, warn);
  }

  async #read(request: AgentRequest): Promise<Agent> {
    const { store, network } = this.#runtime;
    const agent = await readRequest({ ...request, faces: await importedFaces(store.folders) }, this.config);
    checkSpeech(agent);
    for (const url of urlsFromNetwork(agent)) {
      const refusal = network.refusal(url);
      if (refusal) throw usageError(refusal, '');
    }
    return agent;
  }
}

function notHere(remedy: string): Error {
  return noSuch('agent on this server', remedy);
}

function missing(): never {
  throw noSuch('agent', 'GET /v1/agents lists them.');
}

function urlsFromNetwork({ servers, webhooks, model, fallbackModel, hearing, voice }: Agent): string[] {
  const places = [
    ...servers.map(({ origin, transport }) => ({ origin, ...transport })),
    ...webhooks,
    ...[model, fallbackModel, hearing, voice].flatMap((choice) =>
      choice && 'baseUrl' in choice ? { origin: choice.origin, url: choice.baseUrl } : [],
    ),
  ];
  return places.flatMap((place) => (place.origin === 'network' && 'url' in place && place.url) || []);
}
