import { levelOf } from '../../src/base/samples.ts';
import { levels } from '../../src/speech/samples.ts';
import { BLOCK, inRoom, SAMPLES_PER_MS, type Utterance } from './sound.ts';

/** A block 18 dB below the sentence's mean level is no longer speech. */
const QUIET = 10 ** (-18 / 20);

/** Speech as it was recorded or made, at the microphone's rate. */
export interface Recording extends Omit<Utterance, 'wordEnds'> {
  /** In ms, the start of the first word and then the end of each. */
  boundaries: number[];
}

/** Trims the silence away, since every delay is measured from an utterance's first or last sample. */
export function toUtterance({ boundaries, samples, ...rest }: Recording, seed: number): Utterance {
  const [start = 0, ...ends] = boundaries.map((ms) => Math.round((ms * SAMPLES_PER_MS) / BLOCK));
  const blocks = Math.min(ends.at(-1)!, Math.floor(samples.length / BLOCK));
  const loudness = levels(samples.subarray(0, blocks * BLOCK), BLOCK);
  const least = QUIET * levelOf(samples, start * BLOCK, blocks * BLOCK);
  const first = loudness.findIndex((level, block) => block >= start && level > least);
  const last = loudness.findLastIndex((level) => level > least) + 1;
  return {
    ...rest,
    wordEnds: ends.map((end) => Math.min(end, last) - first),
    samples: inRoom(samples.subarray(first * BLOCK, last * BLOCK), seed),
  };
}
