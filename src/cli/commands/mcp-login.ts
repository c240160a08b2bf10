import { usageError } from '../../base/errors.ts';
import type { ServerEntry } from '../../config/agent.ts';
import { labelOf } from '../../tools/mcp/known-server.ts';
import * as oauth from '../../tools/mcp/oauth/login.ts';
import { agentFrom, type CommandOptions, stopSignal, withRuntime } from '../context.ts';
import { openInBrowser } from '../open.ts';
import { print, printNote } from '../output.ts';

export async function login(name: string, options: CommandOptions & { open: boolean }): Promise<void> {
  const entry = await findServer(name, options);
  const server = labelOf(entry);
  async function visit(url: string) {
    printNote(`To log in to ${server}, open this link in a browser on this machine:\n${url}`);
    if (options.open) await openInBrowser(url);
  }
  const granted = await withRuntime((runtime) => oauth.login(entry, runtime, { visit, signal: stopSignal }));
  print(options, { server, logged_in: true, ...granted }, `Logged in to ${server}.`);
}

export async function logout(name: string, options: CommandOptions): Promise<void> {
  const entry = await findServer(name, options);
  const server = labelOf(entry);
  const removed = await withRuntime((runtime) => oauth.logout(entry, runtime.vault));
  const text = removed ? `Logged out of ${server}.` : `You were not logged in to ${server}.`;
  print(options, { server, logged_in: false, removed }, text);
}

/** By its name, by its host if it has no name, or by its URL, which need not be configured. */
async function findServer(name: string, options: CommandOptions): Promise<ServerEntry> {
  const serversOf = async (from: CommandOptions) => (await agentFrom(from, { needsModel: false })).servers;
  const isMeant = (entry: ServerEntry) =>
    labelOf(entry) === name || (entry.transport.kind === 'http' && entry.transport.url === name);
  let found = (await serversOf(options)).filter(isMeant);
  if (found.length === 0 && /^https?:\/\//.test(name)) {
    found = await serversOf({ tools: JSON.stringify([{ url: name }]) });
  }
  const [entry, another] = found;
  if (another) throw usageError(`Several servers go by "${name}".`, 'Give the URL of one, or name them.');
  if (entry) return entry;
  throw usageError(`There is no MCP server named "${name}".`, 'See `compere mcp list`, or give its URL.');
}
