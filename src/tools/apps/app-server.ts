import type { Clock } from '../../base/clock.ts';
import type { JsonObject } from '../../base/json.ts';
import type { CallContext, ToolDefinition, ToolResult, ToolSource } from '../source.ts';
import { PageTools } from './page-tools.ts';

type Server = ToolSource & Required<Pick<ToolSource, 'readResource'>>;

/** A source that is listed again keeps its open app. */
const wrapped = new WeakMap<ToolSource, AppServer>();

/**
 * An MCP server, together with the tools that its open app offers. They share its namespace and its
 * policy, so `allowed_tools` and approval hold for them too.
 */
export class AppServer implements ToolSource {
  readonly #server: Server;
  readonly #clock: Clock;
  #page: PageTools | undefined;
  #merged: { own: readonly ToolDefinition[]; page: PageTools; all: ToolDefinition[] } | undefined;

  /** A source that has no resources can have no app, and is left as it is. */
  static around(source: ToolSource, clock: Clock): ToolSource {
    if (!source.readResource) return source;
    const server = wrapped.get(source) ?? new AppServer(source as Server, clock);
    wrapped.set(source, server);
    return server;
  }

  private constructor(server: Server, clock: Clock) {
    this.#server = server;
    this.#clock = clock;
  }

  get name() {
    return this.#server.name;
  }

  get identity() {
    return this.#server.identity;
  }

  get policy() {
    return this.#server.policy;
  }

  get settled() {
    return this.#server.settled;
  }

  get fault() {
    return this.#server.fault;
  }

  get instructions() {
    return this.#server.instructions;
  }

  get page(): PageTools | undefined {
    return this.#page?.isOpen ? this.#page : undefined;
  }

  /** These take the place of any earlier app's. */
  offer(call: string, tools: JsonObject[]): void {
    const page = new PageTools(call, tools, this.#clock);
    this.#page?.close();
    this.#page = page;
  }

  /** An app cannot take the name of one of the server's tools. */
  async tools(): Promise<readonly ToolDefinition[]> {
    const own = await this.#server.tools();
    const { page } = this;
    if (!page) return own;
    if (this.#merged?.own !== own || this.#merged.page !== page) {
      const added = page.definitions.filter(({ name }) => !own.some((tool) => tool.name === name));
      this.#merged = { own, page, all: [...own, ...added] };
    }
    return this.#merged.all;
  }

  call(tool: string, args: JsonObject, context: CallContext): Promise<ToolResult> {
    const merged = this.#merged;
    const inPage = merged?.all.some(({ name, inPage }) => name === tool && inPage);
    return merged && inPage
      ? merged.page.run(tool, args, context.signal)
      : this.#server.call(tool, args, context);
  }

  readResource(uri: string, context: CallContext): Promise<JsonObject> {
    return this.#server.readResource(uri, context);
  }

  secrets(): readonly string[] {
    return this.#server.secrets();
  }

  close(): Promise<void> {
    this.#page?.close();
    return this.#server.close();
  }
}
