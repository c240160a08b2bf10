import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Host } from '../../src/app/host.ts';
import { loadAgent } from '../../src/config/load.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import { startServer } from '../../src/server/server.ts';
import { testAssets } from './assets.ts';
import { scriptedHearing, scriptedModel, scriptedVoice } from './scripted.ts';

/** Removed when the running test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'compere-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * A real server on a new home, with one operator's session, closed when the running test ends. The
 * model, voice and hearing are scripted. `flags` are as the CLI takes them, so the demo tools are on
 * unless `tools` is given, and `agent` overrides fields of the result.
 */
export async function testServer(options: any = {}) {
  const { model = scriptedModel([]), voice = scriptedVoice(), hearing = scriptedHearing() } = options;
  const env = { COMPERE_HOME: scratchFolder() };
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const providers = {
    model: async () => model,
    voice: async () => voice,
    hearing: async () => hearing,
    async close() {},
  };
  const host = await Host.open({ env, assets: testAssets({ warn }), providers });
  const server = await startServer(host, { port: 0, ...options.address });
  onTestFinished(async () => {
    await server.close();
    await host.close();
  });
  const loaded = await loadAgent(options.flags ?? {}, {
    env,
    cwd: process.cwd(),
    warn,
    voices: Object.keys(VOICES),
  });
  const agent = { ...loaded, ...options.agent };
  const { url } = await server.start(agent, options.role ?? 'operator');
  const conversation = server.sessions.find(url.split('/').at(-1)!)!;
  return { url, server, host, agent, conversation, warnings };
}
