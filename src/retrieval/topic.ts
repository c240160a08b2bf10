import type { Message } from '../reasoning/model.ts';

const EARLIER_TURNS = 2;
const ANSWER_CHARACTERS = 120;

/** What the conversation is about. "Yes, do that" and "And on Sundays?" mean nothing without what led up to them. */
export interface Topic {
  latest: string;
  /** The end of the answer before it, which is where an answer asks or offers something. */
  answered: string;
  /** What the person said before, newest first. */
  asked: string[];
}

export function topicOf(messages: readonly Message[]): Topic {
  const recent = messages.slice(turnStart(messages, 1 + EARLIER_TURNS));
  const [latest = '', ...asked] = recent.flatMap((one) => (one.role === 'user' ? [one.text] : [])).reverse();
  const answer = recent.slice(0, turnStart(recent)).findLast(({ role }) => role === 'assistant');
  const parts = answer?.role === 'assistant' ? answer.parts : [];
  const said = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return { latest, answered: said.slice(-ANSWER_CHARACTERS), asked };
}

/** Where the last `turns` turns begin, or 0 if there are fewer. */
export function turnStart(messages: readonly Message[], turns = 1): number {
  let left = turns;
  return Math.max(
    messages.findLastIndex(({ role }) => role === 'user' && --left === 0),
    0,
  );
}

/** Every list's first, then every list's second, and so on. */
export function byRank<T>(lists: readonly (readonly T[])[]): T[] {
  return lists
    .flatMap((list) => list.map((item, rank) => ({ item, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
