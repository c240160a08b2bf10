import { wordsOf } from '../base/words.ts';
import { isMadeOf } from '../language/consent.ts';
import type { Phrasebook } from '../language/phrasebook.ts';

/** Shorter than this, a transcript is an echo only if it matches to the letter. */
const FUZZY_FROM = 6;
const GARBLE = 0.25;
/** So few may be a whole answer, but are as often a beginning: "Yes… no, wait." */
const FEW_WORDS = 2;
const QUESTION = /[?？؟]\s*$/;

/** What a transcript amounts to. */
export interface Heard {
  text: string;
  kind: 'words' | 'backchannel' | 'echo' | 'nothing';
  /** How much the words, by themselves, look like only the first part of a sentence. */
  doubt: 0 | 1 | 2;
}

/** `overheard` is what the presenter said while this was being spoken. */
export function readTranscript(text: string, overheard: string, book: Phrasebook): Heard {
  const words = wordsOf(text);
  const heard = { text, doubt: doubtIn(text, words, book) };
  if (words.length === 0) return { ...heard, kind: 'nothing' };
  if (isEcho(words.join(' '), wordsOf(overheard).join(' '))) return { ...heard, kind: 'echo' };
  // After a question, the same words are an answer.
  const listening = !QUESTION.test(overheard) && isMadeOf(words, book.backchannel);
  return { ...heard, kind: listening ? 'backchannel' : 'words' };
}

export function isSameSpeech(one: string, other: string): boolean {
  return wordsOf(one).join(' ') === wordsOf(other).join(' ');
}

function doubtIn(text: string, words: string[], { unfinished, undecided = [] }: Phrasebook): Heard['doubt'] {
  const dangles = /([,，、…–—-]|\.\.\.)\s*$/.test(text) || unfinished.includes(words.at(-1) ?? '');
  // A question may well end on "for", but a recogniser also puts its marks on fragments.
  if (dangles) return QUESTION.test(text) ? 1 : 2;
  return words.length <= FEW_WORDS || undecided.some((ending) => ending.test(words.join(' '))) ? 1 : 0;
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
