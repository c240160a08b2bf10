import { collect } from '../../base/flow.ts';
import type { Recognizer } from '../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../protocol/audio.ts';
import type { Shape } from '../../protocol/shapes.ts';
import { largest, levels, toFloats, toIntegers } from '../../speech/samples.ts';
import type { Voice } from '../../speech/voice.ts';
import { cheapest, quantile, runsOf } from '../build/statistics.ts';
import { mean, range } from '../drawing/numbers.ts';
import { alignShapes } from './align.ts';
import { HOP } from './spectrum.ts';

/** These count hops of 10 ms: the silence kept at each end of an utterance, and its least and greatest length. */
const MARGIN = 25;
const LENGTH = { least: 90, most: 600 };
/** More letters a second than anyone says. The recogniser repeats itself so on a language that it does not know. */
const FASTEST = 25;
/** Against loud speech: -22 dB. */
const QUIET = 0.08;
/** -54 dBFS. */
const INAUDIBLE = 64;

/** The shapes of whatever is said in a recording at `MICROPHONE_RATE`, timed from its start. */
export async function* shapesHeard(
  recording: Int16Array,
  { recognizer, voice }: { recognizer: Recognizer; voice: Voice },
  signal: AbortSignal,
): AsyncGenerator<Shape> {
  for (const { start, end } of utterancesIn(recording)) {
    const sound = toFloats(recording.subarray(start * HOP, end * HOP));
    const utterance = toIntegers(sound, 0.8 / largest(sound));
    const words = await recognizer.transcribe(utterance, signal);
    if (!words || words.length > (FASTEST * utterance.length) / MICROPHONE_RATE) continue;
    const offset = (start * HOP) / MICROPHONE_RATE;
    for (const shape of alignShapes(utterance, await collect(voice.speak(words, signal)))) {
      yield { ...shape, start: shape.start + offset, end: shape.end + offset };
    }
  }
}

/** The stretches of sound between pauses, in hops. */
export function utterancesIn(recording: Int16Array): { start: number; end: number }[] {
  const loudness = levels(recording, HOP);
  const threshold = Math.max(INAUDIBLE, QUIET * quantile(loudness, 0.97));
  const around = (hop: number, reach: number) => loudness.slice(Math.max(0, hop - reach), hop + reach + 1);
  const split = ({ start, end }: { start: number; end: number }): { start: number; end: number }[] => {
    if (end - start <= LENGTH.most) return [{ start, end }];
    const middle =
      cheapest(range(start + 2 * LENGTH.least, end - 2 * LENGTH.least), (hop) => mean(around(hop, 8))) ??
      start;
    return [...split({ start, end: middle }), ...split({ start: middle, end })];
  };
  return runsOf(loudness.length, (hop) => around(hop, MARGIN).some((level) => level > threshold))
    .filter(({ start, end }) => end - start >= LENGTH.least)
    .flatMap(split);
}
