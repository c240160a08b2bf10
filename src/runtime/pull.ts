import type { AssetContext } from '../assets/types.ts';
import type { Agent } from '../config/agent.ts';
import { checkSpeech } from '../config/speech.ts';
import { pullHearing, pullVoice } from '../providers/speech/index.ts';

/** Downloads all that an agent runs on. Returns the embedded language model's name, if it uses one. */
export async function pull(agent: Agent, assets: AssetContext): Promise<string | undefined> {
  checkSpeech(agent);
  await Promise.all([pullHearing(agent.hearing, assets), pullVoice(agent.voice, assets)]);
  if (agent.documents?.length) await (await import('../providers/embeddings/files.ts')).embedderFiles(assets);
  let name: string | undefined;
  for (const model of agent.mode === 'ttt' ? [] : [agent.fallbackModel, agent.model]) {
    if (model?.provider !== 'embedded') continue;
    const { pullEmbeddedModel } = await import('../providers/embedded/index.ts');
    ({ name } = await pullEmbeddedModel(model, assets));
  }
  return name;
}
