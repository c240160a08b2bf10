import type { AssetContext } from '../../assets/types.ts';
import { systemClock } from '../../base/clock.ts';
import type { HearingChoice } from '../../config/agent.ts';
import type { Hearing, Recognizer } from '../../hearing/types.ts';
import { compatibleRecognizer } from './compatible/recognizer.ts';
import { deepgramRecognizer } from './deepgram/recognizer.ts';
import { moonshineFiles, sileroFiles } from './files.ts';
import { moonshineRecognizer } from './moonshine/recognizer.ts';
import { sileroDetector } from './silero/detector.ts';
import type { Closable } from './workers/model-worker.ts';

export { loadVoice, pullVoice } from './load-voice.ts';

const NOTHING_TO_CLOSE: Closable = { close: async () => {} };

/** Downloads, loads and warms up. Load once: the result serves any number of conversations. */
export async function loadHearing(
  choice: HearingChoice,
  assets: AssetContext,
  clock = systemClock,
): Promise<Hearing & Closable> {
  const loading = [sileroFiles(assets).then(sileroDetector), loadRecognizer(choice, assets, clock)] as const;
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
  clock = systemClock,
): Promise<Recognizer & Closable> {
  if (choice.provider === 'embedded') return moonshineRecognizer(await moonshineFiles(assets));
  const remote = choice.provider === 'deepgram' ? deepgramRecognizer : compatibleRecognizer;
  return { ...remote(choice, { ...assets, clock }), ...NOTHING_TO_CLOSE };
}

export async function pullHearing(choice: HearingChoice, assets: AssetContext): Promise<void> {
  await Promise.all([sileroFiles(assets), choice.provider === 'embedded' && moonshineFiles(assets)]);
}
