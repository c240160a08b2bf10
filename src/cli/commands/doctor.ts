import { access, constants, mkdir, stat } from 'node:fs/promises';
import spawn from 'cross-spawn';
import { freeBytes } from '../../assets/disk.ts';
import { isEngineInstalled } from '../../assets/engines.ts';
import type { AssetContext } from '../../assets/types.ts';
import { branch } from '../../base/abort.ts';
import { systemClock } from '../../base/clock.ts';
import { CompereError, messageOf, type Warn } from '../../base/errors.ts';
import type { Agent, ModelChoice, RemoteModelChoice, ServerEntry } from '../../config/agent.ts';
import { databaseUrl, homeFolder } from '../../config/home.ts';
import { loadAgent } from '../../config/load.ts';
import { checkStage, type SpeechStage } from '../../config/speech.ts';
import { pullHearing, pullVoice } from '../../providers/speech/index.ts';
import { checkServer } from '../../runtime/check-server.ts';
import { loadContext } from '../../runtime/load-context.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import { tryModel } from '../../runtime/try-model.ts';
import { runningServers } from '../../server/control/connect.ts';
import { diskFolders } from '../../store/folders.ts';
import { labelOf } from '../../tools/mcp/known-server.ts';
import { type CommandOptions, cliAssets, stopSignal, withRuntime } from '../context.ts';
import { print, table } from '../output.ts';

const OLDEST_NODE = { major: 20, minor: 19 };
const LOW_DISK_BYTES = 3e9;

/** A `note` is worth knowing, but stops nothing. */
interface Finding {
  status: 'ok' | 'note' | 'fault';
  message: string;
  remedy?: string;
}

const ok = (message: string): Finding => ({ status: 'ok', message });
const note = (message: string, remedy?: string): Finding => ({ status: 'note', message, remedy });
const fault = (message: string, remedy?: string): Finding => ({ status: 'fault', message, remedy });
const NOT_DOWNLOADED = note('Not downloaded yet.', 'The first start does it, or run `compere models pull`.');

/** Downloads nothing. Besides starting the MCP servers, it sends one short prompt to a remote model. */
export async function doctor(options: CommandOptions): Promise<void> {
  const findings: ({ check: string } & Finding)[] = [];
  const check = async (name: string, look: () => Finding | Promise<Finding>) => {
    const finding = await Promise.resolve().then(look).catch(asFault);
    stopSignal.throwIfAborted();
    findings.push({ check: name, ...finding });
    return finding.status !== 'fault';
  };
  const assets = cliAssets();
  const home = homeFolder(process.env);

  await check('node', checkNode);
  await check('home', () => checkHome(home));
  const hasDatabase = await check('database', () => withRuntime(checkDatabase));
  // With the database away, the rest can still be checked against the faces in the home.
  const read = async (needsModel: boolean, warn: Warn) => {
    const context = await loadContext(process.env, warn, hasDatabase ? undefined : diskFolders(home));
    return loadAgent(options, { ...context, needs: { model: needsModel } });
  };
  let agent: Agent | undefined;
  await check('config', async () => {
    const warnings: string[] = [];
    agent = await read(false, (warning) => void warnings.push(warning));
    return warnings.length > 0 ? note(warnings.join(' ')) : ok(`The profile "${agent.name}" is valid.`);
  });
  const servers = agent?.servers ?? [];
  if (hasDatabase) {
    await withRuntime((runtime) =>
      Promise.all(
        servers.map((entry) =>
          check(`mcp ${labelOf(entry)}`, () => tryServer(entry, agent?.variables, runtime)),
        ),
      ),
    );
  } else if (servers.length > 0) {
    await check('mcp', () => note('The servers were not tried, since their logins are in the database.'));
  }
  if (agent) {
    const valid = agent;
    if (valid.mode !== 'ttt') {
      await check('model', async () => checkModel((await read(true, () => {})).model, assets));
      const { fallbackModel } = valid;
      if (fallbackModel) await check('fallback model', () => checkModel(fallbackModel, assets));
    }
    await check('hearing', () => checkSpeech('stt', valid, assets));
    await check('voice', () => checkSpeech('tts', valid, assets));
  }
  if (findings.some(({ message }) => message === NOT_DOWNLOADED.message)) {
    await check('installers', checkInstallers);
    await check('disk', () => checkDisk(assets.cache));
  }
  await check('servers', async () => ok(`${(await runningServers(home)).length} running on this home.`));

  const healthy = findings.every(({ status }) => status !== 'fault');
  const rows = findings.map((found) => [found.check, found.status, `${found.message} ${found.remedy ?? ''}`]);
  print(options, { ok: healthy, checks: findings }, table([['CHECK', 'STATUS', 'DETAIL'], ...rows]));
  if (!healthy) process.exitCode = 1;
}

