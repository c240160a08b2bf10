import { joinSamples, levelOf } from '../../src/base/samples.ts';
import { MICROPHONE_RATE } from '../../src/protocol/audio.ts';
import type { Ms } from '../base/time.ts';

export const SAMPLES_PER_MS = MICROPHONE_RATE / 1000;
/** Speech is cut, and recognised, in blocks of 10 ms. */
export const BLOCK = 160;

/** 26 dB and 60 dB below full scale. */
const SPEECH_LEVEL = 1640;
const NOISE_LEVEL = 33;
/** 4 ms: enough that a cut does not click. */
const FADE = 64;

/** A sentence, from its first sound to its last. */
export interface Utterance {
  source: 'synthetic' | 'human';
  text: string;
  /** For each word of the text, the block at which it is over. */
  wordEnds: number[];
  samples: Int16Array;
}

export const durationOf = (samples: Int16Array): Ms => samples.length / SAMPLES_PER_MS;

/** The sound of a quiet room. The same seed gives the same samples. */
export function noise(length: number, seed: number): Int16Array {
  let state = seed;
  const uniform = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 31 - 1;
  return Int16Array.from({ length }, () => Math.round(NOISE_LEVEL * (uniform() + uniform() + uniform())));
}

/** Speech at a usual loudness, over the room's noise. */
export function inRoom(speech: Int16Array, seed: number): Int16Array {
  const gain = SPEECH_LEVEL / levelOf(speech);
  const room = noise(speech.length, seed);
  return faded(speech).map((sample, i) => Math.max(-32_768, Math.min(32_767, sample * gain + room[i]!)));
}

/** The utterance with a pause after its first `words` words. */
export function withPause({ samples, wordEnds }: Utterance, words: number, pause: Ms): Int16Array {
  const cut = wordEnds[words - 1]! * BLOCK;
  const silence = noise(Math.round(pause * SAMPLES_PER_MS), cut);
  return joinSamples([faded(samples.subarray(0, cut)), silence, faded(samples.subarray(cut))]);
}

function faded(samples: Int16Array): Int16Array {
  return samples.map((sample, i) => sample * Math.min(1, (i + 1) / FADE, (samples.length - i) / FADE));
}
