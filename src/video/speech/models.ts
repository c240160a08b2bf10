// The embedded models are used whatever the configuration says, so that no footage's sound leaves the machine.
import type { AssetContext } from '../../assets/types.ts';
import { DEFAULT_PRESENTER, usualVoiceOf } from '../../protocol/presenters.ts';
import { moonshineFiles, voiceFiles } from '../../providers/speech/files.ts';

/** A voice that tells exactly when it makes each sound. */
export const timedVoiceFiles = (context: AssetContext) =>
  voiceFiles(usualVoiceOf(DEFAULT_PRESENTER), context);

export async function speechModelFiles(context: AssetContext) {
  const [recognizer, voice] = await Promise.all([moonshineFiles(context), timedVoiceFiles(context)]);
  return { recognizer, voice };
}

export type SpeechModelFiles = Awaited<ReturnType<typeof speechModelFiles>>;
