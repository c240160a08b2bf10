import type { Warn } from '../base/errors.ts';
import type { Environment } from '../config/home.ts';
import type { LoadContext } from '../config/load.ts';
import { importedFaces } from '../faces/library.ts';
import { VOICES } from '../providers/speech/voices.ts';
import type { Folders } from '../store/folders.ts';
import { withFolders } from './folders.ts';

/** The faces, voices and surroundings that a config may refer to. */
export async function loadContext(env: Environment, warn: Warn, folders?: Folders): Promise<LoadContext> {
  const faces = await (folders ? importedFaces(folders) : withFolders(env, importedFaces));
  return { env, warn, faces, cwd: process.cwd(), voices: Object.keys(VOICES) };
}
