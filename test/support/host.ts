import { onTestFinished } from 'vitest';
import { loadAgent } from '../../src/config/load.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import { Runtime } from '../../src/runtime/runtime.ts';
import { startServer } from '../../src/server/server.ts';
import { testAssets } from './assets.ts';
import { scratchFolder } from './scratch.ts';
import { scriptedHearing, scriptedModel, scriptedVoice } from './scripted.ts';

/** A real host on a new home, closed when the running test ends. Its model, voice and hearing are scripted. */
export async function testHost(options: any = {}) {
  const { model = scriptedModel([]), voice = scriptedVoice(), hearing = scriptedHearing() } = options;
  const { clock, databaseUrl, allowedAddresses } = options;
  const env = { COMPERE_HOME: options.env?.COMPERE_HOME ?? scratchFolder(), ...options.env };
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const scripted = {
    model: async () => model,
    voice: async () => voice,
    hearing: async () => hearing,
    async close() {},
  };
  const providers = options.realProviders ? undefined : scripted;
  const host = await Runtime.open({
    env,
    assets: testAssets({ warn }),
    providers,
    clock,
    databaseUrl,
    allowedAddresses,
  });
  onTestFinished(() => host.close());
  return { host, env, warn, warnings };
}

/**
 * A real server on such a host, with one operator's session. `flags` are as the CLI takes them, so
 * the demo tools are on unless `tools` is given, and `agent` overrides fields of the result.
 */
export async function testServer(options: any = {}) {
  const { host, env, warn, warnings } = await testHost(options);
  const server = await startServer(host, { port: 0, ...options.address });
  onTestFinished(() => server.close());
  const loaded = await loadAgent(options.flags ?? {}, {
    env,
    cwd: process.cwd(),
    warn,
    voices: Object.keys(VOICES),
  });
  const agent = { ...loaded, ...options.agent };
  const { url, session_id } = await server.start(agent, options.role ?? 'operator');
  const { conversation } = server.node.live.get(session_id)!;
  return { url, server, host, agent, conversation, warnings };
}
