import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { cachedHubFile, hubFile } from '../../assets/download.ts';
import type { AssetContext } from '../../assets/types.ts';
import { usageError } from '../../base/errors.ts';
import type { BuiltInModel } from './catalogue.ts';
import { converted, convertedPath } from './convert/checkpoint.ts';

/** A GGUF file that is ready to load. */
export interface ModelFile {
  name: string;
  path: string;
  /** Without it, the one in the file is used. */
  chatTemplate?: string;
}

/** What to look for: a built-in model's name, a GGUF file's path or, with neither, the first of `builtIn`. */
export interface Wish {
  name?: string;
  builtIn: readonly BuiltInModel[];
}

/** The model's name, if it can be used with no network. */
export async function localModelName(wish: Wish, assets: AssetContext): Promise<string | undefined> {
  if (wish.name && isAbsolute(wish.name)) return existsSync(wish.name) ? basename(wish.name) : undefined;
  const model = builtInModel(wish);
  return (await isLocal(model, assets)) ? model.name : undefined;
}

/** Downloads and converts the model if need be. */
export async function modelFile(wish: Wish, assets: AssetContext): Promise<ModelFile> {
  if (wish.name && isAbsolute(wish.name)) return usersFile(wish.name);
  const { name, source, chatTemplate } = builtInModel(wish);
  const path = await ('gguf' in source
    ? hubFile(source.gguf, assets)
    : converted(name, source.checkpoint, assets));
  return { name, path, chatTemplate };
}

function usersFile(path: string): ModelFile {
  if (!existsSync(path))
    throw usageError(`There is no model file at ${path}.`, 'Give the path of a GGUF file.');
  return { name: basename(path), path };
}

function builtInModel({ name, builtIn }: Wish): BuiltInModel {
  const found = builtIn.find((model) => !name || model.name === name.toLowerCase());
  if (found) return found;
  const names = builtIn.map((model) => model.name).join(', ');
  throw usageError(
    `There is no embedded model "${name}".`,
    `Use one of ${names}, or the path of a GGUF file.`,
  );
}

async function isLocal({ source }: BuiltInModel, assets: AssetContext): Promise<boolean> {
  if ('checkpoint' in source && existsSync(convertedPath(source.checkpoint, assets))) return true;
  for (const file of 'gguf' in source ? [source.gguf] : Object.values(source.checkpoint).flat()) {
    if (!(await cachedHubFile(file, assets))) return false;
  }
  return true;
}
