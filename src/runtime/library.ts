import { assetContext } from '../assets/context.ts';
import type { Warn } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import { assemble } from '../config/assemble.ts';
import { Field } from '../config/field.ts';
import type { Environment } from '../config/home.ts';
import { readConfig } from '../config/profiles.ts';
import { checkPublishable } from '../config/served.ts';
import { readVisitor, type Visitor } from '../config/visitor.ts';
import { outboundFetch } from '../network/fetch.ts';
import { outboundSocket } from '../network/socket.ts';
import { loadContext } from './load-context.ts';
import { Runtime } from './runtime.ts';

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

export function readSessionOptions(options: unknown, agent: Agent, warn: Warn): Visitor {
  return readVisitor(
    Field.root(options, { label: 'startSession', origin: 'operator', folder: '', warn }),
    agent,
  );
}

/** A runtime that prints nothing and takes no signals, since the process is not ours. */
export async function openLibraryRuntime(
  env: Environment,
  warn: Warn,
): Promise<{ runtime: Runtime; close(): Promise<void> }> {
  const control = new AbortController();
  const assets = assetContext({
    env,
    warn,
    fetch: outboundFetch,
    openSocket: outboundSocket,
    task: () => ({ update() {}, end() {} }),
    signal: control.signal,
  });
  const runtime = await Runtime.open({ env, assets });
  return {
    runtime,
    close() {
      control.abort();
      return runtime.close();
    },
  };
}
