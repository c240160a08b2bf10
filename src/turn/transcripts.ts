import { wordsOf } from '../base/words.ts';
import type { Phrasebook } from '../language/phrasebook.ts';
import { isMadeOf } from '../language/phrases.ts';
import { countDigits } from './digits.ts';

/** Shorter than this, a transcript repeats the presenter only if it matches to the letter. */
const FUZZY_FROM = 6;
const GARBLE = 0.25;
/** So few may be a whole answer, but are as often a beginning: "Yes… no, wait." */
const FEW_WORDS = 2;
const QUESTION = /[?？؟]\s*$/;
/** So many digits may be part of a longer number, unless they are a time or a price. */
const RUN_OF_DIGITS = 3;
const TIME_OR_PRICE = /\d[:.]\d\d\W*$/;

/** How much the words look like only the first part of a turn. The most is for a number that lacks digits. */
export type Doubt = 0 | 1 | 2 | 3;

/** What a transcript amounts to. */
export interface Heard {
  text: string;
  kind: 'words' | 'backchannel' | 'echo' | 'nothing';
  doubt: Doubt;
}

export interface Transcript {
  text: string;
  /** How much of its sound matches what the presenter was playing. */
  echo: 'none' | 'some' | 'all';
  expected?: { number?: { digits?: number } };
}

export interface Setting {
  /** What the presenter said while this was being spoken. */
  overheard: string;
  /** The presenter's last phrase, however long ago. */
  lastSaid: string;
  /** Whether a tool waits on the answer, which then cannot be taken back. */
  isBinding: boolean;
}

export function readTranscript(transcript: Transcript, setting: Setting, book: Phrasebook): Heard {
  const { text, echo } = transcript;
  const words = wordsOf(text);
  const mayBeShort =
    QUESTION.test(setting.lastSaid) && !setting.isBinding && !isMadeOf(words, book.backchannel);
  const doubt = doubtInNumber(transcript, words, book) ?? doubtIn(text, words, mayBeShort, book);
  const heard = { text, doubt };
  if (words.length === 0) return { ...heard, kind: 'nothing' };
  // People answer in the words of the question, so the words alone prove nothing.
  if (echo === 'all' || (echo === 'some' && repeats(words.join(' '), wordsOf(setting.overheard).join(' '))))
    return { ...heard, kind: 'echo' };
  // After a question, the same words are an answer.
  const listening = !QUESTION.test(setting.overheard) && isMadeOf(words, book.backchannel);
  return { ...heard, kind: listening ? 'backchannel' : 'words' };
}

export function isSameSpeech(one: string, other: string): boolean {
  return wordsOf(one).join(' ') === wordsOf(other).join(' ');
}

/** Undefined if no number that was asked for bears on it. People say long numbers in groups, with pauses. */
function doubtInNumber({ text, expected }: Transcript, words: string[], book: Phrasebook): Doubt | undefined {
  if (!expected?.number) return undefined;
  const { digits } = expected.number;
  const { all, atEnd } = countDigits(words, book);
  if (digits && all > 0 && all < digits) return 3;
  if (atEnd === 0) return undefined;
  if (digits) return all === digits || atEnd === digits ? 0 : 2;
  return endsInDigits(text, words, book) ? 2 : undefined;
}

function endsInDigits(text: string, words: string[], book: Phrasebook): boolean {
  return countDigits(words, book).atEnd >= RUN_OF_DIGITS && !TIME_OR_PRICE.test(text);
}

function doubtIn(text: string, words: string[], mayBeShort: boolean, book: Phrasebook): Doubt {
  const { unfinished, undecided = [] } = book;
  const dangles = /([,，、…–—-]|\.\.\.)\s*$/.test(text) || unfinished.includes(words.at(-1) ?? '');
  // A question may well end on "for", but a recogniser also puts its marks on fragments.
  if (dangles) return QUESTION.test(text) ? 1 : 2;
  if ((words.length <= FEW_WORDS && !mayBeShort) || endsInDigits(text, words, book)) return 1;
  return undecided.some((ending) => ending.test(words.join(' '))) ? 1 : 0;
}

function repeats(said: string, overheard: string): boolean {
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
