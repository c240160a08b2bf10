import { branch, deferred, onAbort } from '../../base/abort.ts';
import { type CompereError, usageError } from '../../base/errors.ts';
import type { ServerEntry, StdioTransport } from '../../config/agent.ts';
import { withDeadline } from './deadline.ts';
import { faultOf, Undelivered } from './faults.ts';
import type { Link, LinkServices } from './link.ts';
import type { Session } from './session.ts';
import { StdioLink } from './stdio-link.ts';

/** One way to reach a server. The one that worked is tried first the next time. */
export interface Route {
  /** `sse-below` is a stream at `/sse` below the entry's URL. */
  via: 'stdio' | 'streamable-http' | 'sse' | 'sse-below';
  legacy: boolean;
}

/** How long one HTTP route has to itself before the next starts beside it. */
const HEAD_START_MS = 3000;
const SSE_ENDPOINT_WAIT_MS = 5000;

interface Dialled {
  session: Session;
  route: Route;
}

/** Finds the transport and the revision by asking the server. */
export async function dial(
  entry: ServerEntry,
  known: Route | undefined,
  services: LinkServices,
  signal: AbortSignal,
): Promise<Dialled> {
  const { transport } = entry;
  const legacy = known?.legacy ?? entry.legacy;
  if (transport.kind === 'stdio') {
    if (entry.origin !== 'operator') {
      throw usageError('A server that was configured over the network may not run a command.', 'Give a URL.');
    }
    return dialProcess(transport, legacy, services, signal);
  }
  const attempt = (route: Route, stop: AbortSignal) => dialUrl(transport.url, route, services, stop);
  if (known) {
    try {
      return await attempt(known, signal);
    } catch (error) {
      if (signal.aborted || isFinal(faultOf(error))) throw error;
    }
  }
  const routes: Route[] = [
    { via: 'streamable-http', legacy: entry.legacy },
    { via: 'sse', legacy: true },
    { via: 'sse-below', legacy: true },
  ];
  return firstToConnect(routes, attempt, services, signal);
}

/** A route that failed is forgotten, in case the server has been replaced. */
export function routeAfterFailure(
  entry: ServerEntry,
  tried: Route | undefined,
  timedOut: boolean,
): Route | undefined {
  // A process that the probe has made deaf cannot be told from a slow one until the time is up.
  const mayBeDeaf = timedOut && entry.transport.kind === 'stdio' && !tried?.legacy;
  return mayBeDeaf ? { via: 'stdio', legacy: true } : undefined;
}

async function dialProcess(
  transport: StdioTransport,
  legacy: boolean,
  services: LinkServices,
  signal: AbortSignal,
): Promise<Dialled> {
  // The process starts up while the client library loads.
  const link = new StdioLink(transport, services.warn);
  try {
    return await negotiate(link, { via: 'stdio', legacy }, services, signal);
  } catch (error) {
    const fault = faultOf(error);
    if (legacy || signal.aborted || fault.code !== 'unreachable') throw error;
    // Some servers exit when the first message is not `initialize`.
    return dialProcess(transport, true, services, signal);
  }
}

async function dialUrl(address: string, route: Route, services: LinkServices, signal: AbortSignal) {
  const { SseLink, StreamableLink } = await import('./http-links.ts');
  const url = new URL(address);
  url.username = url.password = '';
  if (route.via === 'streamable-http') {
    return negotiate(new StreamableLink(url, services), route, services, signal);
  }
  if (route.via === 'sse-below') url.pathname = url.pathname.replace(/\/?$/, '/sse');
  const link = new SseLink(url, services);
  try {
    await withDeadline(services.clock, SSE_ENDPOINT_WAIT_MS, signal, (timed) => link.start(timed));
  } catch (error) {
    await link.close();
    throw error;
  }
  return negotiate(link, route, services, signal);
}

async function negotiate(link: Link, route: Route, services: LinkServices, signal: AbortSignal) {
  const { Session } = await import('./session.ts');
  const session = new Session(link);
  try {
    await session.negotiate(route.legacy, services.clock, signal);
    return { session, route: { ...route, legacy: !session.modern } };
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** Faults that no other route to the same host would escape. */
function isFinal(fault: CompereError): boolean {
  return fault instanceof Undelivered || fault.code === 'unauthorized';
}

/** Tries the routes in order, without waiting for one that hangs. */
async function firstToConnect(
  routes: Route[],
  attempt: (route: Route, signal: AbortSignal) => Promise<Dialled>,
  { clock }: LinkServices,
  signal: AbortSignal,
): Promise<Dialled> {
  const race = branch(signal);
  const faults: CompereError[] = [];
  const attempts: Promise<unknown>[] = [];
  let winner: Dialled | undefined;
  for (const [index, route] of routes.entries()) {
    if (race.signal.aborted) break;
    const next = deferred();
    const cancel = clock.after(HEAD_START_MS, next.resolve);
    const stop = onAbort(race.signal, next.resolve);
    const tried = attempt(route, race.signal).then(
      (dialled) => {
        if (winner) return dialled.session.close();
        winner = dialled;
        return race.abort();
      },
      (error) => {
        if (isFinal((faults[index] = faultOf(error)))) race.abort();
      },
    );
    attempts.push(tried.finally(next.resolve));
    await next.promise;
    cancel();
    stop();
  }
  await Promise.all(attempts);
  race.abort();
  if (winner) return winner;
  // An SSE server that hangs has first turned the POST away, which says less than the time-out.
  const telling = faults.find(isFinal) ?? faults.find(({ code }) => code === 'timeout');
  throw telling ?? faults[0] ?? signal.reason;
}
