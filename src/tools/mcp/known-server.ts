import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Clock, Ms } from '../../base/clock.ts';
import { CompereError, type Warn } from '../../base/errors.ts';
import type { Fetch } from '../../base/http.ts';
import type { Origin, ServerEntry } from '../../config/agent.ts';
import type { Vault } from '../../store/vault.ts';
import type { ToolDefinition } from '../source.ts';
import type { Connection, ServerFacts } from './connection.ts';
import { withDeadline } from './deadline.ts';
import { dial, type Route, routeAfterFailure } from './dial.ts';
import { faultOf } from './faults.ts';
import { Credentials } from './oauth/credentials.ts';
import { scrub, secretsOf } from './secrets.ts';
import { withSizeLimit } from './size-limit.ts';

export interface McpHost {
  network: { fetchFor(origin: Origin, url: string): Fetch };
  clock: Clock;
  warn: Warn;
  vault: Vault;
}

/** What one entry is given. Its `fetch` goes only where that entry may. */
export type McpServices = Omit<McpHost, 'network'> & { fetch: Fetch };

export function servicesFor({ origin, transport }: ServerEntry, host: McpHost): McpServices {
  const { network, clock, warn, vault } = host;
  return {
    clock,
    warn,
    vault,
    fetch: network.fetchFor(origin, transport.kind === 'http' ? transport.url : ''),
  };
}

/** A command may first have to download itself. An entry's `timeout` above 30 raises both. */
const CONNECT_SECONDS = { stdio: 30, http: 10 };
const MOST_WARNINGS = 200;

/** The name of an entry before its server has given one. */
export function labelOf({ name, transport }: ServerEntry): string {
  if (name) return name;
  if (transport.kind === 'stdio') return basename(transport.command);
  return URL.canParse(transport.url) ? new URL(transport.url).hostname : 'server';
}

/** What all connections to one entry have in common: credentials, and what earlier ones have learnt. */
export class KnownServer {
  readonly entry: ServerEntry;
  readonly identity: string;
  /** As the last new connection found them, so they hold nothing that a conversation has changed. */
  facts: ServerFacts | undefined;
  tools: readonly ToolDefinition[] = [];
  timings: { connectMs: Ms; listMs: Ms } | undefined;

  readonly #services: McpServices;
  readonly #credentials: Credentials | undefined;
  readonly #configured: string[];
  readonly #warned = new Set<string>();
  #route: Route | undefined;

  constructor(entry: ServerEntry, services: McpServices) {
    const { transport } = entry;
    this.entry = entry;
    this.#services = services;
    const { clock, vault } = services;
    this.#configured = secretsOf(entry);
    this.#credentials =
      transport.kind === 'http'
        ? new Credentials(transport, entry.origin, labelOf(entry), {
            clock,
            vault,
            fetch: withSizeLimit(services.fetch),
          })
        : undefined;
    // The hash keeps apart what the readable part leaves out.
    const [readable, rest] =
      transport.kind === 'http'
        ? [transport.url, '']
        : [[transport.command, ...transport.args].join(' '), transport.cwd];
    const hash = createHash('sha256')
      .update(JSON.stringify([readable, rest]))
      .digest('hex');
    this.identity = `${scrub(readable, this.#configured)} #${hash.slice(0, 24)}`;
  }

  secrets(): readonly string[] {
    const tokens = this.#credentials?.tokens;
    return tokens?.length ? [...this.#configured, ...tokens] : this.#configured;
  }

  /** Says each thing once, however many conversations meet it. */
  readonly warn: Warn = (message) => {
    if (this.#warned.has(message) || this.#warned.size >= MOST_WARNINGS) return;
    this.#warned.add(message);
    const name = this.entry.name ?? this.facts?.name ?? labelOf(this.entry);
    this.#services.warn(scrub(`MCP server ${name}: ${message}`, this.secrets()));
  };

  /** The error as others may see it: without credentials, and without the causes that might hold some. */
  publish(error: unknown): CompereError {
    const { code, message, remedy } = faultOf(error);
    return new CompereError(code, scrub(message, this.secrets()), { remedy });
  }

  async connect(parent: AbortSignal): Promise<Connection> {
    const { entry } = this;
    const { clock } = this.#services;
    const services = { clock, warn: this.warn, fetch: this.#credentials?.fetch ?? this.#services.fetch };
    const seconds = entry.timeout > 30 ? entry.timeout : CONNECT_SECONDS[entry.transport.kind];
    return withDeadline(clock, seconds * 1000, parent, async (signal) => {
      const started = clock.now();
      const { session, route } = await dial(entry, this.#route, services, signal).catch((error) => {
        if (!parent.aborted) this.#route = routeAfterFailure(entry, this.#route, signal.aborted);
        throw error;
      });
      this.#route = route;
      const { Connection } = await import('./connection.ts');
      const connection = new Connection(session, services);
      this.facts = connection.facts;
      const connected = clock.now();
      try {
        await connection.catalog.start(signal);
      } catch (error) {
        await connection.close();
        throw error;
      }
      this.tools = connection.catalog.definitions;
      this.timings = {
        connectMs: Math.round(connected - started),
        listMs: Math.round(clock.now() - connected),
      };
      return connection;
    });
  }

  /** Waits for a token that is being renewed to be saved. */
  async close(): Promise<void> {
    await this.#credentials?.settled();
  }
}
