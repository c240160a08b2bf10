import { join } from 'node:path';
import type { Host } from '../../app/host.ts';
import { noSuch, usageError, type Warn } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Agent } from '../../config/agent.ts';
import { DEFAULT_PROFILE } from '../../config/profiles.ts';
import { type AgentRequest, readRequest } from '../../config/requests.ts';
import type { ServedConfig } from '../../config/served.ts';
import { checkSpeech } from '../../config/speech.ts';
import { importedFaces } from '../../faces/library.ts';
import type { Recipe } from '../sessions/session.ts';
import { type Definition, Definitions } from './definitions.ts';

/** Whoever made the agent has had its warnings. */
const unheard: Warn = () => {};

/** Finds agents, in the operator's config and among those that the API made. */
export class Agents {
  readonly definitions: Definitions;
  readonly config: ServedConfig;
  readonly #host: Host;
  readonly #profiles: Map<string, Agent>;

  constructor(host: Host, config: ServedConfig) {
    this.definitions = new Definitions(host);
    this.config = config;
    this.#host = host;
    this.#profiles = new Map(config.agents.map((agent) => [agent.name, agent]));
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

  async build({ id, body, uploads }: Definition, warn = unheard): Promise<Agent> {
    const documents: string[] = [];
    for (const upload of uploads) {
      const folder = await this.#host.store.folders.locate('documents', upload.id);
      if (folder) documents.push(join(folder, upload.name));
    }
    return this.#read({ name: id, body, documents, inherits: 'providers', warn });
  }

  /** An agent for one session. */
  compose(body: JsonObject, warn = unheard): Promise<Agent> {
    return this.#read({ name: DEFAULT_PROFILE, body, inherits: 'everything', warn });
  }

  cook(recipe: Recipe, warn = unheard): Promise<Agent> {
    return 'agent' in recipe ? this.get(recipe.agent) : this.compose(recipe.request, warn);
  }

  async #read(request: AgentRequest): Promise<Agent> {
    const { store, network } = this.#host;
    const agent = await readRequest({ ...request, faces: await importedFaces(store.folders) }, this.config);
    checkSpeech(agent);
    for (const url of urlsFromNetwork(agent)) {
      const refusal = network.refusal(url);
      if (refusal) throw usageError(refusal, '');
    }
    return agent;
  }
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
