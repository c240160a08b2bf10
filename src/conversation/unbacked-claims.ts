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

/** What each call can vouch for. It is worked out again when more has been said about the call. */
const vocabularies = new WeakMap<SettledCall, { told?: string; known: Set<string>; values: Set<string> }>();

/** The sentences of a reply that say something was done, when no call shows that it was. */
export function unbackedClaims(reply: string, calls: readonly SettledCall[], book: Phrasebook): string[] {
  const claiming = sentencesOf(reply.slice(0, MOST_READ))
    .map((sentence) => ({ sentence, claims: claimsIn(sentence, book) }))
    .filter(({ claims }) => claims.length > 0);
  if (claiming.length === 0) return [];
  const isDoneNow = presentWork(calls);
  const isBacked = (claim: string) => {
    const said = stemsOf([claim], book);
    return isDoneNow(claim) || calls.some((call) => call.ok && restates(said, call, book));
  };
  return claiming
    .filter(({ claims }) => !claims.every(isBacked))
    .slice(0, MOST_KEPT)
    .map(({ sentence }) => sentence.slice(0, LONGEST_KEPT));
}

/** A call in this turn that changed something backs any claim, except one that names what another failed to do. */
function presentWork(calls: readonly SettledCall[]): (claim: string) => boolean {
  const present = calls.filter(({ told, readOnly }) => told === undefined && !readOnly);
  const worked = present.filter(({ ok }) => ok);
  const done = new Set(worked.flatMap((call) => [...valuesOf(call.arguments), call.result].flatMap(wordsOf)));
  const undone = present
    .flatMap((call) => (call.ok ? [] : valuesOf(call.arguments).map(wordsOf)))
    .filter((value) => value.some((word) => !done.has(word)));
  return (claim) => {
    const said = new Set(wordsOf(claim));
    return worked.length > 0 && !undone.some((value) => value.every((word) => said.has(word)));
  };
}

/** Whether every telling word of a claim is in the call, its result, or what was rightly said of it before. */
function restates(said: string[], call: SettledCall, book: Phrasebook): boolean {
  const { known, values } = vocabularyOf(call, book);
  // "I've deleted the invoice" may be about another invoice.
  const isSpecific = call.readOnly || values.size === 0 || said.some((word) => values.has(word));
  return isSpecific && said.length > 1 && said.every((word) => known.has(word));
}

function vocabularyOf(call: SettledCall, book: Phrasebook) {
  const { told, tool, result, readOnly } = call;
  const kept = vocabularies.get(call);
  if (kept && kept.told === told) return kept;
  const values = new Set(stemsOf(valuesOf(call.arguments), book));
  const stated = result.split(/[,;\n]|\.\s/).filter((part) => !DENIED.test(part));
  const claimed = readOnly ? [] : claimsIn(told ?? '', book);
  const known = new Set([...values, ...stemsOf([inWords(`${tool} ${stated.join(' ')}`), ...claimed], book)]);
  vocabularies.set(call, { told, known, values });
  return { known, values };
}

function stemsOf(texts: string[], { claims }: Phrasebook): string[] {
  const common = new Set(wordsOf(claims.common.join(' ')));
  return [...new Set(wordsOf(texts.join(' ')))].filter((word) => !common.has(word)).map(stem);
}

function stem(word: string): string {
  return /\d/.test(word) ? word : word.replace(/(?<=...)(?:ed|es|e|s)$/, '').slice(0, STEM);
}

function valuesOf(value: unknown, depth = 4): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value).slice(0, LONGEST_KEPT)];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => valuesOf(inner, depth - 1));
}
