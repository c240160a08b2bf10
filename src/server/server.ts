import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Host } from '../app/host.ts';
import { CompereError, messageOf } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import type { Role } from '../protocol/events.ts';
import { serveControl } from './control/listen.ts';
import { routes } from './routes.ts';
import { type SessionInfo, Sessions } from './sessions.ts';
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
  start(agent: Agent, role: Role): Promise<StartedSession>;
  close(): Promise<void>;
}

export async function startServer(host: Host, address: Address): Promise<RunningServer> {
  const { host: hostname = '127.0.0.1', publicUrl } = address;
  const knownNames = [hostname.toLowerCase(), ...(publicUrl ? [publicUrl.hostname, publicUrl.origin] : [])];
  const sessions = new Sessions(host);
  const websockets = sockets(sessions, knownNames);
  const app = routes(sessions, knownNames, host.warn);
  const http = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  http.on('upgrade', websockets.upgrade);

  const port = await listen(http, hostname, address.port);
  const reachable = ['0.0.0.0', '::'].includes(hostname) ? 'localhost' : hostname;
  const url = publicUrl?.origin ?? `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
  const start = async (agent: Agent, role: Role) => {
    const { token, info } = await sessions.start(agent, role);
    return { url: `${url}/c/${token}`, ...info };
  };
  const control = await serveControl(host.home, {
    start: (agent) => start(agent, 'operator'),
    list: async () => sessions.list(),
    stop: (ids) => sessions.stop(ids),
  });

  return {
    url,
    sessions,
    start,
    async close() {
      http.close();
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
