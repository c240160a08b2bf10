import { isDeepStrictEqual } from 'node:util';
import { until } from '../../base/abort.ts';
import type { Clock, Ms } from '../../base/clock.ts';
import { CompereError, explain } from '../../base/errors.ts';
import { ServerFault } from '../failures.ts';
import type { ToolDefinition } from '../source.ts';
import type { Connection } from './connection.ts';
import { HttpFault, Undelivered } from './faults.ts';
import type { KnownServer } from './known-server.ts';

const BACK_OFF_MS = { first: 250, longest: 30_000 };
/** A connection that lasts this long starts the back-off afresh. */
const STEADY_MS = 10_000;

/** Keeps one connection to a server alive until it is closed. */
export class Supervisor {
  readonly settled: Promise<void>;
  /** Why the last attempt to connect failed, until one succeeds. */
  fault: CompereError | undefined;

  readonly #server: KnownServer;
  readonly #clock: Clock;
  readonly #life = new AbortController();
  /** The present connection, and lost ones whose calls have not yet settled. */
  readonly #open = new Set<Connection>();
  #latest: Connection | undefined;
  #connecting: Promise<Connection> | undefined;
  #cancelRetry: (() => void) | undefined;
  #backOff: Ms = BACK_OFF_MS.first;
  #tools: readonly ToolDefinition[] = [];
  #toolsSeen: readonly ToolDefinition[] | undefined;

  constructor(server: KnownServer, clock: Clock) {
    this.#server = server;
    this.#clock = clock;
    const connected = this.#connect().then(ignore, ignore);
    // A reply need not wait to be told of tools that are the same for everyone. A call waits by itself.
    this.settled = server.hasPublicTools ? Promise.resolve() : connected;
  }

  get facts() {
    return this.#latest?.facts ?? this.#server.facts;
  }

  async tools(): Promise<readonly ToolDefinition[]> {
    const tools = (await this.#latest?.catalog.current()) ?? this.#server.tools;
    if (tools !== this.#toolsSeen && !isDeepStrictEqual(tools, this.#tools)) this.#tools = tools;
    this.#toolsSeen = tools;
    return this.#tools;
  }

  /** Tries now what would be tried after the back-off. */
  hurry(): void {
    if (!this.#latest?.usable) this.#connect().catch(ignore);
  }

  /** A request does not wait out the back-off: the server may be back. */
  async use<T>(signal: AbortSignal, request: (connection: Connection) => Promise<T>): Promise<T> {
    for (let retried = false; ; retried = true) {
      let connection: Connection | undefined;
      try {
        connection = this.#latest?.usable ? this.#latest : await until(this.#connect(), signal);
        return await request(connection);
      } catch (error) {
        if (signal.aborted) throw signal.reason;
        if (!retried && error instanceof Undelivered) continue;
        const fault = this.#server.publish(error);
        // What the server said of this request is the model's to read, and perhaps to put right.
        if (connection && !isServersFault(error)) throw new CompereError(fault.code, explain(fault));
        const mayHaveRun = error instanceof ServerFault && error.mayHaveRun;
        throw new ServerFault(fault.code, explain(fault), { mayHaveRun });
      }
    }
  }

  async close(): Promise<void> {
    this.#life.abort(new CompereError('failed', 'The connection was closed.'));
    this.#cancelRetry?.();
    await this.#connecting?.catch(ignore);
    await Promise.all([...this.#open].map((connection) => connection.close()));
  }

  #connect(): Promise<Connection> {
    this.#cancelRetry?.();
    return (this.#connecting ??= this.#attempt().finally(() => (this.#connecting = undefined)));
  }

  async #attempt(): Promise<Connection> {
    const { signal } = this.#life;
    signal.throwIfAborted();
    try {
      const connection = await this.#server.connect(signal);
      this.#open.add((this.#latest = connection));
      this.fault = undefined;
      void this.#watch(connection);
      return connection;
    } catch (error) {
      const fault = (this.fault = this.#server.publish(error));
      if (fault.code !== 'usage') this.#retryLater();
      throw fault;
    }
  }

  async #watch(connection: Connection): Promise<void> {
    const since = this.#clock.now();
    const fault = await connection.lost;
    if (!this.#life.signal.aborted) this.#server.warn(`${explain(fault)} Connecting again.`);
    if (this.#clock.now() - since >= STEADY_MS) this.#backOff = BACK_OFF_MS.first;
    this.#retryLater();
    await connection.retire();
    this.#open.delete(connection);
  }

  #retryLater(): void {
    if (this.#life.signal.aborted) return;
    this.#cancelRetry?.();
    this.#cancelRetry = this.#clock.after(this.#backOff, () => this.hurry());
    this.#backOff = Math.min(this.#backOff * 2, BACK_OFF_MS.longest);
  }
}

function isServersFault(error: unknown): boolean {
  const isUnauthorized = error instanceof CompereError && error.code === 'unauthorized';
  return isUnauthorized || [ServerFault, Undelivered, HttpFault].some((kind) => error instanceof kind);
}

function ignore(): void {}
