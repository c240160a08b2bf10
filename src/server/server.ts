import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Host } from '../app/host.ts';
import { CompereError, messageOf } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import type { Role } from '../protocol/events.ts';
import { serveControl } from './control/listen.ts';
import { type Limits, Reception } from './reception.ts';
import { routes } from './routes.ts';
import { type Session, type SessionInfo, Sessions } from './sessions.ts';
import { sockets } from './socket.ts';

/** Browsers remember the microphone permission by port, so a steady one is worth trying first. */
const USUAL_PORT = 4747;

export interface Address {
  host?: string;
  /** 0 picks one. */
  port?: number;
  /** Where people reach the server, if a proxy or tunnel stands before it. */
  publicUrl?: URL;
}

export interface StartedSession extends SessionInfo {
  url: string;
}

export interface RunningServer {
  url: string;
  sessions: Sessions;
  /** Resolves when the first turn can be answered at full speed. */
  open(agent: Agent, role: Role): Promise<Session & { url: string }>;
  /** The same, with the session as the CLI prints it. */
  start(agent: Agent, role: Role): Promise<StartedSession>;
  /** Opens the agent to visitors, and to the sites in its `origins`. Returns the link to its page. */
  publish(agent: Agent): Promise<string>;
  close(): Promise<void>;
}

export async function startServer(host: Host, address: Address & Limits): Promise<RunningServer> {
  const { host: hostname = '127.0.0.1', publicUrl } = address;
  const knownNames = [hostname.toLowerCase(), ...(publicUrl ? [publicUrl.hostname, publicUrl.origin] : [])];
  const sessions = new Sessions(host);
  const websockets = sockets(sessions, knownNames);
  const reception = new Reception(host, sessions, address);
  const app = routes({ host, sessions, reception, knownNames, isProxied: publicUrl !== undefined });
  const http = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  http.on('upgrade', websockets.upgrade);

  const port = await listen(http, hostname, address.port);
  const reachable = ['0.0.0.0', '::'].includes(hostname) ? 'localhost' : hostname;
  const url = publicUrl?.origin ?? `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
  const open = async (agent: Agent, role: Role) => {
    const { token, session } = await sessions.open(agent, role);
    await session.conversation.warmUp();
    return { ...session, url: `${url}/c/${token}` };
  };
  const start = async (agent: Agent, role: Role) => {
    const { url, info } = await open(agent, role);
    return { url, ...info };
  };
  const control = await serveControl(host.home, {
    start: (agent) => start(agent, 'operator'),
    list: async () => sessions.list(),
    stop: (ids) => sessions.stop(ids),
  });

  return {
    url,
    sessions,
    open,
    start,
    async publish(agent) {
      await reception.publish(agent);
      return `${url}/a/${encodeURIComponent(agent.name)}`;
    },
    async close() {
      http.close();
      reception.close();
      await control.close();
      await sessions.stop(sessions.list().map(({ session_id }) => session_id));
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
