import type { AssetContext } from '../../assets/types.ts';
import { systemClock } from '../../base/clock.ts';
import type { VoiceChoice } from '../../config/agent.ts';
import { withRewriting } from '../../speech/rewriting.ts';
import type { Voice } from '../../speech/voice.ts';
import { compatibleVoice } from './compatible/voice.ts';
import { elevenLabsVoice } from './elevenlabs/voice.ts';
import { voiceFiles } from './files.ts';
import { loadDefaultVoice, tryBetterVoice } from './kokoro/upgrade.ts';
import { phoneticVoice } from './phonetic/voice.ts';
import type { Closable } from './workers/model-worker.ts';

/** Downloads, loads and warms up. Load once: the result serves any number of conversations. */
export async function loadVoice(
  choice: VoiceChoice,
  assets: AssetContext,
  clock = systemClock,
): Promise<Voice & Closable> {
  const outside = { ...assets, clock };
  if (choice.provider === 'embedded') {
    const load = async (voice: string) => phoneticVoice(await voiceFiles(voice, assets));
    return choice.isDefault ? loadDefaultVoice(choice.voice, load, outside) : load(choice.voice);
  }
  const voice =
    choice.provider === 'elevenlabs'
      ? elevenLabsVoice(choice, outside)
      : { ...compatibleVoice(choice, outside), close: async () => {} };
  return { ...voice, ...(await withRewriting(voice, choice.language)) };
}

/** The usual voice is fetched beside a better one, since it may have to take over. */
export async function pullVoice(choice: VoiceChoice, assets: AssetContext): Promise<void> {
  if (choice.provider !== 'embedded') return;
  await voiceFiles(choice.voice, assets);
  if (choice.isDefault) await tryBetterVoice(choice.voice, (better) => voiceFiles(better, assets), assets);
}
