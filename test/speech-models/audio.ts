import { collect } from '../../src/base/flow.ts';
import { FRAME_SAMPLES } from '../../src/hearing/types.ts';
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

export async function* framesOf(clip: Int16Array) {
  for (let at = 0; at + FRAME_SAMPLES <= clip.length; at += FRAME_SAMPLES)
    yield clip.subarray(at, at + FRAME_SAMPLES);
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
