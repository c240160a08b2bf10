import type { Warn } from '../../base/errors.ts';
import { collect } from '../../base/flow.ts';
import { loadNetworks } from '../../faces/portrait/networks.ts';
import { CONSENT_FILE } from '../../protocol/face-files.ts';
import type { Shape } from '../../protocol/shapes.ts';
import { moonshineRecognizer } from '../../providers/speech/moonshine/recognizer.ts';
import { phoneticVoice } from '../../providers/speech/phonetic/voice.ts';
import type { SpeechModelFiles } from '../speech/models.ts';
import { shapesHeard, utterancesIn } from '../speech/transcribe.ts';
import type { Reporter } from '../tasks.ts';
import { assemble } from './assemble.ts';
import { type Footage, openFootage } from './footage.ts';
import { checkTiming, usableSightings } from './review.ts';
import type { Sighting } from './sightings.ts';
import { type WatchedFrame, watch } from './watch.ts';

/** About how much of a build is done once the footage has been watched. */
const WATCHING = 0.6;

interface Input {
  video: Uint8Array;
  /** The URL of the engine. */
  faceFinder: string;
  speechModels?: SpeechModelFiles;
  consentSeconds?: number;
}

/** The files of a filmed presenter, by name. */
export async function makeFilm(
  { video, faceFinder, speechModels, consentSeconds }: Input,
  { onProgress, warn }: Reporter,
) {
  const footage = await openFootage(video);
  checkTiming(footage, warn);
  // The speech models have threads of their own, so the two go on side by side.
  const [sightings, speech] = await Promise.all([
    watchFace(footage, faceFinder, (share) => onProgress(WATCHING * share), warn),
    speechModels ? hearSpeech(footage, speechModels) : [],
  ]);
  const files = await assemble(footage, sightings, speech, (share) =>
    onProgress(WATCHING + (1 - WATCHING) * share),
  );
  return consentSeconds ? { ...files, [CONSENT_FILE]: await footage.opening(consentSeconds) } : files;
}

async function watchFace(
  footage: Footage,
  faceFinder: string,
  onProgress: Reporter['onProgress'],
  warn: Warn,
): Promise<Sighting[]> {
  const frames: WatchedFrame[] = [];
  for await (const frame of watch(footage, await loadNetworks(faceFinder))) {
    onProgress(Math.min(1, frames.push(frame) / (footage.seconds * footage.rate)));
  }
  return usableSightings(frames, footage, warn);
}

async function hearSpeech(footage: Footage, files: SpeechModelFiles): Promise<Shape[]> {
  const sound = await footage.sound();
  if (utterancesIn(sound).length === 0) return [];
  const [recognizer, voice] = await Promise.all([
    moonshineRecognizer(files.recognizer),
    phoneticVoice(files.voice),
  ]);
  const shapes = await collect(shapesHeard(sound, { recognizer, voice }, new AbortController().signal));
  await Promise.all([recognizer.close(), voice.close()]);
  return shapes;
}
