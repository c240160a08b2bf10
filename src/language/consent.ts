import { wordsOf } from '../base/words.ts';
import type { ApprovalChoice } from '../protocol/questions.ts';
import type { Phrasebook } from './phrasebook.ts';

export interface Consent {
  choice: ApprovalChoice | 'unclear';
  /** Whether there were words besides the answer. */
  saidMore: boolean;
}

/**
 * Reads a spoken answer. This is a fixed grammar on purpose: no model may judge consent. A refusal
 * anywhere wins, and a yes counts only if every word is part of it.
 */
export function readConsent(text: string, book: Phrasebook): Consent {
  const meanings = meaningsOf(wordsOf(text), book.consent);
  const saidMore = meanings.has(undefined);
  if (meanings.has('deny')) return { choice: 'deny', saidMore };
  if (saidMore || /[?？]/.test(text)) return { choice: 'unclear', saidMore };
  // Of two scopes, the narrower.
  if (meanings.has('this_time')) return { choice: 'once', saidMore };
  const choice = (['conversation', 'always', 'once'] as const).find((scope) => meanings.has(scope));
  return { choice: choice ?? 'unclear', saidMore };
}

/** True for a yes, false for a no, undefined for anything else. */
export function readYesOrNo(text: string, book: Phrasebook): boolean | undefined {
  const { choice } = readConsent(text, book);
  return choice === 'unclear' ? undefined : choice !== 'deny';
}

/** Whether the text is one of the phrases, and no more. */
export function isOneOf(text: string, phrases: readonly string[]): boolean {
  const said = wordsOf(text).join(' ');
  return phrases.some((phrase) => wordsOf(phrase).join(' ') === said);
}

/** Whether the words are all from these phrases. */
export function isMadeOf(words: string[], phrases: string[]): boolean {
  return !meaningsOf(words, { known: phrases }).has(undefined);
}

/** Undefined stands for a word that is in none of the phrases. */
function meaningsOf<Meaning extends string>(
  words: string[],
  known: Record<Meaning, string[]>,
): Set<Meaning | undefined> {
  // Longest first, so that "no problem" is not read as "no".
  const grammar = Object.entries<string[]>(known)
    .flatMap(([meaning, phrases]) =>
      phrases.map((phrase) => ({ words: wordsOf(phrase), meaning: meaning as Meaning })),
    )
    .sort((a, b) => b.words.length - a.words.length);
  const meanings = new Set<Meaning | undefined>();
  for (let at = 0; at < words.length; ) {
    const phrase = grammar.find((each) => each.words.every((word, i) => word === words[at + i]));
    meanings.add(phrase?.meaning);
    at += phrase?.words.length ?? 1;
  }
  return meanings;
}
