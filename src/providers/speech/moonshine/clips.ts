import type { Pcm } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { largest, levels, toFloats } from '../../../speech/samples.ts';

/** The model was trained on up to 30 s, and drops words well before that. */
const LONGEST = 20 * MICROPHONE_RATE;
const PAUSE = MICROPHONE_RATE / 5;

const WINDOW = MICROPHONE_RATE / 50;
/** In 16-bit steps: -66 dBFS. */
const INAUDIBLE = 16;
/** Against the loudest window: -32 dB. */
const EDGE = 1 / 40;
/** Windows kept on each side of the sound, for consonants too faint to count as sound. */
const MARGIN = 5;

/** Cuts a long clip at the quietest moment in the second half of each stretch that the model can take. */
export function* splitAtPauses(clip: Pcm): Generator<Pcm> {
  let rest = clip;
  while (rest.length > LONGEST) {
    const loudness = levels(rest.subarray(LONGEST / 2, LONGEST), PAUSE);
    const cut = LONGEST / 2 + (loudness.indexOf(Math.min(...loudness)) + 0.5) * PAUSE;
    yield rest.subarray(0, cut);
    rest = rest.subarray(cut);
  }
  yield rest;
}

/** The clip without the quiet at its ends, which makes the model miss short words. Empty if all is quiet. */
export function trimmed(clip: Pcm): Pcm {
  const loudness = levels(clip, WINDOW);
  const edge = Math.max(INAUDIBLE, largest(loudness) * EDGE);
  const first = loudness.findIndex((level) => level > edge);
  const last = loudness.findLastIndex((level) => level > edge);
  if (first < 0) return new Int16Array();
  return clip.subarray(Math.max(0, first - MARGIN) * WINDOW, (last + 1 + MARGIN) * WINDOW);
}

/** `before` and `after` are seconds of silence. */
export function padded(clip: Pcm, before: number, after: number): Float32Array {
  const audio = new Float32Array(clip.length + Math.round((before + after) * MICROPHONE_RATE));
  audio.set(toFloats(clip), Math.round(before * MICROPHONE_RATE));
  return audio;
}
