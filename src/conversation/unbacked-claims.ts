import { inWords, wordsOf } from '../base/words.ts';
import type { SettledCall } from '../history/evidence.ts';
import { claimsIn, sentencesOf } from '../language/claims.ts';
import type { Phrasebook } from '../language/phrasebook.ts';

/** So many of a reply's characters are read, and so many sentences kept, so that a runaway reply stays cheap. */
const MOST_READ = 20_000;
const MOST_KEPT = 5;
const LONGEST_KEPT = 300;
/** Words are compared by their first letters, so that "deleted" matches `delete_invoice`. */
const STEM = 5;
/** Data denies a thing in English, whatever the agent speaks: `"cancelled": false`. */
const DENIED = /\b(?:false|null|not|no|never)\b/i;

/** The sentences of a reply that say something was done, when no call shows that it was. */
export function unbackedClaims(reply: string, calls: readonly SettledCall[], book: Phrasebook): string[] {
  return sentencesOf(reply.slice(0, MOST_READ))
    .filter((sentence) => claimsIn(sentence, book).some((claim) => !isBacked(claim, calls, book)))
    .slice(0, MOST_KEPT)
    .map((sentence) => sentence.slice(0, LONGEST_KEPT));
}

function isBacked(claim: string, calls: readonly SettledCall[], book: Phrasebook): boolean {
  const present = calls.filter(({ told, readOnly }) => told === undefined && !readOnly);
  const worked = present.filter(({ ok }) => ok);
  // One call that worked does not cover what another was refused.
  const done = new Set(worked.flatMap((call) => [...valuesOf(call.arguments), call.result].flatMap(wordsOf)));
  const said = new Set(wordsOf(claim));
  const namesFailure = present
    .flatMap((call) => (call.ok ? [] : valuesOf(call.arguments).map(wordsOf)))
    .some((value) => value.every((word) => said.has(word)) && value.some((word) => !done.has(word)));
  if (worked.length > 0 && !namesFailure) return true;
  return calls.some((call) => call.ok && restates(claim, call, book));
}

/** Whether every telling word of the claim is in the call, its result, or what was rightly said of it before. */
function restates(claim: string, call: SettledCall, book: Phrasebook): boolean {
  const common = new Set(book.claims.common.flatMap(wordsOf));
  const stems = (texts: string[]) =>
    texts.flatMap(wordsOf).flatMap((word) => (common.has(word) ? [] : stem(word)));
  const said = stems([claim]);
  const values = stems(valuesOf(call.arguments));
  const stated = call.result.split(/[,;\n]|\.\s/).filter((part) => !DENIED.test(part));
  const known = new Set([...values, ...stems([inWords(call.tool), ...stated.map(inWords)])]);
  if (!call.readOnly) {
    for (const word of stems(claimsIn(call.told ?? '', book))) known.add(word);
    // "I've deleted the invoice" may be about another invoice.
    if (values.length > 0 && !said.some((word) => values.includes(word))) return false;
  }
  return said.length > 1 && said.every((word) => known.has(word));
}

function stem(word: string): string {
  return /\d/.test(word) ? word : word.replace(/(?<=...)(?:ed|es|e|s)$/, '').slice(0, STEM);
}

function valuesOf(value: unknown, depth = 4): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value).slice(0, LONGEST_KEPT)];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => valuesOf(inner, depth - 1));
}
