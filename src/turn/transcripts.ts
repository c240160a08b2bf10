import { wordsOf } from '../base/words.ts';
import { isMadeOf } from '../language/consent.ts';
import type { Phrasebook } from '../language/phrasebook.ts';

/** Shorter than this, a transcript is an echo only if it matches to the letter. */
const FUZZY_FROM = 6;
const GARBLE = 0.25;
const QUESTION = /[?？؟]\s*$/;

/** What a transcript amounts to. */
export interface Heard {
  text: string;
  kind: 'words' | 'backchannel' | 'echo' | 'nothing';
  /** Whether the words, by themselves, look like the first part of a sentence. */
  trailsOff: boolean;
}

/** `overheard` is what the presenter said while this was being spoken. */
export function readTranscript(text: string, overheard: string, book: Phrasebook): Heard {
  const words = wordsOf(text);
  const dangles = /([,，、…–—-]|\.\.\.)\s*$/.test(text) || book.unfinished.includes(words.at(-1) ?? '');
  const heard = { text, trailsOff: dangles && !QUESTION.test(text) };
  if (words.length === 0) return { ...heard, kind: 'nothing' };
  if (isEcho(words.join(' '), wordsOf(overheard).join(' '))) return { ...heard, kind: 'echo' };
  // After a question, the same words are an answer.
  const listening = !QUESTION.test(overheard) && isMadeOf(words, book.backchannel);
  return { ...heard, kind: listening ? 'backchannel' : 'words' };
}

export function isSameSpeech(one: string, other: string): boolean {
  return wordsOf(one).join(' ') === wordsOf(other).join(' ');
}

function isEcho(said: string, overheard: string): boolean {
  if (said.length < FUZZY_FROM) return ` ${overheard} `.includes(` ${said} `);
  return editsToFind(said, overheard) <= GARBLE * said.length;
}

/** The fewest letters to add, drop or change for `part` to appear somewhere in `whole`. */
function editsToFind(part: string, whole: string): number {
  let row = new Array<number>(whole.length + 1).fill(0);
  for (let i = 0; i < part.length; i++) {
    const above = row;
    row = [i + 1];
    for (let j = 0; j < whole.length; j++) {
      const change = (above[j] ?? 0) + Number(part[i] !== whole[j]);
      row.push(Math.min(change, (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1));
    }
  }
  return Math.min(...row);
}
