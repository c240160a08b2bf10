import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CompereError } from '../base/errors.ts';
import { packageFile } from '../base/package.ts';
import { makeOnce } from './cache.ts';
import { runPackageManager } from './package-manager.ts';
import type { AssetContext } from './types.ts';

export type EngineName = 'onnx' | 'llama' | 'portrait';

const PLATFORM = `${process.platform}-${process.arch}`;

/** node-llama-cpp's CPU or Metal build for each platform. Its CUDA and Vulkan builds are never fetched. */
const LLAMA_BUILDS: Record<string, string> = {
  'darwin-arm64': 'mac-arm64-metal',
  'darwin-x64': 'mac-x64',
  'linux-arm': 'linux-armv7l',
  'linux-arm64': 'linux-arm64',
  'linux-riscv64': 'linux-riscv64',
  'linux-x64': 'linux-x64',
  'win32-arm64': 'win-arm64',
  'win32-x64': 'win-x64',
};

const ENGINES = {
  onnx: {
    title: 'ONNX Runtime',
    entry: 'onnxruntime-node/dist/index.js',
    platforms: ['darwin-arm64', 'linux-arm64', 'linux-x64', 'win32-arm64', 'win32-x64'],
    otherwise: 'The microphone cannot be used here. For a voice, use a speech server: --tts-base-url.',
  },
  llama: {
    title: 'llama.cpp',
    entry: 'node-llama-cpp/dist/index.js',
    platforms: Object.keys(LLAMA_BUILDS),
    otherwise: 'Use a model server: --llm-base-url.',
  },
  portrait: {
    title: 'the face finder',
    entry: '@litertjs/core/dist/index.js',
    platforms: ['darwin', 'linux', 'win32'].flatMap((system) => [`${system}-arm64`, `${system}-x64`]),
    otherwise: 'Build the avatar on another machine, and copy its folder from avatars/ in the home.',
  },
};

/** The user's npm settings may say otherwise, and so may those that `npm start` leaves in the environment. */
const NPM_CI = [
  'ci',
  '--ignore-scripts',
  '--include=optional',
  '--global=false',
  '--dry-run=false',
  '--engine-strict=false',
  '--no-bin-links',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
  // With no network, it would otherwise take over a minute to say so.
  '--fetch-retry-mintimeout=1000',
  '--fetch-retry-maxtimeout=3000',
];

/** The file URL of the engine's module, for `import()`. Installs the engine into the cache on first need. */
export async function engine(name: EngineName, context: AssetContext): Promise<string> {
  const { title, entry, platforms, otherwise } = ENGINES[name];
  if (!platforms.includes(PLATFORM)) {
    throw new CompereError('failed', `${title} has no build for ${PLATFORM}.`, { remedy: otherwise });
  }
  const folder = await makeOnce(folderOf(name, context), context, async (draft, signal) => {
    const task = context.task(`Installing ${title}`);
    await install(name, draft, signal).finally(() => task.end());
  });
  return pathToFileURL(join(folder, 'node_modules', entry)).href;
}

/** Uses no network. */
export function isEngineInstalled(name: EngineName, context: AssetContext): boolean {
  return existsSync(folderOf(name, context));
}

/** Named after the lock file, so that a release with another engine version installs afresh. */
function folderOf(name: EngineName, context: AssetContext): string {
  const version = createHash('sha256')
    .update(JSON.stringify(lockOf(name)))
    .digest('hex')
    .slice(0, 12);
  return join(context.cache, 'engines', `${name}-${PLATFORM}-${version}`);
}

/** The pinned packages, less the llama.cpp builds that are not for this machine's processor. */
function lockOf(name: EngineName): unknown {
  const wanted = (key: string) =>
    !key.includes('@node-llama-cpp/') || key.endsWith(`/${LLAMA_BUILDS[PLATFORM]}`);
  // Not named package-lock.json, since `npm pack` would leave it out.
  const text = readFileSync(packageFile(`engines/${name}/lock.json`), 'utf8');
  return JSON.parse(text, (key, value) => (wanted(key) ? value : undefined));
}

async function install(name: EngineName, folder: string, signal: AbortSignal): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  await copyFile(packageFile(`engines/${name}/package.json`), join(folder, 'package.json'));
  await writeFile(join(folder, 'package-lock.json'), JSON.stringify(lockOf(name)));

  const purpose = `install ${ENGINES[name].title}`;
  if (!(await runPackageManager('npm', [...NPM_CI, '--prefix', folder], { purpose, folder, signal }))) {
    throw new CompereError('failed', `Could not ${purpose}, because npm was not found.`, {
      remedy: 'Put npm on the PATH, then try again.',
    });
  }
  if (name === 'onnx') await dropOtherPlatforms(join(folder, 'node_modules/onnxruntime-node/bin/napi-v6'));
}

/** ONNX Runtime's one package holds every platform's binaries, as `SYSTEM/PROCESSOR/`. */
async function dropOtherPlatforms(binaries: string): Promise<void> {
  const keepOnly = async (folder: string, kept: string) => {
    for (const name of await readdir(folder)) {
      if (name !== kept) await rm(join(folder, name), { recursive: true });
    }
  };
  await keepOnly(binaries, process.platform);
  await keepOnly(join(binaries, process.platform), process.arch);
}
