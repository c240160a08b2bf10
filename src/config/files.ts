import { basename, dirname, join } from 'node:path';
import { messageOf, usageError, type Warn } from '../base/errors.ts';
import { decodeText, readAtMost } from '../base/files.ts';
import type { Field, Source } from './field.ts';
import { type Environment, homeFolder, resolvePath } from './home.ts';

/** The operator's surroundings. */
export interface Surroundings {
  env: Environment;
  cwd: string;
  warn: Warn;
}

const LARGEST_FILE = 1024 * 1024;
const EDITOR_FOLDERS = ['.vscode', '.cursor'];

/** The file that holds the profiles: the one from `--config`, or else the home's. */
export function configFile(flag: string | undefined, { env, cwd }: Surroundings): string {
  return flag === undefined ? join(homeFolder(env), 'config.yml') : resolvePath(cwd, flag);
}

export function flagSource(flag: string, { cwd, warn }: Surroundings): Source {
  return { label: flag, origin: 'operator', folder: cwd, warn };
}

export function fileSource(file: string, around: Surroundings): Source {
  return { ...flagSource(file, around), folder: baseFolder(dirname(file), around), variables: around.env };
}

function baseFolder(folder: string, { env, cwd }: Surroundings): string {
  // The home holds secrets, so a server that is given "." must not start there.
  if (folder === homeFolder(env)) return cwd;
  return EDITOR_FOLDERS.includes(basename(folder)) ? dirname(folder) : folder;
}

export async function readText(file: string): Promise<string> {
  const bytes = await readAtMost(file, LARGEST_FILE).catch((error) => {
    const cause = error.code === 'ENOENT' ? 'does not exist' : `cannot be read (${messageOf(error)})`;
    throw usageError(`${file} ${cause}.`, 'Name a file that you can read.');
  });
  if (!bytes) {
    throw usageError(
      `${file} is larger than 1 MB.`,
      'Check that it is the right file, or copy out the part to use.',
    );
  }
  const text = decodeText(bytes);
  if (text !== undefined) return text;
  throw usageError(`${file} is not UTF-8 text.`, 'Save it again with the encoding UTF-8.');
}

const TELLING_KEYS = {
  '--config': ['interactive_profiles'],
  '--settings': ['conversationSettings', 'chat_model_settings', 'mcp_servers'],
  '--mcp-config': ['mcpServers', 'servers'],
};
export type FileFlag = keyof typeof TELLING_KEYS;

/** Otherwise a file given to the wrong flag would be one warning, and the demo tools would run in its place. */
export function ofKind(flag: FileFlag, root: Field): Field {
  const present = root.entries().map(([key]) => key);
  const fitting = Object.entries(TELLING_KEYS).filter(([, keys]) =>
    keys.some((key) => present.includes(key)),
  );
  const flags = fitting.map(([other]) => other);
  if (flags.length === 0 || flags.includes(flag)) return root;
  throw root.error(`is not a file for ${flag}.`, `Give it to ${flags[0]}.`);
}
