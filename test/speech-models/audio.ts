import { Channel, collect } from '../../src/base/flow.ts';
import { type Detector, FRAME_SAMPLES } from '../../src/hearing/types.ts';
import type { SpeechChunk, Voice } from '../../src/speech/voice.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';

export const never = new AbortController().signal;
/** A fresh clone downloads the models first. */
export const LOADING = 900_000;

export function join(...clips: Int16Array[]): Int16Array {
  return Int16Array.from(clips.flatMap((clip) => [...clip]));
}

export const silence = (seconds: number) => new Int16Array(seconds * 16_000);

/** `text` in the voice, as a microphone would deliver it. */
export async function record(voice: Voice, text: string): Promise<Int16Array> {
  const chunks = await collect(voice.speak(text, never));
  return readWav(writeWav(join(...chunks.map(({ samples }) => samples)), chunks[0]!.sampleRate));
}

/** Scales the clip and adds a seeded background that is stronger in the bass, as a room's is. */
export function inRoom(clip: Int16Array, gain: number, noise: number): Int16Array {
  let seed = 1;
  let background = 0;
  return clip.map((sample) => {
    seed = (seed * 16_807) % 2_147_483_647;
    background = 0.8 * background + (seed / 2_147_483_647 - 0.5) * 2 * noise;
    return Math.round(sample * gain + background);
  });
}

/** The detector's verdict on each frame, when it is given `atOnce` frames at a time. */
export async function voicesIn(clip: Int16Array, detector: Detector, atOnce = 1): Promise<number[]> {
  const verdicts = new Channel<number>();
  const watching = new AbortController();
  const microphone = detector.watch({
    signal: watching.signal,
    onFrame: ({ voice }) => verdicts.push(voice),
    onError: (error) => verdicts.fail(error),
  });
  const reader = verdicts[Symbol.asyncIterator]();
  const count = Math.floor(clip.length / FRAME_SAMPLES);
  const voices: number[] = [];
  for (let sent = 1; sent <= count; sent++) {
    microphone.push(clip.subarray((sent - 1) * FRAME_SAMPLES, sent * FRAME_SAMPLES));
    if (sent % atOnce === 0 || sent === count) {
      while (voices.length < sent) voices.push((await reader.next()).value);
    }
  }
  watching.abort();
  return voices;
}

/** A phrase's cues, placed in its whole sound. */
export function cuesOf(chunks: SpeechChunk[]) {
  const all = { visemes: [] as SpeechChunk['visemes'], words: [] as SpeechChunk['words'], length: 0 };
  for (const { visemes, words, samples } of chunks) {
    all.visemes.push(...visemes.map((cue) => ({ ...cue, at: cue.at + all.length })));
    all.words.push(...words.map((cue) => ({ ...cue, at: cue.at + all.length })));
    all.length += samples.length;
  }
  return {
    ...all,
    shapeAt: (at: number) => all.visemes.findLast((cue) => cue.at <= at)?.viseme,
    voicedAt: (at: number) => all.words.findLast((cue) => cue.at <= at)?.end,
  };
}