function asFault(error: unknown): Finding {
  return fault(messageOf(error), error instanceof CompereError ? error.remedy : undefined);
}

function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const running = `Node ${process.versions.node} on ${process.platform}-${process.arch}.`;
  if (major > OLDEST_NODE.major || (major === OLDEST_NODE.major && minor >= OLDEST_NODE.minor))
    return ok(running);
  return fault(running, `Install Node ${OLDEST_NODE.major}.${OLDEST_NODE.minor} or later.`);
}

async function checkHome(home: string): Promise<Finding> {
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    await access(home, constants.W_OK);
  } catch (error) {
    const remedy = 'Make it writable, or set COMPERE_HOME to another folder.';
    return fault(`Cannot write to ${home}: ${messageOf(error)}.`, remedy);
  }
  const open = process.platform !== 'win32' && ((await stat(home)).mode & 0o077) !== 0;
  return open
    ? note(`Other users can look into ${home}.`, 'Run `chmod 700` on it.')
    : ok(`${home} is writable and private.`);
}

/** Opening the runtime has connected, read the format and, on PostgreSQL, tried the secret key. */
async function checkDatabase({ home }: Runtime): Promise<Finding> {
  const url = databaseUrl(process.env);
  if (!url) return ok(`SQLite in ${home} opens.`);
  const { host, pathname } = new URL(url);
  return ok(`PostgreSQL at ${host}${pathname} answers, and the secret key is the one that it knows.`);
}

async function tryServer(
  entry: ServerEntry,
  variables: Agent['variables'],
  { pool }: Runtime,
): Promise<Finding> {
  const { name, error, needs_visitor, transport, tools } = await checkServer(
    pool,
    { variables },
    entry,
    stopSignal,
  );
  if (error) return needs_visitor ? note(error) : fault(error);
  return ok(`${name} answers over ${transport}. Tools: ${tools.length}.`);
}

async function checkModel(choice: ModelChoice, assets: AssetContext): Promise<Finding> {
  if (choice.provider !== 'embedded') return askModel(choice, assets);
  const { cachedEmbeddedModel } = await import('../../providers/embedded/index.ts');
  const cached = await cachedEmbeddedModel(choice, assets);
  return cached && isEngineInstalled('llama', assets) ? ok(`${cached.name} is downloaded.`) : NOT_DOWNLOADED;
}

async function askModel(choice: RemoteModelChoice, assets: AssetContext): Promise<Finding> {
  const { loadRemoteModel } = await import('../../providers/models/index.ts');
  const load = () => loadRemoteModel(choice, { ...assets, clock: systemClock });
  return ok(`${await tryModel(load, systemClock, stopSignal)} answers.`);
}

/** Runs the real download, and stops it the moment that it would fetch or install anything. */
async function checkSpeech(stage: SpeechStage, agent: Agent, assets: AssetContext): Promise<Finding> {
  checkStage(stage, agent);
  const attempt = branch(assets.signal);
  const stop = (): never => {
    attempt.abort();
    throw attempt.signal.reason;
  };
  try {
    const offline = { ...assets, signal: attempt.signal, task: stop, fetch: async () => stop() };
    await (stage === 'stt' ? pullHearing(agent.hearing, offline) : pullVoice(agent.voice, offline));
    return ok('Nothing is left to download.');
  } catch (error) {
    if (attempt.signal.aborted) return NOT_DOWNLOADED;
    throw error;
  } finally {
    attempt.abort();
  }
}

function checkInstallers(): Finding {
  const has = (command: string) => spawn.sync(command, ['--version'], { stdio: 'ignore' }).status === 0;
  if (!has('npm')) return fault('npm, which installs the engines, was not found.', 'Put npm on the PATH.');
  if (has('pip3') || has('pip')) return ok('npm and pip are there.');
  return note('pip was not found.', 'Install it only if the download of the voice detector is refused.');
}

async function checkDisk(folder: string): Promise<Finding> {
  const bytes = await freeBytes(folder);
  const free = `${(bytes / 1e9).toFixed(1)} GB is free for the cache.`;
  if (bytes >= LOW_DISK_BYTES) return ok(free);
  return note(free, 'If the downloads do not fit, set COMPERE_CACHE to a folder on another disk.');
}
