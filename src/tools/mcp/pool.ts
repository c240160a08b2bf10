import { branch } from '../../base/abort.ts';
import { CompereError, explain } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { HttpTransport, ServerEntry, ToolPolicy } from '../../config/agent.ts';
import { type CallContext, policyOf, type ToolResult, type ToolSource } from '../source.ts';
import type { Connection } from './connection.ts';
import { type CommonKnowledge, KnownServer, labelOf, type McpRuntime, servicesFor } from './known-server.ts';
import { Supervisor } from './supervisor.ts';

/** Entries that may each have one unused connection waiting. */
const MOST_SPARES = 16;
/** Entries whose tools and route are remembered while nobody uses them. */
const MOST_REMEMBERED = 256;

interface Slot {
  server: KnownServer;
  users: number;
  keepers: number;
  /** The one connection of a shared entry, or else the one that the next conversation will get. */
  standing?: Supervisor;
}

/** Hands each conversation its MCP servers. A connection that one has used never passes to another. */
export class McpPool {
  readonly #runtime: McpRuntime;
  readonly #slots = new Map<string, Slot>();
  /** For entries whose headers differ from visitor to visitor, by all that does not. */
  readonly #common = new Map<string, CommonKnowledge>();
  readonly #running = new Set<Supervisor>();
  #closed = false;

  constructor(runtime: McpRuntime) {
    this.#runtime = runtime;
  }

  open(entry: ServerEntry): McpSource {
    const slot = this.#slot(entry);
    slot.standing?.hurry();
    const supervisor = slot.standing ?? this.#start(slot);
    slot.standing = entry.shared ? supervisor : undefined;
    slot.users++;
    void this.#balance(slot);
    return new McpSource(entry, slot.server, supervisor, async () => {
      // A visitor's credentials are not kept once they have gone.
      if (--slot.users === 0 && isPersonal(entry)) this.#slots.delete(keyOf(entry));
      await (entry.shared ? this.#balance(slot) : this.#stop(supervisor));
    });
  }

  /** Keeps a connection ready for the next conversation. Returns the way to stop. */
  keepWarm(entry: ServerEntry): () => void {
    const slot = this.#slot(entry);
    let keeping = true;
    slot.keepers++;
    void this.#balance(slot);
    return () => {
      if (keeping) slot.keepers--;
      keeping = false;
      void this.#balance(slot);
    };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#running].map((supervisor) => this.#stop(supervisor)));
    await Promise.all([...this.#slots.values()].map(({ server }) => server.close()));
  }

  #slot(entry: ServerEntry): Slot {
    if (this.#closed) throw new CompereError('failed', 'Compere is shutting down.');
    const key = keyOf(entry);
    const slot = this.#slots.get(key) ?? {
      server: new KnownServer(entry, servicesFor(entry, this.#runtime), this.#commonTo(entry)),
      users: 0,
      keepers: 0,
    };
    this.#slots.delete(key);
    for (const [oldKey, { users, keepers }] of this.#slots) {
      if (this.#slots.size < MOST_REMEMBERED) break;
      if (users + keepers === 0) this.#slots.delete(oldKey);
    }
    this.#slots.set(key, slot);
    return slot;
  }

  #commonTo(entry: ServerEntry): CommonKnowledge | undefined {
    if (!isPersonal(entry)) return undefined;
    const key = keyOf({ ...entry, transport: { ...entry.transport, headers: {}, personal: undefined } });
    const common = this.#common.get(key) ?? { warned: new Set() };
    const [oldest] = this.#common.set(key, common).keys();
    if (oldest && this.#common.size > MOST_REMEMBERED) this.#common.delete(oldest);
    return common;
  }

  /** Starts or stops the slot's standing connection, as it is now wanted or not. */
  async #balance(slot: Slot): Promise<void> {
    const { standing, keepers, users, server } = slot;
    const wanted = !this.#closed && (keepers > 0 || (server.entry.shared && users > 0));
    if (wanted && !standing && this.#spares() < MOST_SPARES) slot.standing = this.#start(slot);
    if (wanted || !standing) return;
    slot.standing = undefined;
    await this.#stop(standing);
  }

  #spares(): number {
    return [...this.#slots.values()].filter(({ standing, server }) => standing && !server.entry.shared)
      .length;
  }

  #start({ server }: Slot): Supervisor {
    const supervisor = new Supervisor(server, this.#runtime.clock);
    this.#running.add(supervisor);
    return supervisor;
  }

  async #stop(supervisor: Supervisor): Promise<void> {
    await supervisor.close();
    this.#running.delete(supervisor);
  }
}

function keyOf({ origin, name, shared, legacy, transport }: ServerEntry): string {
  return JSON.stringify([origin, name, shared, legacy, transport]);
}

function isPersonal(entry: ServerEntry): entry is ServerEntry & { transport: HttpTransport } {
  return entry.transport.kind === 'http' && entry.transport.personal !== undefined;
}

/** One conversation's view of a server. */
export class McpSource implements ToolSource {
  readonly identity: string;
  policy: ToolPolicy;
  readonly settled: Promise<void>;

  readonly #server: KnownServer;
  readonly #supervisor: Supervisor;
  readonly #release: () => Promise<void>;
  readonly #calls = new Set<AbortController>();
  #closing: Promise<void> | undefined;

  constructor(entry: ServerEntry, server: KnownServer, supervisor: Supervisor, release: () => Promise<void>) {
    this.policy = policyOf(entry);
    this.identity = server.identity;
    this.settled = supervisor.settled;
    this.#server = server;
    this.#supervisor = supervisor;
    this.#release = release;
  }

  /** What the server said of itself, and how it was reached. */
  get facts() {
    return this.#supervisor.facts;
  }

  get timings() {
    return this.#server.timings;
  }

  get name(): string {
    const { entry } = this.#server;
    return entry.name ?? this.facts?.name ?? labelOf(entry);
  }

  get fault(): string | undefined {
    const { fault } = this.#supervisor;
    return fault && explain(fault);
  }

  get instructions(): string | undefined {
    return this.facts?.instructions;
  }

  tools() {
    return this.#supervisor.tools();
  }

  call(tool: string, args: JsonObject, context: CallContext): Promise<ToolResult> {
    return this.#request(context, (connection, own) => connection.call(tool, args, this, own));
  }

  readResource(uri: string, context: CallContext): Promise<JsonObject> {
    return this.#request(context, (connection, own) => connection.readResource(uri, this, own));
  }

  async #request<T>(
    context: CallContext,
    send: (connection: Connection, context: CallContext) => Promise<T>,
  ): Promise<T> {
    const sendWith = (own: CallContext) => this.#supervisor.use(own.signal, (live) => send(live, own));
    if (this.#closing) throw new CompereError('failed', 'The connection was closed.');
    if (!this.#server.entry.shared) return sendWith(context);
    // A shared connection outlives this source, so closing the source must end its calls.
    const call = branch(context.signal);
    this.#calls.add(call);
    const own: CallContext = {
      signal: call.signal,
      progress: (update) => context.progress(update),
      ask: (request) => context.ask(request),
    };
    try {
      return await sendWith(own);
    } finally {
      this.#calls.delete(call);
      call.abort(null);
    }
  }

  secrets(): readonly string[] {
    return this.#server.secrets();
  }

  close(): Promise<void> {
    for (const call of this.#calls) {
      call.abort(new CompereError('failed', 'The connection was closed. The outcome is unknown.'));
    }
    return (this.#closing ??= this.#release());
  }
}
