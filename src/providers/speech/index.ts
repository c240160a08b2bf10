import type { AssetContext } from '../../assets/types.ts';
import type { HearingChoice, VoiceChoice } from '../../config/agent.ts';
import type { Detector, Recognizer } from '../../hearing/types.ts';
import type { Voice } from '../../speech/voice.ts';
import { compatibleRecognizer } from './compatible/recognizer.ts';
import { compatibleVoice } from './compatible/voice.ts';
import { moonshineFiles, piperFiles, sileroFiles } from './files.ts';
import { moonshineRecognizer } from './moonshine/recognizer.ts';
import { piperVoice } from './piper/voice.ts';
import { sileroDetector } from './silero/detector.ts';
import type { Closable } from './workers/model-worker.ts';

export interface Hearing extends Closable {
  detector: Detector;
  recognizer: Recognizer;
}

const NOTHING_TO_CLOSE: Closable = { close: async () => {} };

/** Downloads, loads and warms up. Load once: the result serves any number of conversations. */
export async function loadHearing(choice: HearingChoice, assets: AssetContext): Promise<Hearing> {
  const loading = [sileroFiles(assets).then(sileroDetector), loadRecognizer(choice, assets)] as const;
  const close = async () => {
    await Promise.allSettled(loading.map(async (part) => (await part).close()));
  };
  try {
    const [detector, recognizer] = await Promise.all(loading);
    return { detector, recognizer, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** For transcribing clips, with no microphone to watch. */
export async function loadRecognizer(
  choice: HearingChoice,
  assets: AssetContext,
): Promise<Recognizer & Closable> {
  if (choice.provider === 'embedded') return moonshineRecognizer(await moonshineFiles(assets));
  return { ...compatibleRecognizer(choice, assets.fetch), ...NOTHING_TO_CLOSE };
}

/** Downloads, loads and warms up. Load once: the result serves any number of conversations. */
export async function loadVoice(choice: VoiceChoice, assets: AssetContext): Promise<Voice & Closable> {
  if (choice.provider === 'embedded') return piperVoice(await piperFiles(choice.voice, assets));
  return { ...compatibleVoice(choice, assets.fetch), ...NOTHING_TO_CLOSE };
}

export async function pullHearing(choice: HearingChoice, assets: AssetContext): Promise<void> {
  await Promise.all([sileroFiles(assets), choice.provider === 'embedded' && moonshineFiles(assets)]);
}

export async function pullVoice(choice: VoiceChoice, assets: AssetContext): Promise<void> {
  if (choice.provider === 'embedded') await piperFiles(choice.voice, assets);
}
