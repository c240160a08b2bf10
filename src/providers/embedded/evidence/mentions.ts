import { distance } from 'fastest-levenshtein';
import { spokenWords } from './words.ts';

/** A recogniser may get one letter in this many wrong. */
const LETTERS_PER_SLIP = 5;
/** What each such letter counts against a value, in letters that matched. */
const SLIP_COST = 2;

export interface Choice {
  field: string;
  value: unknown;
}

export interface Mention extends Choice {
  isExact: boolean;
  /** The first word, and the one after the last. */
  from: number;
  to: number;
}

/**
 * Where a text names these values. Each word serves the longest value that it can, so "almond milk" does not
 * also name "milk". A mention is only evidence: whether the person wants the value is for the model to judge.
 */
export function mentionsIn(text: string, choices: readonly Choice[]): Mention[] {
  const words = spokenWords(text);
  const matches = choices.flatMap((choice) => matchesOf(choice, words)).sort((a, b) => b.score - a.score);
  const kept: typeof matches = [];
  for (const match of matches) {
    // Two fields may take the same values, as the two ends of a journey do.
    const clashes = (other: typeof match) =>
      other.from < match.to &&
      match.from < other.to &&
      (other.field === match.field || other.score !== match.score || other.from !== match.from);
    if (!kept.some(clashes)) kept.push(match);
  }
  return kept.sort((a, b) => a.from - b.from).map(({ score: _, ...mention }) => mention);
}

function matchesOf(choice: Choice, words: readonly string[]): (Mention & { score: number })[] {
  if (typeof choice.value !== 'string' && typeof choice.value !== 'number') return [];
  const name = spokenWords(String(choice.value));
  const letters = name.join('');
  const sizes = [name.length, name.length - 1, name.length + 1].filter((size) => letters && size > 0);
  return sizes.flatMap((size) =>
    words.slice(size - 1).flatMap((_, from) => {
      const slips = distance(words.slice(from, from + size).join(''), letters);
      if (slips * LETTERS_PER_SLIP > letters.length) return [];
      const score = letters.length - SLIP_COST * slips;
      return [{ ...choice, isExact: slips === 0, from, to: from + size, score }];
    }),
  );
}
