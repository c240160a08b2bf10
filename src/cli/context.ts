import { assetContext } from '../assets/context.ts';
import type { AssetContext } from '../assets/types.ts';
import { onAbort } from '../base/abort.ts';
import type { Warn } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import { type AgentOptions, loadAgent } from '../config/load.ts';
import { outboundFetch } from '../network/fetch.ts';
import { outboundSocket } from '../network/socket.ts';
import { loadContext } from '../runtime/load-context.ts';
import type { Runtime, RuntimeOptions } from '../runtime/runtime.ts';
import { type OutputOptions, printWarning } from './output.ts';
import { progressBars } from './progress.ts';

export type CommandOptions = AgentOptions & OutputOptions;

const control = new AbortController();

/** Aborts when the user asks us to stop. Asking twice stops at once. */
export const stopSignal: AbortSignal = control.signal;
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(name, () => (stopSignal.aborted ? process.exit(130) : control.abort()));
}

export function stopped(): Promise<void> {
  return new Promise((resolve) => onAbort(stopSignal, resolve));
}

/** `needsModel: false` is for commands that ask no language model, and so need no key for one. */
export async function agentFrom(
  options: AgentOptions,
  { needsModel = true, warn = printWarning } = {},
): Promise<Agent> {
  return loadAgent(options, { ...(await loadContext(process.env, warn)), needs: { model: needsModel } });
}

export function cliAssets(warn: Warn = printWarning): AssetContext {
  const task = progressBars(process.stderr);
  return assetContext({
    env: process.env,
    fetch: outboundFetch,
    openSocket: outboundSocket,
    warn,
    task,
    signal: stopSignal,
  });
}

/** Whatever happens in `use`, every child process has ended by the time this returns. */
export async function withRuntime<T>(
  use: (runtime: Runtime) => Promise<T>,
  {
    warn = printWarning,
    ...options
  }: { warn?: Warn } & Pick<RuntimeOptions, 'databaseUrl' | 'allowedAddresses'> = {},
): Promise<T> {
  const { Runtime } = await import('../runtime/runtime.ts');
  const runtime = await Runtime.open({ ...options, env: process.env, assets: cliAssets(warn) });
  try {
    return await use(runtime);
  } finally {
    await runtime.close();
  }
}
