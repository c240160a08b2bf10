import { isDeepStrictEqual } from 'node:util';
import { branch, until } from '../../base/abort.ts';
import { type Clock, type Ms, sleep } from '../../base/clock.ts';
import { explain, type Warn } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { ToolDefinition } from '../source.ts';
import { withDeadline } from './deadline.ts';
import { HttpFault, RpcFault } from './faults.ts';
import { readPages } from './pages.ts';
import { headerValues } from './param-headers.ts';
import { hasResources, type ResourceTool, resourceTools } from './resources.ts';
import type { Session } from './session.ts';
import { type ListedTool, readTools } from './tool-list.ts';

const REFRESH_LIMIT_MS = 10_000;
/** How long anything waits for what it can do without: a refresh, a subscription, a list of resources. */
const PATIENCE_MS = 2000;
const RESUBSCRIBE_MS = { first: 500, longest: 30_000 };
/** A list is read again in the background after its pages' shortest `ttlMs`, held within these bounds. */
const FRESH_MS = { shortest: 30_000, longest: 300_000 };

/** What one session offers, kept up to date. */
export class Catalog {
  /** The same array until the tools change. */
  definitions: readonly ToolDefinition[] = [];
  /** Whether the server says that everyone gets this list, whoever they have signed in as. */
  isPublic = false;

  readonly #session: Session;
  readonly #clock: Clock;
  readonly #warn: Warn;
  readonly #life: AbortSignal;
  #tools = new Map<string, ListedTool | ResourceTool>();
  #hasResources = false;
  #staleAt: Ms = Number.POSITIVE_INFINITY;
  #refreshes: Promise<void> = Promise.resolve();
  #queued = false;
  /** Set while a refresh that the server announced is under way. */
  #announced: Promise<void> | undefined;

  constructor(session: Session, services: { clock: Clock; warn: Warn }, life: AbortSignal) {
    this.#session = session;
    this.#clock = services.clock;
    this.#warn = services.warn;
    this.#life = life;
  }

  find(name: string): ListedTool | ResourceTool | undefined {
    return this.#tools.get(name);
  }

  /** The arguments that the tool wants repeated as headers. */
  headersFor(name: string, args: JsonObject): Record<string, string> {
    const tool = this.find(name);
    return tool && 'headers' in tool ? headerValues(tool.headers, args) : {};
  }

  async start(signal: AbortSignal): Promise<void> {
    const { client } = this.#session;
    client.setNotificationHandler('notifications/tools/list_changed', () => this.changed());
    client.setNotificationHandler('notifications/resources/list_changed', () => {
      if (!this.#hasResources) this.changed();
    });
    const first = Promise.all([this.#read(signal), this.#subscribe(RESUBSCRIBE_MS.first)]);
    this.#refreshes = first.then(ignore, ignore);
    await until(first, signal);
  }

  async current(): Promise<readonly ToolDefinition[]> {
    if (this.#announced) await this.#patiently(this.#announced);
    else if (this.#clock.now() >= this.#staleAt) this.#refresh();
    return this.definitions;
  }

  changed(): void {
    this.#refresh();
    const announced = (this.#announced = this.#refreshes);
    void announced.then(() => {
      if (this.#announced === announced) this.#announced = undefined;
    });
  }

  /** However many are asked for, one refresh runs and one waits. */
  #refresh(): void {
    if (this.#queued) return;
    this.#queued = true;
    this.#refreshes = this.#refreshes.then(async () => {
      this.#queued = false;
      this.#staleAt = this.#clock.now() + FRESH_MS.shortest;
      try {
        await withDeadline(this.#clock, REFRESH_LIMIT_MS, this.#life, (signal) => this.#read(signal));
      } catch (error) {
        if (!this.#session.fault) this.#warn(`Its tools could not be listed again. ${explain(error)}`);
      }
    });
  }

  async #read(signal: AbortSignal): Promise<void> {
    const session = this.#session;
    const declared = session.client.getServerCapabilities();
    let fresh = FRESH_MS.longest;
    const scopes = new Set<unknown>();
    const readPage = async (params: JsonObject) => {
      const page = await session.request('tools/list', params, { signal });
      if (typeof page.ttlMs === 'number') fresh = Math.min(fresh, page.ttlMs);
      scopes.add(page.cacheScope);
      return page;
    };
    const [items] = await Promise.all([
      // Some servers have tools and forget to declare them.
      readPages('tools', readPage, declared?.tools ? this.#warn : ignore).catch((error) => {
        if (declared?.tools || !(error instanceof RpcFault || error instanceof HttpFault)) throw error;
        return [];
      }),
      declared?.resources && this.#findResources(signal),
    ]);
    const listed = readTools(items, session.modern && session.link.kind === 'streamable-http', this.#warn);
    const extras = this.#hasResources ? resourceTools((name) => listed.has(name)) : [];
    const tools = [...listed.values(), ...extras];
    const definitions = tools.map((tool) => tool.definition);
    this.#tools = new Map(tools.map((tool) => [tool.definition.name, tool]));
    if (!isDeepStrictEqual(definitions, this.definitions)) this.definitions = definitions;
    this.isPublic = scopes.size === 1 && scopes.has('public');
    this.#staleAt = this.#clock.now() + Math.max(fresh, FRESH_MS.shortest);
  }

  async #findResources(parent: AbortSignal): Promise<void> {
    const look = (signal: AbortSignal) =>
      hasResources((method, params) => this.#session.request(method, params, { signal }));
    // A list that is slow to come, or wants a wider login, is not likely to be empty.
    this.#hasResources ||= await withDeadline(this.#clock, PATIENCE_MS, parent, look).catch(() => true);
  }

  /** In the stateless revision, changes are announced only to those who listen. */
  async #subscribe(retryMs: Ms): Promise<void> {
    const { client, modern } = this.#session;
    const declared = client.getServerCapabilities();
    const filter = {
      toolsListChanged: declared?.tools?.listChanged,
      resourcesListChanged: declared?.resources?.listChanged,
    };
    if (!modern || !Object.values(filter).includes(true)) return;
    const listening = branch(this.#life);
    const opening = client.listen(filter, { signal: listening.signal });
    const keepListening = async () => {
      const subscription = await opening.catch(ignore);
      await subscription?.closed;
      listening.abort();
      const wait = subscription ? RESUBSCRIBE_MS.first : retryMs;
      await sleep(this.#clock, wait, this.#life);
      await this.#subscribe(Math.min(wait * 2, RESUBSCRIBE_MS.longest));
      if (subscription) this.changed();
    };
    keepListening().catch(ignore);
    await this.#patiently(opening);
  }

  async #patiently(work: Promise<unknown>): Promise<void> {
    await withDeadline(this.#clock, PATIENCE_MS, this.#life, (signal) => until(work, signal)).catch(ignore);
  }
}

function ignore(): undefined {}
