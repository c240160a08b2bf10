import { CompereError, onceEach, type Warn } from '../base/errors.ts';
import { secretArguments } from '../config/secrets.ts';
import type { Role } from '../protocol/events.ts';
import type { Offer } from '../reasoning/engine.ts';
import { faultForModel, ServerFault } from './failures.ts';
import { type FixedTool, fixArguments } from './fixed-arguments.ts';
import type { ToolDefinition, ToolSource } from './source.ts';

/** A source, with the namespace that its entry asked for. Sources with one label share it; an empty one is none. */
export interface Listing {
  source: ToolSource;
  label?: string;
}

export interface Tool extends FixedTool {
  /** `server/tool`. */
  name: string;
  source: ToolSource;
}

/** The tools of one conversation, under their namespaces. One that is not allowed is simply not here. */
export class Catalogue {
  readonly #role: Role;
  readonly #warn: Warn;
  /** Each source, with the tools that it last listed. */
  #sources = new Map<ToolSource, readonly ToolDefinition[]>();
  /** These may still have calls running, whose results may hold their secrets. */
  readonly #removed: ToolSource[] = [];
  readonly #namespaces = new Map<ToolSource, string>();
  /** What `#tools` and `#offer` were made from. */
  #basis: unknown[] = [];
  #tools = new Map<string, Tool>();
  #offer: Offer = { tools: [], instructions: [], unavailable: [] };
  /** Why each server that has listed nothing is down, by its namespace. */
  #faults = new Map<string, string>();

  constructor(role: Role, warn: Warn) {
    this.#role = role;
    this.#warn = onceEach(warn);
  }

  /** What these do not allow is gone at once. Returns the sources that are no longer listed. */
  replace(listings: readonly Listing[]): ToolSource[] {
    const before = this.#sources;
    this.#sources = new Map(listings.map(({ source }) => [source, before.get(source) ?? []]));
    const removed = [...before.keys()].filter((source) => !this.#sources.has(source));
    this.#removed.push(...removed);
    for (const source of removed) this.#namespaces.delete(source);
    for (const { source, label } of listings) if (label !== undefined) this.#namespaces.set(source, label);
    this.#rebuild();
    return removed;
  }

  /** Resolves when every source has connected or failed. */
  async settled(): Promise<void> {
    await Promise.all([...this.#sources.keys()].map((source) => source.settled));
  }

  async offer(): Promise<Offer> {
    const lists = await Promise.all(
      [...this.#sources.keys()].map(async (source) => [source, await source.tools()] as const),
    );
    for (const [source, listed] of lists) if (this.#sources.has(source)) this.#sources.set(source, listed);
    const basis = lists.flatMap(([source, listed]) => [listed, source.fault, source.instructions]);
    if (basis.some((item, i) => item !== this.#basis[i])) {
      this.#basis = basis;
      this.#rebuild();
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
    const [, fault] = [...this.#faults].find(([server]) => name.startsWith(`${server}/`)) ?? [];
    if (fault) return new ServerFault('unreachable', fault, { mayHaveRun: false });
    return new CompereError('usage', `There is no tool named ${name}, or it is not allowed.`);
  }

  secrets(): string[] {
    return [...this.#sources.keys(), ...this.#removed].flatMap((source) => [
      ...source.secrets(),
      ...secretArguments(source.policy),
    ]);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sources.keys(), ...this.#removed].map((source) => source.close()));
  }

  #rebuild(): void {
    const tools = new Map<string, Tool>();
    const instructions: Offer['instructions'][number][] = [];
    const unavailable: Offer['unavailable'][number][] = [];
    this.#faults = new Map();
    for (const [source, listed] of this.#sources) {
      if (source.fault) this.#warn(source.fault);
      if (listed.length === 0) {
        if (!source.fault) continue;
        // Until it has connected, a server with no name goes by its host or command.
        const server = this.#namespaces.get(source) ?? (this.#role === 'operator' ? source.name : 'tools');
        this.#faults.set(server, source.fault);
        unavailable.push({ server, cause: faultForModel(source.fault, this.#role) });
        continue;
      }
      const server = this.#namespace(source);
      const { fixedArguments } = source.policy;
      const allowed = this.#allowed(server, source, listed).map((tool) => fixArguments(tool, fixedArguments));
      for (const tool of allowed) {
        const name = server ? `${server}/${tool.definition.name}` : tool.definition.name;
        tools.set(name, { ...tool, name, source });
      }
      for (const name of Object.keys(allowed.length > 0 ? (fixedArguments ?? {}) : {})) {
        if (allowed.some(({ fixed }) => Object.hasOwn(fixed, name))) continue;
        this.#warn(`fixed_arguments names "${name}", but no allowed tool of ${server} has such a parameter.`);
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
