import { existsSync } from 'node:fs';
import { stat, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import spawn from 'cross-spawn';
import type { Host } from '../../app/host.ts';
import { isEngineInstalled } from '../../assets/engines.ts';
import type { AssetContext } from '../../assets/types.ts';
import { branch, until } from '../../base/abort.ts';
import { systemClock } from '../../base/clock.ts';
import { CompereError, messageOf } from '../../base/errors.ts';
import type { Agent, ModelChoice, RemoteModelChoice, ServerEntry } from '../../config/agent.ts';
import { homeFolder } from '../../config/home.ts';
import { checkStage, type SpeechStage } from '../../config/speech.ts';
import { pullHearing, pullVoice } from '../../providers/speech/index.ts';
import { runningServers } from '../../server/control/connect.ts';
import { withDeadline } from '../../tools/mcp/deadline.ts';
import { labelOf } from '../../tools/mcp/known-server.ts';
import { agentFrom, type CommandOptions, cliAssets, stopSignal, withHost } from '../context.ts';
import { print, table } from '../output.ts';

const OLDEST_NODE = { major: 20, minor: 19 };
const MODEL_LIMIT_MS = 30_000;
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
  };
  const assets = cliAssets();
  const home = homeFolder(process.env);

  await check('node', checkNode);
  let agent: Agent | undefined;
  await check('config', async () => {
    const warnings: string[] = [];
    agent = await agentFrom(options, { needsModel: false, warn: (warning) => void warnings.push(warning) });
    return warnings.length > 0 ? note(warnings.join(' ')) : ok(`The profile "${agent.name}" is valid.`);
  });
  await check('home', () =>
    withHost(async (host) => {
      const servers = agent?.servers ?? [];
      await Promise.all(
        servers.map((entry) => check(`mcp ${labelOf(entry)}`, () => checkServer(entry, host))),
      );
      return checkHome(home);
    }),
  );
  if (agent) {
    const valid = agent;
    if (valid.mode !== 'ttt') {
      await check('model', async () => checkModel((await agentFrom(options, { warn() {} })).model, assets));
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
  const open = process.platform !== 'win32' && ((await stat(home)).mode & 0o077) !== 0;
  return open
    ? note(`Other users can look into ${home}.`, 'Run `chmod 700` on it.')
    : ok(`The database in ${home} opens.`);
}

async function checkServer(entry: ServerEntry, { pool }: Host): Promise<Finding> {
  const source = pool.open(entry);
  await until(source.settled, stopSignal);
  if (source.fault) return fault(source.fault);
  return ok(
    `${source.name} answers over ${source.facts?.transport}. Tools: ${(await source.tools()).length}.`,
  );
}

async function checkModel(choice: ModelChoice, assets: AssetContext): Promise<Finding> {
  if (choice.provider !== 'embedded') return askModel(choice, assets);
  const { cachedEmbeddedModel } = await import('../../providers/embedded/index.ts');
  const cached = await cachedEmbeddedModel(choice, assets);
  return cached && isEngineInstalled('llama', assets) ? ok(`${cached.name} is downloaded.`) : NOT_DOWNLOADED;
}

async function askModel(choice: RemoteModelChoice, assets: AssetContext): Promise<Finding> {
  const { loadRemoteModel } = await import('../../providers/models/index.ts');
  return withDeadline(systemClock, MODEL_LIMIT_MS, stopSignal, async (signal) => {
    const model = await until(loadRemoteModel(choice, { ...assets, clock: systemClock }), signal);
    const messages = [{ role: 'user', text: 'Hello.' }] as const;
    const prompt = { system: 'Answer in one word.', messages, tools: [], toolChoice: 'auto' } as const;
    for await (const _ of model.generate(prompt, signal)) break;
    return ok(`${model.name} answers.`);
  });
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
  return note(
    'pip was not found.',
    'Install it only if the download of the voice detector or of Smart Turn is refused.',
  );
}

async function checkDisk(folder: string): Promise<Finding> {
  if (!existsSync(folder)) return checkDisk(dirname(folder));
  const { bavail, bsize } = await statfs(folder);
  const free = `${((bavail * bsize) / 1e9).toFixed(1)} GB is free for the cache.`;
  if (bavail * bsize >= LOW_DISK_BYTES) return ok(free);
  return note(free, 'If the downloads do not fit, set COMPERE_CACHE to a folder on another disk.');
}
