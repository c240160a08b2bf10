import { until } from '../../base/abort.ts';
import { CompereError } from '../../base/errors.ts';
import { homeFolder } from '../../config/home.ts';
import { runningServers } from '../../server/control/connect.ts';
import type { Address, RunningServer, StartedSession } from '../../server/server.ts';
import { agentFrom, type CommandOptions, cliAssets, stopped, stopSignal, withRuntime } from '../context.ts';
import { openInBrowser } from '../open.ts';
import { type OutputOptions, print, printNote, table } from '../output.ts';

type StartOptions = CommandOptions & Address & { open: boolean };

export async function start(options: StartOptions): Promise<void> {
  const agent = await agentFrom(options);
  const hasOwnAddress = [options.host, options.port, options.publicUrl].some((part) => part !== undefined);
  const [running] = hasOwnAddress ? [] : await runningServers(homeFolder(process.env));
  if (running) {
    // Downloading here puts the progress in front of the person who is waiting.
    const { pull } = await import('../../runtime/pull.ts');
    await pull(agent, cliAssets());
    return announce(await until(running.start(agent), stopSignal), options);
  }
  await withServer(options, async (server) => {
    printNote('Getting ready...');
    await announce(await until(server.start(agent, 'operator'), stopSignal), options);
    printNote('Press Ctrl-C to stop.');
    await Promise.race([server.node.live.emptied(), stopped()]);
    if (!stopSignal.aborted)
      printNote('The session was stopped, or was idle for too long (see --idle-timeout).');
  });
}

export async function list(options: OutputOptions): Promise<void> {
  const servers = await runningServers(homeFolder(process.env));
  const all = (await Promise.all(servers.map((server) => server.list(null)))).flat();
  // Every server reports those that none of them holds.
  const data = [...new Map(all.map((session) => [session.session_id, session])).values()];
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
  const ended = [...new Set((await Promise.all(servers.map((server) => server.stop(ids)))).flat())];
  print(options, { data: { stopped_sessions: ended } }, ended.map((id) => `Stopped ${id}`).join('\n'));
  const unknown = ids.filter((id) => !ended.includes(id));
  if (unknown.length > 0) {
    throw new CompereError('failed', `No running session has the id ${unknown.join(' or ')}.`, {
      remedy: 'See `compere interactive list`.',
    });
  }
}

async function withServer(
  { host: hostname, port, publicUrl }: Address,
  use: (server: RunningServer) => Promise<void>,
): Promise<void> {
  const { startServer } = await import('../../server/server.ts');
  await withRuntime(async (runtime) => {
    const server = await startServer(runtime, { host: hostname, port, publicUrl });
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
