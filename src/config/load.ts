import { existsSync } from 'node:fs';
import type { Agent } from './agent.ts';
import { type AssemblyContext, assemble } from './assemble.ts';
import { withDemo } from './demo.ts';
import { Field } from './field.ts';
import { configFile, type FileFlag, fileSource, ofKind, readText, type Surroundings } from './files.ts';
import { type AgentOptions, readFlags } from './flags.ts';
import { resolvePath } from './home.ts';
import { readJson } from './json.ts';
import type { Layer } from './layer.ts';
import { readConfig } from './profiles.ts';
import { readServerFile } from './servers.ts';
import { readSettings } from './settings.ts';
import { withDistinctNames } from './tool-entry.ts';

export type { AgentOptions };

export type LoadContext = Surroundings & AssemblyContext;

/** The agent that the operator's flags, files and environment describe. Throws only usage errors. */
export async function loadAgent(options: AgentOptions, context: LoadContext): Promise<Agent> {
  const flags = await readFlags(options, context);
  const files = await readJsonFiles(options, context);
  const profile = await readConfig(await openConfig(options.config, context), options.profile);
  return assemble(profile.name, 'operator', withDemo([flags, files, profile.layer]), context);
}

/** `--settings` and `--mcp-config` rank alike, so their servers are joined. */
async function readJsonFiles({ settings, mcpConfig }: AgentOptions, around: Surroundings): Promise<Layer> {
  const open = async (flag: FileFlag, path: string) => {
    const file = resolvePath(around.cwd, path);
    return ofKind(flag, readJson(await readText(file), fileSource(file, around)));
  };
  const layer = settings === undefined ? {} : await readSettings(await open('--settings', settings));
  const listed =
    mcpConfig === undefined ? undefined : await readServerFile(await open('--mcp-config', mcpConfig));
  const servers = listed ? [...(layer.servers ?? []), ...listed] : layer.servers;
  return { ...layer, servers: servers && withDistinctNames(servers) };
}

export async function openConfig(flag: string | undefined, around: Surroundings): Promise<Field> {
  const file = configFile(flag, around);
  const source = fileSource(file, around);
  if (flag === undefined && !existsSync(file)) return Field.root({}, source);
  const { readYaml } = await import('./yaml.ts');
  return ofKind('--config', readYaml(await readText(file), source).root);
}
