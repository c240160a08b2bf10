import type { AssetContext } from '../assets/types.ts';
import type { Agent } from '../config/agent.ts';
import { pullHearing, pullVoice } from '../providers/speech/index.ts';

/** Downloads all that an agent runs on. Returns the embedded language model's name, if it uses one. */
export async function pull(
  { model, hearing, voice }: Agent,
  assets: AssetContext,
  options: { retryPreferred: boolean },
): Promise<string | undefined> {
  await Promise.all([pullHearing(hearing, assets), pullVoice(voice, assets)]);
  if (model.provider !== 'embedded') return undefined;
  const { pullEmbeddedModel } = await import('../providers/embedded/index.ts');
  return (await pullEmbeddedModel(model, assets, options)).name;
}
