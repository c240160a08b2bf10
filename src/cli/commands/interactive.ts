import { loadContext } from '../../app/load-context.ts';
import { onAbort, until } from '../../base/abort.ts';
import { CompereError, usageError } from '../../base/errors.ts';
import { homeFolder } from '../../config/home.ts';
import { loadPublishedAgents } from '../../config/load.ts';
import { runningServers } from '../../server/control/connect.ts';
import type { Limits } from '../../server/reception.ts';
import type { Address, RunningServer, StartedSession } from '../../server/server.ts';
import { agentFrom, type CommandOptions, cliAssets, stopSignal, withHost } from '../context.ts';
import { openInBrowser } from '../open.ts';
import { type OutputOptions, print, printNote, printWarning, table } from '../output.ts';

type StartOptions = CommandOptions & Address & { open: boolean };
type ServeOptions = OutputOptions & Address & { config?: string } & { [Flag in keyof Limits]?: string };

export async function start(options: StartOptions): Promise<void> {
  const agent = await agentFrom(options);
  const hasOwnAddress = [options.host, options.port, options.publicUrl].some((part) => part !== undefined);
  const [running] = hasOwnAddress ? [] : await runningServers(homeFolder(process.env));
  if (running) {
    // Downloading here puts the progress in front of the person who is waiting.
    const { pull } = await import('../../app/pull.ts');
    await pull(agent, cliAssets(), { retryPreferred: false });
    return announce(await until(running.start(agent), stopSignal), options);
  }
  await withServer(options, async (server) => {
    printNote('Getting ready...');
    await announce(await until(server.start(agent, 'operator'), stopSignal), options);
    printNote('Press Ctrl-C to stop.');
    await Promise.race([server.sessions.emptied(), stopped()]);
    if (!stopSignal.aborted)
      printNote('The session was stopped, or was idle for too long (see --idle-timeout).');
  });
}

export async function serve(options: ServeOptions): Promise<void> {
  const limits = {
    maxVisitors: count('--max-visitors', options.maxVisitors),
    maxVisitorsPerAddress: count('--max-visitors-per-address', options.maxVisitorsPerAddress),
  };
  const published = await loadPublishedAgents(options, await loadContext(process.env, printWarning));
  await withServer({ ...options, ...limits }, async (server) => {
    if (published.length > 0) printNote('Getting ready...');
    const agents: { name: string; url: string }[] = [];
    for (const agent of published) {
      agents.push({ name: agent.name, url: await until(server.publish(agent), stopSignal) });
    }
    const lines = agents.map(({ name, url }) => `Published ${name} at ${url}`);
    print(options, { url: server.url, agents }, [`Listening on ${server.url}`, ...lines].join('\n'));
    await stopped();
  });
}

function count(flag: string, typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (/^[1-9]\d*$/.test(typed)) return Number(typed);
  throw usageError(`${flag} is "${typed}", which is not a count.`, 'Give a whole number of 1 or more.');
}

export async function list(options: OutputOptions): Promise<void> {
  const servers = await runningServers(homeFolder(process.env));
  const data = (await Promise.all(servers.map((server) => server.list(null)))).flat();
  const rows = data.map((session) => [
    session.session_id,
    session.metis_model,
    session.state,
    session.start_time,
  ]);
  const heading = ['SESSION ID', 'MODEL', 'STATE', 'START TIME'];
  print(options, { data }, rows.length > 0 ? table([heading, ...rows]) : 'No session is running.');
}

export async function stop(ids: string[], options: OutputOptions): Promise<void> {
  const servers = await runningServers(homeFolder(process.env));
  const ended = (await Promise.all(servers.map((server) => server.stop(ids)))).flat();
  print(options, { data: { stopped_sessions: ended } }, ended.map((id) => `Stopped ${id}`).join('\n'));
  const unknown = ids.filter((id) => !ended.includes(id));
  if (unknown.length > 0) {
    throw new CompereError('failed', `No running session has the id ${unknown.join(' or ')}.`, {
      remedy: 'See `compere interactive list`.',
    });
  }
}

async function withServer(
  address: Address & Limits,
  use: (server: RunningServer) => Promise<void>,
): Promise<void> {
  const { startServer } = await import('../../server/server.ts');
  await withHost(async (host) => {
    const server = await startServer(host, address);
    await use(server).finally(() => server.close());
  });
}

async function announce(session: StartedSession, options: StartOptions): Promise<void> {
  print(
    options,
    session,
    `Session ${session.session_id}\n${session.avatar.name} is waiting at ${session.url}`,
  );
  if (options.open) await openInBrowser(session.url);
}

function stopped(): Promise<void> {
  return new Promise((resolve) => onAbort(stopSignal, resolve));
}
