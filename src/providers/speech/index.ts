import type { AssetContext } from '../../assets/types.ts';
import { systemClock } from '../../base/clock.ts';
import { explain } from '../../base/errors.ts';
import type { EmbeddedVoiceChoice, HearingChoice, VoiceChoice } from '../../config/agent.ts';
import type { Hearing, Recognizer } from '../../hearing/types.ts';
import { sayingNumbers } from '../../speech/saying-numbers.ts';
import type { Voice } from '../../speech/voice.ts';
import { compatibleRecognizer } from './compatible/recognizer.ts';
import { compatibleVoice } from './compatible/voice.ts';
import { deepgramRecognizer } from './deepgram/recognizer.ts';
import { elevenLabsVoice } from './elevenlabs/voice.ts';
import { moonshineFiles, sileroFiles, smartTurnFiles, voiceFiles } from './files.ts';
import { betterVoice } from './kokoro/upgrade.ts';
import { moonshineRecognizer } from './moonshine/recognizer.ts';
import { phoneticVoice } from './phonetic/voice.ts';
import { sileroDetector } from './silero/detector.ts';
import { smartTurnJudge } from './smart-turn/judge.ts';
import type { Closable } from './workers/model-worker.ts';

const NO_JUDGE = 'Without Smart Turn, the end of a turn is judged by its words and silence alone.';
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
    optional(smartTurnFiles(assets).then(smartTurnJudge), NO_JUDGE, assets),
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
  if (choice.provider === 'embedded') return phoneticVoice(await embeddedVoiceFiles(choice, assets));
  const outside = { ...assets, clock };
  const voice =
    choice.provider === 'elevenlabs'
      ? elevenLabsVoice(choice, outside)
      : { ...compatibleVoice(choice, outside), ...NOTHING_TO_CLOSE };
  return choice.language ? { ...voice, ...(await sayingNumbers(voice, choice.language)) } : voice;
}

export async function pullHearing(choice: HearingChoice, assets: AssetContext): Promise<void> {
  await Promise.all([sileroFiles(assets), choice.provider === 'embedded' && moonshineFiles(assets)]);
  await optional(smartTurnFiles(assets), NO_JUDGE, assets);
}

export async function pullVoice(choice: VoiceChoice, assets: AssetContext): Promise<void> {
  if (choice.provider === 'embedded') await embeddedVoiceFiles(choice, assets);
}

async function embeddedVoiceFiles({ voice, isDefault }: EmbeddedVoiceChoice, assets: AssetContext) {
  const better = isDefault && betterVoice(voice);
  const files =
    better && (await optional(voiceFiles(better, assets), `The voice is ${voice}, not ${better}.`, assets));
  return files || voiceFiles(voice, assets);
}

/** What cannot be had is done without, with a warning that begins with `otherwise`. */
function optional<T>(part: Promise<T>, otherwise: string, assets: AssetContext): Promise<T | undefined> {
  return part.catch((error) => {
    assets.signal.throwIfAborted();
    assets.warn(`${otherwise} ${explain(error)}`);
    return undefined;
  });
}
