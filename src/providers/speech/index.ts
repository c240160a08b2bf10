import type { AssetContext } from '../../assets/types.ts';
import { systemClock } from '../../base/clock.ts';
import { explain } from '../../base/errors.ts';
import type { HearingChoice, VoiceChoice } from '../../config/agent.ts';
import type { Hearing, Recognizer } from '../../hearing/types.ts';
import type { Voice } from '../../speech/voice.ts';
import { compatibleRecognizer } from './compatible/recognizer.ts';
import { compatibleVoice } from './compatible/voice.ts';
import { deepgramRecognizer } from './deepgram/recognizer.ts';
import { moonshineFiles, piperFiles, sileroFiles, smartTurnFiles } from './files.ts';
import { moonshineRecognizer } from './moonshine/recognizer.ts';
import { piperVoice } from './piper/voice.ts';
import { sileroDetector } from './silero/detector.ts';
import { smartTurnJudge } from './smart-turn/judge.ts';
import type { Closable } from './workers/model-worker.ts';

const NOTHING_TO_CLOSE: Closable = { close: async () => {} };

/** Downloads, loads and warms up. Load once: the result serves any number of conversations. */
export async function loadHearing(
  choice: HearingChoice,
  assets: AssetContext,
  clock = systemClock,
): Promise<Hearing & Closable> {
  const loading = [
    sileroFiles(assets).then(sileroDetector),
    loadRecognizer(choice, assets, clock),
    withoutIfNeedBe(smartTurnFiles(assets).then(smartTurnJudge), assets),
  ] as const;
  const close = async () => {
    await Promise.allSettled(loading.map(async (part) => (await part)?.close()));
  };
  try {
    const [detector, recognizer, judge] = await Promise.all(loading);
    return { detector, recognizer, judge, close };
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

/** Downloads, loads and warms up. Load once: the result serves any number of conversations. */
export async function loadVoice(
  choice: VoiceChoice,
  assets: AssetContext,
  clock = systemClock,
): Promise<Voice & Closable> {
  if (choice.provider === 'embedded') return piperVoice(await piperFiles(choice.voice, assets));
  return { ...compatibleVoice(choice, { ...assets, clock }), ...NOTHING_TO_CLOSE };
}

export async function pullHearing(choice: HearingChoice, assets: AssetContext): Promise<void> {
  await Promise.all([sileroFiles(assets), choice.provider === 'embedded' && moonshineFiles(assets)]);
  await withoutIfNeedBe(smartTurnFiles(assets), assets);
}

export async function pullVoice(choice: VoiceChoice, assets: AssetContext): Promise<void> {
  if (choice.provider === 'embedded') await piperFiles(choice.voice, assets);
}

function withoutIfNeedBe<T>(smartTurn: Promise<T>, { signal, warn }: AssetContext): Promise<T | undefined> {
  return smartTurn.catch((error) => {
    signal.throwIfAborted();
    warn(`Without Smart Turn, the end of a turn is judged by its words and silence alone. ${explain(error)}`);
    return undefined;
  });
}
