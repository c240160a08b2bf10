import { CompereError, onceEach, type Warn } from '../base/errors.ts';
import type { Offer } from '../reasoning/engine.ts';
import type { ToolDefinition, ToolSource } from './source.ts';

/** A source, with the namespace that its entry asked for. Sources with one label share it; an empty one is none. */
export interface Listing {
  source: ToolSource;
  label?: string;
}

export interface Tool {
  /** `server/tool`. */
  name: string;
  definition: ToolDefinition;
  source: ToolSource;
}

/** The tools of one conversation, under their namespaces. One that is not allowed is simply not here. */
export class Catalogue {
  readonly #sources: ToolSource[];
  readonly #namespaces = new Map<ToolSource, string>();
  readonly #warn: Warn;
  /** What `#tools` and `#offer` were made from. */
  #basis: unknown[] = [];
  #tools = new Map<string, Tool>();
  #offer: Offer = { tools: [], instructions: [], unavailable: [] };

  constructor(listings: readonly Listing[], warn: Warn) {
    this.#sources = listings.map(({ source }) => source);
    this.#warn = onceEach(warn);
    for (const { source, label } of listings) if (label !== undefined) this.#namespaces.set(source, label);
  }

  /** Resolves when every source has connected or failed. */
  async settled(): Promise<void> {
    await Promise.all(this.#sources.map((source) => source.settled));
  }

  async offer(): Promise<Offer> {
    const lists = await Promise.all(this.#sources.map((source) => source.tools()));
    const basis = this.#sources.flatMap((source, i) => [lists[i], source.fault, source.instructions]);
    if (basis.some((item, i) => item !== this.#basis[i])) {
      this.#basis = basis;
      this.#rebuild(lists);
    }
    return this.#offer;
  }

  /**
   * Looks among the tools last offered, which are those that the caller knew of. An app, which is
   * known by its server, finds only that server's.
   */
  find(name: string, appOf?: ToolSource): Tool | undefined {
    const tool = this.#tools.get(name);
    if (appOf && tool?.source !== appOf) return undefined;
    return tool?.definition.onlyFor === (appOf ? 'model' : 'app') ? undefined : tool;
  }

  /** Why there is no tool of this name. */
  whyMissing(name: string): CompereError {
    const down = this.#offer.unavailable.find(({ server }) => name.startsWith(`${server}/`));
    if (down) return new CompereError('unreachable', down.cause);
    return new CompereError('usage', `There is no tool named ${name}, or it is not allowed.`);
  }

  secrets(): string[] {
    return this.#sources.flatMap((source) => source.secrets());
  }

  async close(): Promise<void> {
    await Promise.all(this.#sources.map((source) => source.close()));
  }

  #rebuild(lists: (readonly ToolDefinition[])[]): void {
    const tools = new Map<string, Tool>();
    const instructions: Offer['instructions'][number][] = [];
    const unavailable: Offer['unavailable'][number][] = [];
    for (const [i, source] of this.#sources.entries()) {
      const listed = lists[i] ?? [];
      if (source.fault) this.#warn(source.fault);
      if (listed.length === 0) {
        if (source.fault)
          unavailable.push({ server: this.#namespaces.get(source) ?? source.name, cause: source.fault });
        continue;
      }
      const server = this.#namespace(source);
      const allowed = this.#allowed(server, source, listed);
      for (const definition of allowed) {
        const name = server ? `${server}/${definition.name}` : definition.name;
        tools.set(name, { name, definition, source });
      }
      if (allowed.length > 0 && source.instructions) instructions.push({ server, text: source.instructions });
    }
    this.#tools = tools;
    const forModel = [...tools.values()].filter(({ definition }) => definition.onlyFor !== 'app');
    const offered = forModel.map(({ name, definition: { description, inputSchema, readOnly } }) => ({
      name,
      description,
      inputSchema,
      readOnly,
    }));
    this.#offer = { tools: offered, instructions, unavailable };
  }

  /** A namespace is kept once given, so that a name in the history never comes to mean another server. */
  #namespace(source: ToolSource): string {
    let name = this.#namespaces.get(source);
    if (name !== undefined) return name;
    const taken = new Set(this.#namespaces.values());
    const wanted = source.name.replaceAll('/', '-');
    name = wanted;
    for (let n = 2; taken.has(name); n++) name = `${wanted}-${n}`;
    this.#namespaces.set(source, name);
    return name;
  }

  #allowed(server: string, source: ToolSource, listed: readonly ToolDefinition[]): readonly ToolDefinition[] {
    const { allowedTools } = source.policy;
    if (!allowedTools) return listed;
    for (const name of allowedTools) {
      if (listed.some((tool) => tool.name === name)) continue;
      const unless = listed.some(({ app }) => app) ? ', unless its app offers one' : '';
      this.#warn(`allowed_tools names "${name}", but ${server} has no such tool${unless}.`);
    }
    return listed.filter((tool) => allowedTools.includes(tool.name));
  }
}
