import { wordsOf } from '../base/words.ts';
import type { Phrasebook } from './phrasebook.ts';

/** No claim needs more of a clause than this, and the patterns must stay quick on runaway text. */
const LONGEST_CLAUSE = 400;
const QUOTATION =
  /"[^"]{0,200}"|“[^”]{0,200}”|„[^“”]{0,200}[“”]|«[^»]{0,200}»|「[^」]{0,200}」|`[^`]{0,200}`/g;
const SENTENCE_END = /(?<=[.!?…])\s+|(?<=[。！？])|\n/;
const CLAUSE_END = /[,;:]\s|[—–，、；：]|\s-\s|(?=¿)/;

/**
 * Whether the speaker says that something has been done or changed. This is a grammatical rule: it
 * leaves out questions, negations, offers, reports of looking, and plain facts.
 */
export function claimsAction(sentence: string, book: Phrasebook): boolean {
  return claimsIn(sentence, book).length > 0;
}

/** The clauses that make such a claim. */
export function claimsIn(text: string, book: Phrasebook): string[] {
  return sentencesOf(text)
    .flatMap((sentence) => statementsIn(sentence, book))
    .filter((clause) => asserts(clause, book.claims.done, book));
}

/** Whether the speaker says, with no condition, that they are doing something or are about to. */
export function promisesAction(sentence: string, book: Phrasebook): boolean {
  return sentencesOf(sentence).some((one) => {
    const clauses = statementsIn(one, book);
    const conditional = clauses.some((clause) => book.claims.condition.test(clause));
    return !conditional && clauses.some((clause) => asserts(clause, book.claims.promised, book));
  });
}

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END).flatMap((sentence) => sentence.trim() || []);
}

function asserts(clause: string, patterns: RegExp[], { claims }: Phrasebook): boolean {
  return (
    !claims.fact.test(clause) &&
    patterns.some((pattern) => {
      const match = pattern.exec(clause);
      if (!match) return false;
      // What follows the verb cannot undo it: "I've added a latte, not a mocha".
      const upToVerb = clause.slice(0, match.index + match[0].length);
      return !claims.doubt.test(upToVerb) && !claims.condition.test(upToVerb);
    })
  );
}

/** The clauses that state something, in lower case, with single spaces and no marks around their words. */
function statementsIn(sentence: string, { claims }: Phrasebook): string[] {
  const clauses = sentence
    .normalize('NFC')
    // A quotation becomes one word, since what it says is not the speaker's claim.
    .replace(QUOTATION, (quoted) => ` ${wordsOf(quoted).join('_')}_ `)
    .toLowerCase()
    .replaceAll('’', "'")
    .split(CLAUSE_END)
    .flatMap((clause) => clause.slice(0, LONGEST_CLAUSE).split(claims.contrast))
    .map((clause) => (clause.match(/[\p{L}\p{N}](?:\S*[\p{L}\p{M}\p{N}_])?/gu) ?? []).join(' '))
    .filter(Boolean);
  if (/[?？]\W{0,3}$/.test(sentence)) clauses.pop();
  // An opening condition governs the whole sentence: "Once you pay, your table is booked".
  return claims.condition.exec(clauses[0] ?? '')?.index === 0 ? [] : clauses;
}
