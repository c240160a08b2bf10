import type { Warn } from '../base/errors.ts';
import { type Environment, homeFolder } from '../config/home.ts';
import type { LoadContext } from '../config/load.ts';
import { importedFaces } from '../faces/library.ts';
import { VOICES } from '../providers/speech/voices.ts';

/** The faces, voices and surroundings that a config may refer to. */
export async function loadContext(env: Environment, warn: Warn): Promise<LoadContext> {
  const faces = await importedFaces(homeFolder(env));
  return { env, warn, faces, cwd: process.cwd(), voices: Object.keys(VOICES) };
}
