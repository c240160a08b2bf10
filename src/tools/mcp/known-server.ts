import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Clock, Ms } from '../../base/clock.ts';
import { CompereError, type Warn } from '../../base/errors.ts';
import type { Fetch } from '../../base/http.ts';
import { redactMessage } from '../../base/redaction.ts';
import type { Origin, ServerEntry } from '../../config/agent.ts';
import { secretsOf } from '../../config/secrets.ts';
import type { Vault } from '../../store/vault.ts';
import type { ToolDefinition } from '../source.ts';
import type { Connection, ServerFacts } from './connection.ts';
import { withDeadline } from './deadline.ts';
import { dial, type Route, routeAfterFailure } from './dial.ts';
import { faultOf } from './faults.ts';
import { Credentials } from './oauth/credentials.ts';
import { withSizeLimit } from './size-limit.ts';

export interface McpRuntime {
  network: { fetchFor(origin: Origin, url: string): Fetch };
  clock: Clock;
  warn: Warn;
  vault: Vault;
}

/** What one entry is given. Its `fetch` goes only where that entry may. */
export type McpServices = Omit<McpRuntime, 'network'> & { fetch: Fetch };

export function servicesFor({ origin, transport }: ServerEntry, runtime: McpRuntime): McpServices {
  const { network, clock, warn, vault } = runtime;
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

/** What holds for a server whichever visitor's headers it is sent, so that each need not find it out again. */
export interface CommonKnowledge {
  route?: Route;
  /** Only a list that the server has marked as public. */
  tools?: readonly ToolDefinition[];
  warned: Set<string>;
}

/** What all connections to one entry have in common: credentials, and what earlier ones have learnt. */
export class KnownServer {
  readonly entry: ServerEntry;
  readonly identity: string;
  /** As the last new connection found them, so they hold nothing that a conversation has changed. */
  facts: ServerFacts | undefined;
  tools: readonly ToolDefinition[];
  timings: { connectMs: Ms; listMs: Ms } | undefined;
  /** Whether its tools were known from another visitor's connection before it had one of its own. */
  readonly hasPublicTools: boolean;

  readonly #services: McpServices;
  readonly #credentials: Credentials | undefined;
  readonly #configured: string[];
  readonly #common: CommonKnowledge;

  constructor(entry: ServerEntry, services: McpServices, common: CommonKnowledge = { warned: new Set() }) {
    const { transport } = entry;
    this.entry = entry;
    this.tools = common.tools ?? [];
    this.hasPublicTools = common.tools !== undefined;
    this.#common = common;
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
    this.identity = `${redactMessage(readable, this.#configured)} #${hash.slice(0, 24)}`;
  }

  secrets(): readonly string[] {
    const tokens = this.#credentials?.tokens;
    return tokens?.length ? [...this.#configured, ...tokens] : this.#configured;
  }

  /** Says each thing once, however many conversations meet it. */
  readonly warn: Warn = (message) => {
    if (this.#common.warned.has(message) || this.#common.warned.size >= MOST_WARNINGS) return;
    this.#common.warned.add(message);
    const name = this.entry.name ?? this.facts?.name ?? labelOf(this.entry);
    this.#services.warn(redactMessage(`MCP server ${name}: ${message}`, this.secrets()));
  };

  /** The error as others may see it: without credentials, and without the causes that might hold some. */
  publish(error: unknown): CompereError {
    const { code, message, remedy } = faultOf(error);
    return new CompereError(code, redactMessage(message, this.secrets()), { remedy });
  }

  async connect(parent: AbortSignal): Promise<Connection> {
    const { entry } = this;
    const { clock } = this.#services;
    const services = { clock, warn: this.warn, fetch: this.#credentials?.fetch ?? this.#services.fetch };
    const seconds = entry.timeout > 30 ? entry.timeout : CONNECT_SECONDS[entry.transport.kind];
    return withDeadline(clock, seconds * 1000, parent, async (signal) => {
      const started = clock.now();
      const { session, route } = await dial(entry, this.#common.route, services, signal).catch((error) => {
        if (!parent.aborted)
          this.#common.route = routeAfterFailure(entry, this.#common.route, signal.aborted);
        throw error;
      });
      this.#common.route = route;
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
      this.#common.tools = connection.catalog.isPublic ? this.tools : undefined;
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
