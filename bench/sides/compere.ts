import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { packageFile } from '../../src/base/package.ts';
import { loadAgent } from '../../src/config/load.ts';
import { Fact, type Timings } from '../../src/history/facts.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import { runningServers } from '../../src/server/control/connect.ts';
import { startProgram } from '../base/program.ts';
import { INSTRUCTION } from '../script/lines.ts';
import { endpoints, type Setup, type Side } from './side.ts';

export interface Compere extends Side {
  /** The stage timings in the log, for each reply that has ended since this date. */
  timingsSince(date: number): Timings[];
  stop(): Promise<void>;
}

/** The built CLI's server, in a temporary home. With `profiles`, it leaves CPU profiles in that folder. */
export async function startCompere(providers: string, profiles?: string): Promise<Compere> {
  const home = mkdtempSync(join(tmpdir(), 'compere-bench-'));
  const env = {
    ...withoutProviders(process.env),
    COMPERE_HOME: home,
    DEEPGRAM_API_KEY: 'scripted',
    DEEPGRAM_BASE_URL: providers,
    ELEVENLABS_API_KEY: 'scripted',
    ELEVENLABS_BASE_URL: providers,
  };
  const profiling = profiles ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`] : [];
  const command = [packageFile('dist/cli/main.js'), 'serve', '--port', '0', '--json'];
  const program = await startProgram([...profiling, ...command], env);
  const control = (await runningServers(home))[0]!;

  return {
    name: 'Compere',
    usage: program.usage,
    // This is what `interactive start` does when a server is running, without a process for each session.
    async open(setup) {
      const config = join(home, 'config.yml');
      writeFileSync(config, JSON.stringify({ interactive_profiles: { default: profile(setup, providers) } }));
      const context = { env, cwd: home, voices: Object.keys(VOICES), warn: console.error };
      const { url, session_id } = await control.start(await loadAgent({ config }, context));
      return { link: url, end: async () => void (await control.stop([session_id])) };
    },
    timingsSince(date) {
      const database = new Database(join(home, 'compere.db'), { readonly: true });
      const rows = database
        .prepare<[number], { fact: string }>('SELECT fact FROM entries WHERE at > ?')
        .all(date);
      database.close();
      return rows
        .map((row) => Fact.parse(JSON.parse(row.fact)))
        .flatMap((fact) => (fact.type === 'reply_ended' && fact.timings ? [fact.timings] : []));
    },
    async stop() {
      await program.stop();
      rmSync(home, { recursive: true });
    },
  };
}

/** Names the providers and the tool, and leaves every other setting at its default. */
function profile({ scenario, hearing, voice, model, greeting }: Setup, providers: string) {
  const { openai, mcp } = endpoints(providers, scenario);
  return {
    instruction: INSTRUCTION,
    greeting,
    ...(model === 'embedded'
      ? { tools: [] }
      : { llm_base_url: openai, llm_model: 'scripted', tools: [{ url: mcp, require_approval: 'never' }] }),
    ...{ streaming: { stt_model: 'deepgram/nova-3' }, batch: { stt_base_url: openai }, embedded: {} }[
      hearing
    ],
    ...{
      sentences: { tts_base_url: openai },
      tokens: { tts_model: 'elevenlabs/eleven_flash_v2_5' },
      embedded: {},
    }[voice],
  };
}

function withoutProviders(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/_(API_KEY|BASE_URL)$/.test(name)));
}
