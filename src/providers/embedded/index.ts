import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { engine } from '../../assets/engines.ts';
import type { AssetContext } from '../../assets/types.ts';
import { collect } from '../../base/flow.ts';
import type { EmbeddedModelChoice } from '../../config/agent.ts';
import type { Model } from '../../reasoning/model.ts';
import { BUILT_IN_MODELS } from './catalogue.ts';
import { localModelName, modelFile, type Wish } from './model-file.ts';
import { ModelProcess } from './model-process.ts';

/** About 400 tokens. On a CPU, every one of them delays the answer. */
const RESULT_BUDGET = 1600;

type Named = Pick<EmbeddedModelChoice, 'name'>;

export interface EmbeddedModel extends Model {
  /** The same model, in the same process, with shorter replies. */
  capped(maxTokens: number | undefined): Model;
  close(): Promise<void>;
}

export async function loadEmbeddedModel(choice: Named, assets: AssetContext): Promise<EmbeddedModel> {
  const { name, path, chatTemplate } = await modelFile(wishOf(choice), assets);
  const engineUrl = await engine('llama', assets);
  const states = { folder: join(assets.cache, 'prompts'), model: await fingerprint(path, engineUrl) };
  const runner = new ModelProcess({ engineUrl, path, chatTemplate, states });
  try {
    await collect(runner.run({ type: 'load' }, assets.signal));
  } catch (error) {
    await runner.close();
    throw error;
  }
  const capped = (maxTokens?: number): Model => ({
    name: `embedded/${name}`,
    resultBudget: RESULT_BUDGET,
    generate: (prompt, signal) => runner.run({ type: 'generate', prompt, maxTokens }, signal),
    async preload(prompt, signal) {
      await collect(runner.run({ type: 'preload', prompt }, signal));
    },
  });
  return { ...capped(), capped, close: () => runner.close() };
}

/** Gets all that `loadEmbeddedModel` needs from the network, and loads nothing. */
export async function pullEmbeddedModel(choice: Named, assets: AssetContext): Promise<{ name: string }> {
  const { name } = await modelFile(wishOf(choice), assets);
  await engine('llama', assets);
  return { name };
}

/** The model that `loadEmbeddedModel` would use without a download, if there is one. Uses no network. */
export async function cachedEmbeddedModel(
  choice: Named,
  assets: AssetContext,
): Promise<{ name: string } | undefined> {
  const name = await localModelName(wishOf(choice), assets);
  return name ? { name } : undefined;
}

/** A saved state suits only the model file and the build of llama.cpp that made it. */
async function fingerprint(path: string, engineUrl: string): Promise<string> {
  const { size, mtimeMs } = await stat(path);
  return createHash('sha256').update([path, size, mtimeMs, engineUrl].join('\n')).digest('hex').slice(0, 16);
}

function wishOf({ name }: Named): Wish {
  return { name, builtIn: BUILT_IN_MODELS };
}
