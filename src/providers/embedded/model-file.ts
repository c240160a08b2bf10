import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { cachedHubFile, hubFile } from '../../assets/download.ts';
import type { AssetContext } from '../../assets/types.ts';
import { CompereError, usageError } from '../../base/errors.ts';
import type { BuiltInModel } from './catalogue.ts';
import { converted, convertedPath } from './convert/checkpoint.ts';

/** A GGUF file that is ready to load. */
export interface ModelFile {
  name: string;
  path: string;
  /** Without it, the one in the file is used. */
  chatTemplate?: string;
}

/** What to look for: a built-in model's name, a GGUF file's path or, with neither, the best of `builtIn`. */
export interface Wish {
  name?: string;
  builtIn: readonly BuiltInModel[];
}

/** The name of the model that would be used with no network, if there is one. */
export async function localModelName(wish: Wish, assets: AssetContext): Promise<string | undefined> {
  if (wish.name && isAbsolute(wish.name)) return existsSync(wish.name) ? basename(wish.name) : undefined;
  return (await firstLocal(candidates(wish), assets))?.name;
}

/** A model that is here already wins over a better one that is not, unless `retryPreferred`. */
export async function modelFile(
  wish: Wish,
  assets: AssetContext,
  retryPreferred: boolean,
): Promise<ModelFile> {
  if (wish.name && isAbsolute(wish.name)) return usersFile(wish.name);
  const models = candidates(wish);
  const local = await firstLocal(models, assets);
  if (!local) return firstServed(models, assets);
  if (!retryPreferred) return firstServed([local], assets);
  return firstServed(models, assets).catch((error) => {
    if (!(error instanceof CompereError && error.code === 'unreachable')) throw error;
    assets.warn(`${error.message} Keeping ${local.name}.`);
    return firstServed([local], assets);
  });
}

function usersFile(path: string): ModelFile {
  if (!existsSync(path))
    throw usageError(`There is no model file at ${path}.`, 'Give the path of a GGUF file.');
  return { name: basename(path), path };
}

function candidates({ name, builtIn }: Wish): readonly BuiltInModel[] {
  const models = builtIn.filter((model) => !name || model.name === name.toLowerCase());
  if (models.length > 0) return models;
  const names = builtIn.map((model) => model.name).join(', ');
  throw usageError(
    `There is no embedded model "${name}".`,
    `Use one of ${names}, or the path of a GGUF file.`,
  );
}

async function firstLocal(models: readonly BuiltInModel[], assets: AssetContext) {
  for (const model of models) if (await isLocal(model, assets)) return model;
  return undefined;
}

async function isLocal({ source }: BuiltInModel, assets: AssetContext): Promise<boolean> {
  if ('checkpoint' in source && existsSync(convertedPath(source.checkpoint, assets))) return true;
  for (const file of 'gguf' in source ? [source.gguf] : Object.values(source.checkpoint)) {
    if (!(await cachedHubFile(file, assets))) return false;
  }
  return true;
}

async function firstServed(models: readonly BuiltInModel[], assets: AssetContext): Promise<ModelFile> {
  let refusal: unknown;
  for (const [index, { name, source, chatTemplate }] of models.entries()) {
    try {
      const path = await ('gguf' in source
        ? hubFile(source.gguf, assets)
        : converted(name, source.checkpoint, assets));
      return { name, path, chatTemplate };
    } catch (error) {
      if (!(error instanceof CompereError && error.code === 'refused')) throw error;
      refusal = error;
      const next = models[index + 1];
      if (next)
        assets.warn(
          `${error.message} Taking ${next.name} instead; \`compere models pull\` tries ${name} again.`,
        );
    }
  }
  throw refusal;
}
