import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { CompereError, messageOf } from '../base/errors.ts';
import { type ClusterNode, type NodeOptions, openNode } from '../cluster/node.ts';
import type { Agent } from '../config/agent.ts';
import type { SessionInfo } from '../protocol/api/sessions.ts';
import type { Role } from '../protocol/events.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { trustIn } from './client-address.ts';
import { serveControl } from './control/listen.ts';
import { Downloads, dropStalledClients } from './downloads.ts';
import { RateLimits } from './rate-limits.ts';
import { type Admin, routes } from './routes.ts';
import type { Site } from './site.ts';
import { sockets } from './socket.ts';

/** Browsers remember the microphone permission by port, so a steady one is worth trying first. */
const USUAL_PORT = 4747;
/** Longer than a load balancer's, so that it never sends on a connection that we are closing. */
const KEEP_ALIVE = 65_000;

export interface Address {
  host?: string;
  /** 0 picks one. */
  port?: number;
  /** Where people reach the server, if a proxy or tunnel stands before it. */
  publicUrl?: URL;
}

export interface ServerOptions extends Address, NodeOptions {
  trustProxy?: readonly string[];
  /** Adds the API and the console. */
  admin?(site: Site): Admin;
}

export interface StartedSession extends SessionInfo {
  url: string;
}

export interface RunningServer {
  url: string;
  node: ClusterNode;
  /** A session with a command's own agent, and no caps. Resolves when the first turn can be answered at full speed. */
  start(agent: Agent, role: Role): Promise<StartedSession>;
  /** Opens the agent to visitors, and to the sites in its `origins`. Returns the link to its page. */
  publish(agent: Agent): Promise<string>;
  close(): Promise<void>;
}

export async function startServer(runtime: Runtime, options: ServerOptions): Promise<RunningServer> {
  const { host: hostname = '127.0.0.1', publicUrl } = options;
  const knownNames = [hostname.toLowerCase(), ...(publicUrl ? [publicUrl.hostname, publicUrl.origin] : [])];
  const trust = trustIn(options.trustProxy, publicUrl !== undefined);
  const node = await openNode(runtime, options);
  const { sessions, agents, published, peers } = node;

  const http = createServer({ keepAliveTimeout: KEEP_ALIVE });
  const life = new AbortController();
  dropStalledClients(http, runtime.clock, life.signal);
  const giveUp = async (error: unknown): Promise<never> => {
    life.abort();
    http.close().closeAllConnections();
    await node.close();
    throw error;
  };
  const port = await listen(http, hostname, options.port).catch(giveUp);
  const reachable = ['0.0.0.0', '::'].includes(hostname) ? 'localhost' : hostname;
  const url = publicUrl?.origin ?? `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
  const site = {
    node,
    url,
    knownNames,
    trust,
    downloads: new Downloads(),
    rates: new RateLimits(runtime.clock, trust),
  };
  const websockets = sockets(site);
  const app = routes(site, options.admin?.(site));
  http.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  http.on('upgrade', websockets.upgrade);

  const start = async (agent: Agent, role: Role) => {
    const { token, session, warm } = await sessions.start(agent, {
      startedBy: 'command',
      role,
      source: { inline: agent },
    });
    await warm;
    return { url: `${url}/c/${token}`, ...session.info };
  };
  /** Another process on this home answers for its own. */
  const ours = async () => (await sessions.list()).filter(({ row }) => !row.node || row.node === peers.id);
  const control = await serveControl(runtime.home, {
    start: (agent) => start(agent, 'operator'),
    list: async () => (await ours()).map(({ info }) => info),
    stop: async (ids) => sessions.stop((await ours()).map(({ id }) => id).filter((id) => ids.includes(id))),
  }).catch(giveUp);

  return {
    url,
    node,
    start,
    async publish(agent) {
      agents.addProfile(agent);
      await published.prepare(agent);
      return `${url}/a/${encodeURIComponent(agent.name)}`;
    },
    async close() {
      life.abort();
      http.close();
      await control.close();
      await node.close();
      websockets.close();
      http.closeAllConnections();
    },
  };
}

async function listen(http: Server, hostname: string, port: number | undefined): Promise<number> {
  try {
    await once(http.listen(port ?? USUAL_PORT, hostname), 'listening');
    return (http.address() as AddressInfo).port;
  } catch (cause) {
    const isBusy = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    if (isBusy && port === undefined) return listen(http, hostname, 0);
    const why = isBusy ? 'another program is using it' : messageOf(cause);
    throw new CompereError('failed', `Cannot listen on ${hostname} port ${port ?? USUAL_PORT}: ${why}.`, {
      remedy: 'Choose another --port or --host; --port 0 picks a free port.',
      cause,
    });
  }
}
