import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../../src/base/package.ts';
import { loadAgent } from '../../src/config/load.ts';
import { Fact, type Timings } from '../../src/history/facts.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import { runningServers } from '../../src/server/control/connect.ts';
import { openDatabase } from '../../src/store/store.ts';
import { startProgram } from '../base/program.ts';
import { INSTRUCTION, TOOL } from '../script/lines.ts';
import { endpoints, type Setup, type Side } from './side.ts';

export interface Launch {
  /** The folder for CPU profiles, if they are wanted. */
  profiles?: string;
  databaseUrl?: string;
}

export interface Compere extends Side {
  /** The stage timings in the log, for each reply that has ended since this date. */
  timingsSince(date: number): Promise<Timings[]>;
  stop(): Promise<void>;
}

export interface Published extends Compere {
  /** Asks for a session, as a visitor's page does. */
  ask(): Promise<Response>;
}

const NO_CAPS = { sessions: -1, minutes: -1, turns: -1, tokens: -1 };

/** A server whose sessions are the operator's, each on its own setup. */
export async function startCompere(providers: string, launch: Launch): Promise<Compere> {
  const { home, env, ...server } = await serve(providers, launch, {}, []);
  const control = (await runningServers(home))[0]!;
  return {
    ...server,
    // This is what `interactive start` does when a server is running, without a process for each session.
    async open(setup) {
      const config = writeConfig(home, { default: profile(setup, providers) });
      const context = { env, cwd: home, voices: Object.keys(VOICES), warn: console.error };
      const { url, session_id } = await control.start(await loadAgent({ config }, context));
      return { link: url, end: async () => void (await control.stop([session_id])) };
    },
  };
}

/** A server with one public agent. All its visitors have one address, so only the node's limit is left on. */
export async function startPublished(
  providers: string,
  launch: Launch,
  setup: Setup,
  maxSessions: number,
): Promise<Published> {
  const limits = { daily: NO_CAPS, daily_per_address: NO_CAPS };
  const guide = { ...profile(setup, providers), origins: ['https://example.com'], limits };
  const flags = [
    `--max-sessions=${maxSessions}`,
    `--max-visitors=${2 * maxSessions}`,
    `--max-visitors-per-address=${2 * maxSessions}`,
  ];
  const server = await serve(providers, launch, { guide }, flags);
  const ask = () => fetch(`${server.url}/a/guide/sessions`, { method: 'POST' });
  return {
    ...server,
    ask,
    async open() {
      const response = await ask();
      if (!response.ok) throw new Error(`A visitor was turned away: ${await response.text()}`);
      const { link } = (await response.json()) as { link: string };
      return { link: new URL(link, server.url).href };
    },
  };
}

/** The built CLI's server, in a temporary home. */
async function serve(providers: string, { profiles, databaseUrl }: Launch, agents: object, flags: string[]) {
  const home = mkdtempSync(join(tmpdir(), 'compere-bench-'));
  writeConfig(home, agents);
  const env = {
    ...withoutProviders(process.env),
    COMPERE_HOME: home,
    COMPERE_DATABASE_URL: databaseUrl,
    COMPERE_SECRET_KEY: 'the benchmark has no secret to keep',
    DEEPGRAM_API_KEY: 'scripted',
    DEEPGRAM_BASE_URL: providers,
    ELEVENLABS_API_KEY: 'scripted',
    ELEVENLABS_BASE_URL: providers,
  };
  const profiling = profiles ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`] : [];
  const command = [packageFile('dist/cli/main.js'), 'serve', '--port', '0', '--json', ...flags];
  const program = await startProgram([...profiling, ...command], env);
  return {
    ...program,
    name: 'Compere',
    home,
    env,
    timingsSince: (date: number) => timingsSince(date, home, databaseUrl),
    async stop() {
      await program.stop();
      rmSync(home, { recursive: true });
    },
  };
}

async function timingsSince(date: number, home: string, databaseUrl?: string): Promise<Timings[]> {
  const { db } = await openDatabase(home, databaseUrl);
  const rows = await db.selectFrom('entries').select('fact').where('at', '>', date).execute();
  await db.destroy();
  return rows
    .map((row) => Fact.parse(JSON.parse(row.fact)))
    .flatMap((fact) => (fact.type === 'reply_ended' && fact.timings ? [fact.timings] : []));
}

function writeConfig(home: string, profiles: object): string {
  const config = join(home, 'config.yml');
  writeFileSync(config, JSON.stringify({ interactive_profiles: profiles }));
  return config;
}

/** Names the providers and the tool, and leaves every other setting at its default. */
function profile({ scenario, hearing, voice, model, greeting }: Setup, providers: string) {
  const { openai, mcp } = endpoints(providers, scenario);
  return {
    instruction: INSTRUCTION,
    greeting,
    ...(model === 'embedded'
      ? { tools: [] }
      : {
          llm_base_url: openai,
          llm_model: 'scripted',
          tools: [{ url: mcp, allowed_tools: [TOOL.name], require_approval: 'never' }],
        }),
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
