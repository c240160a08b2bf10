import { wordsOf } from '../../base/words.ts';
import { RESOURCE_DESCRIPTIONS } from './resources.ts';

/** The share of their words that two descriptions must have in common to count as alike. */
const ALIKE = 0.8;

export type DescriptionProblem =
  { tool: string; problem: 'no_description' } | { tool: string; problem: 'too_alike'; like: string };

/** The tools that a model will find hard to choose, since it chooses by description. */
export function reviewDescriptions(tools: { name: string; description: string }[]): DescriptionProblem[] {
  const described: { name: string; words: Set<string> }[] = [];
  const problems: DescriptionProblem[] = [];
  for (const { name, description } of tools) {
    if (Object.values(RESOURCE_DESCRIPTIONS).includes(description)) continue;
    const words = new Set(wordsOf(description));
    if (words.size === 0) {
      problems.push({ tool: name, problem: 'no_description' });
      continue;
    }
    const twin = described.find((earlier) => overlap(words, earlier.words) >= ALIKE);
    if (twin) problems.push({ tool: name, problem: 'too_alike', like: twin.name });
    described.push({ name, words });
  }
  return problems;
}

function overlap(a: Set<string>, b: Set<string>): number {
  let common = 0;
  for (const word of a) if (b.has(word)) common++;
  return common / (a.size + b.size - common);
}
