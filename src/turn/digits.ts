import type { Phrasebook } from '../language/phrasebook.ts';
import { readValue } from '../language/spoken-values.ts';

const NOUGHT = /^(?:zero|oh|o)$/;
const REPEATS = new Map([
  ['double', 1],
  ['triple', 2],
]);

/** How many digits the words spell in all, and in the run that they end with. "Twenty three" is two. */
export function countDigits(words: readonly string[], book: Phrasebook): { all: number; atEnd: number } {
  const read = (said: string[]) =>
    readValue({ name: '', label: '', type: 'integer', required: true }, said.join(' '), book);
  const count = { all: 0, atEnd: 0 };
  /** The words of a number that the next word may add to. */
  let group: string[] = [];
  for (const word of words) {
    let added = /^\d+$/.test(word) ? word.length : (REPEATS.get(word) ?? Number(NOUGHT.test(word)));
    if (added === 0 && read([word]) !== undefined) {
      if (read([...group, word]) === undefined) group = [];
      const before = String(read(group) ?? '').length;
      group.push(word);
      added = String(read(group)).length - before;
    } else {
      group = [];
      if (added === 0) count.atEnd = 0;
    }
    count.all += added;
    count.atEnd += added;
  }
  return count;
}
