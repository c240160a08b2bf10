import { pull } from '../../runtime/pull.ts';
import { agentFrom, type CommandOptions, cliAssets } from '../context.ts';
import { print } from '../output.ts';

export async function pullModels(options: CommandOptions): Promise<void> {
  const assets = cliAssets();
  const model = await pull(await agentFrom(options, { needsModel: false }), assets);
  const text = `${model ? `The language model is ${model}. ` : ''}Everything is in ${assets.cache}`;
  print(options, { cache: assets.cache, language_model: model ?? null }, text);
}
