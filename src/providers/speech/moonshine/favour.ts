import type { Expectation } from '../../../hearing/types.ts';
import { answerWords, plain, spellingsOf } from './spellings.ts';

/**
 * What a transcript gains by holding an expected phrase, in the units of its log probability. The model
 * doubts a word the more, the rarer it is, and a rare word is one of several tokens.
 */
export const BONUS = { firstWord: 3, laterWord: 4, extraToken: 4, mostTokens: 3, most: 14, bareAnswer: 6 };

/** A letter in a tree of spellings. */
interface Letter {
  next: Map<string, Letter>;
  /** Lent to a transcript that has come this far, and taken back if it goes another way. */
  lent: number;
  /** Set where a spelling ends. */
  earned?: number;
}

interface Account {
  earned: number;
  /** Each phrase earns once, or the model would gain by repeating it. */
  phrases: readonly Letter[];
}

/** How far a transcript has come in what is expected. */
export interface Progress extends Account {
  /** What it has earned, and what it is lent. */
  bonus: number;
  isInWord: boolean;
  /** The phrases that it may be in the middle of, each with the account from before that began. */
  open: { at: Letter; before: Account }[];
  /** Set while it holds nothing but the words of a bare answer. */
  answer?: { at: Letter; lent: number };
}

/** Scores transcripts, a token at a time, by the expected phrases that they spell. */
export class Favour {
  readonly start: Progress;
  readonly #phrases = newLetter();
  readonly #answers = newLetter();

  constructor(expectation: Expectation, tokensIn: (word: string) => number) {
    for (const spelling of expectation.phrases.flatMap(spellingsOf)) {
      const bonuses = spelling.split(' ').map((word, at) => {
        const tokens = /^\d/.test(word) ? 1 : Math.min(tokensIn(word), BONUS.mostTokens);
        return (at === 0 ? BONUS.firstWord : BONUS.laterWord) + (tokens - 1) * BONUS.extraToken;
      });
      add(this.#phrases, spelling, bonuses);
    }
    for (const word of answerWords(expectation)) add(this.#answers, word, [BONUS.bareAnswer]);
    if (expectation.number) addNumerals(this.#answers);
    const answer = this.#answers.next.size > 0 ? { at: this.#answers, lent: 0 } : undefined;
    this.start = { earned: 0, phrases: [], bonus: 0, isInWord: false, open: [], answer };
  }

  get isEmpty(): boolean {
    return this.#phrases.next.size === 0 && !this.start.answer;
  }

  /** `piece` is the token's text. */
  after(progress: Progress, piece: string): Progress {
    let now = /^[\p{L}\p{N}]/u.test(piece) ? progress : this.#endWord(progress);
    if (/^[,;:!?]/.test(piece)) now = { ...now, open: [] };
    const letters = plain(piece);
    if (letters) now = this.#spell(now, letters);
    const best = Math.max(now.earned, ...now.open.map(({ at, before }) => before.earned + at.lent));
    return { ...now, bonus: best + (now.answer?.lent ?? 0) };
  }

  /** The bonus of a transcript that ends here. */
  atEnd(progress: Progress): number {
    const { earned, answer } = this.#endWord(progress);
    return earned + (answer?.lent ?? 0);
  }

  #endWord(progress: Progress): Progress {
    if (!progress.isInWord) return progress;
    let { earned, phrases, answer } = progress;
    for (const { at, before } of progress.open) {
      if (!at.earned || before.phrases.includes(at) || before.earned + at.earned <= earned) continue;
      earned = before.earned + at.earned;
      phrases = [...before.phrases, at];
    }
    answer = answer?.at.earned ? { at: this.#answers, lent: answer.at.earned } : undefined;
    return { ...progress, earned, phrases, answer, isInWord: false, open: follow(progress.open, ' ') };
  }

  #spell(progress: Progress, letters: string): Progress {
    const { isInWord, open, answer, earned, phrases } = progress;
    const begun = isInWord ? open : [...open, { at: this.#phrases, before: { earned, phrases } }];
    const at = answer && walk(answer.at, letters);
    return {
      ...progress,
      isInWord: true,
      open: follow(begun, letters),
      answer: at && { at, lent: Math.max(answer.lent, at.lent) },
    };
  }
}

function newLetter(): Letter {
  return { next: new Map(), lent: 0 };
}

/** Each word's bonus is lent a little with each of its letters. */
function add(root: Letter, spelling: string, bonuses: number[]): void {
  let at = root;
  let sum = 0;
  for (const [index, word] of spelling.split(' ').entries()) {
    for (const letter of index === 0 ? word : ` ${word}`) {
      const next = at.next.get(letter) ?? newLetter();
      at.next.set(letter, next);
      at = next;
      if (letter !== ' ') sum = Math.min(BONUS.most, sum + (bonuses[index] ?? 0) / word.length);
      at.lent = Math.max(at.lent, sum);
    }
  }
  at.earned = sum;
}

/** Any run of digits is an answer too, so that the bonus does not choose between "seven" and "7". */
function addNumerals(root: Letter): void {
  const digit: Letter = { next: new Map(), lent: BONUS.bareAnswer, earned: BONUS.bareAnswer };
  for (const letter of '0123456789') for (const from of [root, digit]) from.next.set(letter, digit);
}

function follow(open: Progress['open'], letters: string): Progress['open'] {
  return open.flatMap(({ at, before }) => {
    const next = walk(at, letters);
    return next ? { at: next, before } : [];
  });
}

function walk(from: Letter, letters: string): Letter | undefined {
  let at: Letter | undefined = from;
  for (const letter of letters) at = at?.next.get(letter);
  return at;
}
