import { wordsOf } from '../base/words.ts';
import type { ApprovalChoice } from '../protocol/questions.ts';
import type { Phrasebook } from './phrasebook.ts';
import { type Found, isOneOf, isPartOf, phrasesIn } from './phrases.ts';

/** Of two scopes, the narrower counts. */
const SCOPES = ['this_time', 'conversation', 'always', 'once'] as const;
/** A text of more characters than this is no plain answer. */
const LONGEST_ANSWER = 500;
const QUESTION_MARK = /[?？¿]/;
const TRAILS_OFF = /(?:\.\.\.|[…—-])\s*$/;

type Meaning = keyof Phrasebook['consent'] | 'verb' | 'name';

/** A question about one action, with the words in which an answer may repeat that action. */
export interface Proposal {
  text: string;
  verbs: string[];
  /** What it acts on, each in full, so that a part of it or another one is never taken for it. */
  names: string[];
}

export interface Consent {
  /** `other` is a change, a condition or a question: no consent, but something for the model to hear. */
  choice: ApprovalChoice | 'unclear' | 'other';
  /** Whether there were words besides the answer. */
  saidMore: boolean;
}

/**
 * Reads a spoken answer. This is a fixed grammar on purpose: no model may judge consent. A refusal
 * anywhere stops a yes, and a yes counts only if every word is part of it.
 */
export function readConsent(text: string, book: Phrasebook, proposal?: Proposal): Consent {
  if (text.length > LONGEST_ANSWER) return { choice: 'other', saidMore: true };
  const { verbs: verb = [], names: name = [] } = proposal ?? {};
  const found = phrasesIn<Meaning>(text, { verb, ...book.consent, name });
  const choice = choose(text, found, book, proposal);
  const saidMore = found.some(({ meaning }) => !meaning);
  // The question's own words may be its echo.
  const mayBeEcho = proposal !== undefined && choice !== 'deny' && isPartOf(text, proposal.text);
  return { choice: mayBeEcho ? 'unclear' : choice, saidMore };
}

/** True for a yes, false for a no, undefined for anything else. */
export function readYesOrNo(text: string, book: Phrasebook, proposal?: Proposal): boolean | undefined {
  const { choice } = readConsent(text, book, proposal);
  return choice === 'unclear' || choice === 'other' ? undefined : choice !== 'deny';
}

/** Whether any of its words, heard alone, would be a yes. */
export function holdsYes(text: string, { consent }: Phrasebook): boolean {
  return SCOPES.some((scope) => phrasesIn(text, { yes: consent[scope] }).some(({ meaning }) => meaning));
}

function choose(
  text: string,
  found: Found<Meaning>[],
  book: Phrasebook,
  proposal?: Proposal,
): Consent['choice'] {
  const has = (meaning: Meaning) => found.some((phrase) => phrase.meaning === meaning);
  const unknown = found.filter(({ meaning }) => !meaning).length;
  const scope = SCOPES.find(has);

  if (has('deny')) return unknown === 0 && takesBackRefusal(found) ? 'unclear' : 'deny';
  if (isOneOf(text, book.forms.repeat)) return 'unclear';
  // One stray word is more often misheard than meant.
  if (unknown > 0) return unknown > 1 || scope || has('verb') || has('declining') ? 'other' : 'unclear';
  if (has('hesitation') || QUESTION_MARK.test(text)) return 'unclear';
  if (has('declining') || (has('mild') && has('thanks'))) return scope || has('verb') ? 'unclear' : 'deny';
  if (isUnfinished(text, found, book) || found.some((phrase) => splitsRefusal(phrase, book)))
    return 'unclear';
  if (scope) return scope === 'this_time' ? 'once' : scope;
  return proposal && isCommand(found, book, proposal) ? 'once' : 'unclear';
}

/** "No, wait, yes" and "No, go ahead", unlike "Not okay". */
function takesBackRefusal(found: Found<Meaning>[]): boolean {
  const after = found.slice(found.findLastIndex(({ meaning }) => meaning === 'deny') + 1);
  const isApart = after[0]?.afterPause || after[0]?.meaning === 'hesitation';
  return isApart && after.some(({ meaning }) => meaning === 'once');
}

/** "Don't. Ask again." is not "don't ask again". */
function splitsRefusal({ words, hasPause }: Found<Meaning>, { consent }: Phrasebook): boolean {
  return hasPause && words.some((word) => isOneOf(word, consent.deny));
}

function isUnfinished(text: string, found: Found<Meaning>[], { unfinished }: Phrasebook): boolean {
  const last = found.at(-1);
  return (
    TRAILS_OFF.test(text) ||
    last?.meaning === 'leading' ||
    (last?.meaning === 'filler' && unfinished.includes(last.words.join(' ')))
  );
}

/** "Send it", with no yes. It must not pass for a misheard echo, nor for calling the question off. */
function isCommand(found: Found<Meaning>[], { consent }: Phrasebook, proposal: Proposal): boolean {
  const verbs = found.filter(({ meaning }) => meaning === 'verb').map(({ words }) => words.join(' '));
  const asked = new Set(wordsOf(proposal.text));
  return (
    verbs.length > 0 &&
    verbs.every((verb) => phrasesIn(verb, { deny: consent.deny }).every(({ meaning }) => !meaning)) &&
    found.every(({ meaning }) => meaning !== 'name' && meaning !== 'mild') &&
    found.some(({ words }) => words.some((word) => !asked.has(word)))
  );
}
