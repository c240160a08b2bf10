import { wordsOf } from '../../base/words.ts';
import type { ApprovalChoice } from '../../protocol/questions.ts';

type Meaning = ApprovalChoice | 'filler';

// biome-ignore format: lists of phrases
const PHRASES: Record<Meaning, string[]> = {
  once: ['yes', 'yeah', 'yep', 'yup', 'y', 'ok', 'okay', 'sure', 'fine', 'alright', 'all right', 'of course', 'certainly',
    'absolutely', 'definitely', 'allow', 'allowed', 'approve', 'approved', 'accept', 'confirm', 'proceed', 'go ahead',
    'go on', 'go for it', 'do it', 'please do', 'you may', 'you can', 'sounds good', 'no problem', 'once', 'this time'],
  conversation: ['for this conversation', 'for the conversation', 'this conversation', 'for this session', 'for the session',
    'for session', 'for this chat', 'for the rest of this conversation', 'for the rest of the conversation', 'conversation', 'session'],
  always: ['always', 'from now on', 'dont ask again', 'dont ask me again', 'do not ask again'],
  deny: ['no', 'nope', 'nah', 'n', 'not', 'dont', 'never', 'deny', 'denied', 'decline', 'refuse', 'reject', 'cancel', 'stop'],
  filler: ['please', 'thanks', 'thank you', 'and', 'it', 'that', 'this', 'thats', 'its', 'is', 'just', 'only', 'oh', 'now', 'i'],
};

/** Longest first, so that "no problem" is not read as "no". */
const GRAMMAR = Object.entries(PHRASES)
  .flatMap(([meaning, phrases]) =>
    phrases.map((phrase) => ({ words: phrase.split(' '), meaning: meaning as Meaning })),
  )
  .sort((a, b) => b.words.length - a.words.length);

export interface Consent {
  choice: ApprovalChoice | 'unclear';
  /** Whether there were words besides the answer. */
  saidMore: boolean;
}

/**
 * Reads a spoken answer. This is a fixed grammar on purpose: no model may judge consent. A refusal
 * anywhere wins, and a yes counts only if every word is part of it.
 */
export function readConsent(text: string): Consent {
  const words = wordsOf(text);
  const meanings = new Set<Meaning | undefined>();
  for (let at = 0; at < words.length; ) {
    const phrase = GRAMMAR.find((known) => known.words.every((word, i) => word === words[at + i]));
    meanings.add(phrase?.meaning);
    at += phrase?.words.length ?? 1;
  }
  const saidMore = meanings.has(undefined);
  if (meanings.has('deny')) return { choice: 'deny', saidMore };
  if (saidMore || /[?？]/.test(text)) return { choice: 'unclear', saidMore };
  // Of two scopes, the narrower.
  const onlyOnce = /\b(once|this time)\b/i.test(text);
  const order = onlyOnce ? (['once'] as const) : (['conversation', 'always', 'once'] as const);
  return { choice: order.find((choice) => meanings.has(choice)) ?? 'unclear', saidMore };
}

/** True for a yes, false for a no, undefined for anything else. */
export function readYesOrNo(text: string): boolean | undefined {
  const { choice } = readConsent(text);
  return choice === 'unclear' ? undefined : choice !== 'deny';
}
