import type { Ms } from '../base/clock.ts';
import { wordsOf } from '../base/words.ts';

/** Voice that lasts this long over the presenter stops the playback until its words are known. */
export const SUSTAINED_VOICE: Ms = 400;

const SILENCE_AFTER_A_SENTENCE: Ms = 500;
const SILENCE_MID_SENTENCE: Ms = 1400;

const wordSet = (words: string) => new Set(words.split(' '));

/** Words on which an English sentence rarely ends. */
const UNFINISHED = wordSet(
  'a an the my your our their and or but because if than of to for with from at into about um uh er',
);
const BACKCHANNEL = wordSet('mm mmm hm hmm mhm mmhm mmhmm um uh huh aha ah oh yeah yep ok okay right');

/** How long a silence after these words must last before the turn is over. */
export function silenceNeeded(text: string): Ms {
  if (/[?？]\s*$/.test(text)) return SILENCE_AFTER_A_SENTENCE;
  const trailsOff = /(,|…|\.\.\.|[-–—])\s*$/.test(text) || UNFINISHED.has(wordsOf(text).at(-1) ?? '');
  return trailsOff ? SILENCE_MID_SENTENCE : SILENCE_AFTER_A_SENTENCE;
}

/** A listening noise. After a question, the same words are an answer. */
export function isBackchannel(text: string, overheard: string): boolean {
  return !/[?？]\s*$/.test(overheard) && wordsOf(text).every((word) => BACKCHANNEL.has(word));
}

/** Whether these are the presenter's own words, come back through the microphone a little garbled. */
export function isEcho(text: string, overheard: string): boolean {
  const words = wordsOf(text);
  return words.length > 0 && sharedInOrder(words, wordsOf(overheard)) >= 0.7 * words.length;
}

/** The length of the longest common subsequence. */
function sharedInOrder(left: string[], right: string[]): number {
  let row: number[] = [];
  for (const word of left) {
    const above = row;
    row = [];
    for (const [i, other] of right.entries()) {
      row.push(word === other ? (above[i - 1] ?? 0) + 1 : Math.max(above[i] ?? 0, row[i - 1] ?? 0));
    }
  }
  return row.at(-1) ?? 0;
}
