import { CompereError, explain, usageError } from '../base/errors.ts';
import type { Agent, ServerEntry } from './agent.ts';
import { type AssemblyContext, assemble } from './assemble.ts';
import { isDemoServer, withDemo } from './demo.ts';
import type { Layer } from './layer.ts';
import { type LoadContext, openConfig } from './load.ts';
import { DEFAULT_PROFILE, listProfiles, readConfig } from './profiles.ts';

/** The operator's config, as a server holds it. */
export interface ServedConfig {
  agents: Agent[];
  /** The default profile, or why it cannot be read. */
  defaults: Layer | CompereError;
  /** The servers that a request may name. */
  servers: ServerEntry[];
  context: AssemblyContext;
}

/** A published profile must be right. Any other may need what only a desk has, and is left out with a warning. */
export async function loadServedConfig(
  file: string | undefined,
  loading: LoadContext,
): Promise<ServedConfig> {
  const context = { ...loading, isForVisitors: true };
  const root = await openConfig(file, context);
  const served: ServedConfig = { agents: [], defaults: {}, servers: [], context };
  for (const { name, hasOrigins } of listProfiles(root)) {
    const isDefault = name.toLowerCase() === DEFAULT_PROFILE;
    try {
      const { layer } = await readConfig(root, name).catch((error) => {
        if (isDefault) served.defaults = error;
        throw error;
      });
      // These hold even if the profile lacks, say, the key of a model that a request will not use.
      if (isDefault) served.defaults = layer;
      const isNew = ({ name }: ServerEntry) => name && !served.servers.some((known) => known.name === name);
      served.servers.push(...(layer.servers ?? []).filter(isNew));
      const agent = assemble(name, 'operator', withDemo([layer]), context);
      if (hasOrigins) checkPublishable(agent, `The profile "${name}"`);
      served.agents.push(agent);
    } catch (error) {
      if (hasOrigins || !(error instanceof CompereError)) throw error;
      context.warn(`The API cannot use the profile "${name}". ${explain(error)}`);
    }
  }
  return served;
}

/** Whether anyone may start a conversation with this profile, at `/a/NAME`. */
export function isPublished({ origins, isPrivate }: Agent): boolean {
  return Boolean(origins?.length) && !isPrivate;
}

/** Strangers will use it, so a tool that a server adds later must not reach them unseen. */
export function checkPublishable({ servers }: Pick<Agent, 'servers'>, subject: string): void {
  const index = servers.findIndex((entry) => !entry.allowedTools && !isDemoServer(entry));
  if (index < 0) return;
  const entry = servers[index]?.name ? `"${servers[index].name}"` : `number ${index + 1}`;
  throw usageError(
    `${subject} is for visitors, but its MCP server ${entry} has no allowed_tools.`,
    'List there the tools that visitors may use. `compere tools list` and the console show them all.',
  );
}
