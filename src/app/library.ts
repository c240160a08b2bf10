import { assetContext } from '../assets/context.ts';
import type { Warn } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import { assemble } from '../config/assemble.ts';
import { Field } from '../config/field.ts';
import type { Environment } from '../config/home.ts';
import { readConfig } from '../config/profiles.ts';
import { checkPublishable } from '../config/served.ts';
import { outboundFetch } from '../network/fetch.ts';
import { outboundSocket } from '../network/socket.ts';
import { Host } from './host.ts';
import { loadContext } from './load-context.ts';

/** A program's profiles are the operator's own, and all of them are for visitors. */
export async function readAgents(profiles: object, env: Environment, warn: Warn): Promise<Agent[]> {
  const context = await loadContext(env, warn);
  const source = { label: 'createServer', origin: 'operator', folder: context.cwd, warn } as const;
  const root = Field.root({ interactive_profiles: profiles }, source);
  const agents: Agent[] = [];
  for (const [name] of root.at('interactive_profiles').entries()) {
    const { layer } = await readConfig(root, name);
    const agent = assemble(name, 'operator', [layer], { ...context, isForVisitors: true });
    checkPublishable(agent, `The profile "${name}"`);
    agents.push(agent);
  }
  return agents;
}

/** A host that prints nothing and takes no signals, since the process is not ours. */
export async function openLibraryHost(
  env: Environment,
  warn: Warn,
): Promise<{ host: Host; close(): Promise<void> }> {
  const control = new AbortController();
  const assets = assetContext({
    env,
    warn,
    fetch: outboundFetch,
    openSocket: outboundSocket,
    task: () => ({ update() {}, end() {} }),
    signal: control.signal,
  });
  const host = await Host.open({ env, assets });
  return {
    host,
    close() {
      control.abort();
      return host.close();
    },
  };
}
