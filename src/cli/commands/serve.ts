import { until } from '../../base/abort.ts';
import { usageError, type Warn } from '../../base/errors.ts';
import { isPublished, loadServedConfig } from '../../config/served.ts';
import { loadContext } from '../../runtime/load-context.ts';
import { admin } from '../../server/admin.ts';
import { firstApiToken, replaceApiToken } from '../../server/api/token.ts';
import { createLogger } from '../../server/monitoring/logs.ts';
import { type ServerOptions, startServer } from '../../server/server.ts';
import { stopped, stopSignal, withRuntime } from '../context.ts';
import { type OutputOptions, print, printNote, printWarning } from '../output.ts';

const SHORTEST_TOKEN = 16;

interface ServeOptions extends OutputOptions, Omit<ServerOptions, 'config' | 'admin'> {
  config?: string;
  databaseUrl?: string;
  allowAddress?: string[];
  logLevel?: string;
}

export async function serve({ allowAddress, databaseUrl, ...options }: ServeOptions): Promise<void> {
  // Someone at a terminal gets only warnings, as plain text, unless they ask for logs.
  const level = options.logLevel ?? (process.stderr.isTTY ? undefined : 'info');
  const logger = level ? createLogger(level) : undefined;
  const warn: Warn = logger ? (message) => logger.warn(message) : printWarning;
  const note = logger ? (message: string) => logger.info(message) : printNote;
  const given = process.env.COMPERE_API_TOKEN?.trim() || undefined;
  if (given && given.length < SHORTEST_TOKEN) {
    throw usageError(
      `COMPERE_API_TOKEN has fewer than ${SHORTEST_TOKEN} characters, so it could be guessed.`,
      'Use what `openssl rand -hex 24` prints.',
    );
  }

  await withRuntime(
    async (runtime) => {
      const config = await loadServedConfig(
        options.config,
        await loadContext(process.env, warn, runtime.store.folders),
      );
      const server = await startServer(runtime, {
        ...options,
        config,
        admin: (site) => admin(site, { token: given, logger }),
      });
      try {
        const agents: { name: string; url: string }[] = [];
        for (const agent of config.agents.filter(isPublished)) {
          note(`Getting ${agent.name} ready...`);
          agents.push({ name: agent.name, url: await until(server.publish(agent), stopSignal) });
        }
        announce(
          options,
          server.url,
          agents,
          given ? undefined : await firstApiToken(runtime.store.settings),
        );
        await stopped();
        note('Stopping. Conversations get up to 25 s to reach a pause.');
      } finally {
        // Visitors may have come back even to a server that never finished starting.
        await server.node.drain();
        await server.close();
      }
    },
    { warn, databaseUrl, allowedAddresses: allowAddress },
  );
}

function announce(
  options: OutputOptions,
  url: string,
  agents: { name: string; url: string }[],
  token?: string,
) {
  const lines = [
    `Listening on ${url}`,
    ...agents.map((agent) => `Published ${agent.name} at ${agent.url}`),
    `The console is at ${url}/console`,
    ...(token ? [`Its token, which the API takes too, is shown only this once: ${token}`] : []),
  ];
  print(options, { url, agents, api_token: token }, lines.join('\n'));
}

export async function newToken({ databaseUrl, ...options }: OutputOptions & { databaseUrl?: string }) {
  const token = await withRuntime(({ store }) => replaceApiToken(store.settings), { databaseUrl });
  if (process.env.COMPERE_API_TOKEN)
    printWarning('A server that has COMPERE_API_TOKEN takes only that token.');
  print(options, { api_token: token }, token);
}
