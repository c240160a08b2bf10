import { wordsOf } from '../../base/words.ts';
import { RESOURCE_DESCRIPTIONS } from './resources.ts';

/** The share of their words that two descriptions must have in common to count as alike. */
const ALIKE = 0.8;

export type DescriptionProblem =
  { tool: string; problem: 'no_description' } | { tool: string; problem: 'too_alike'; like: string };

interface Described {
  name: string;
  place: number;
  words: Set<string>;
}

/** The tools that a model will find hard to choose, since it chooses by description. */
export function reviewDescriptions(tools: { name: string; description: string }[]): DescriptionProblem[] {
  const described = tools
    .filter(({ description }) => !Object.values(RESOURCE_DESCRIPTIONS).includes(description))
    .map(({ name, description }, place) => ({ name, place, words: new Set(wordsOf(description)) }));
  const tellingWords = rarestAmong(described);
  const earlier = new Map<string, Described[]>();
  return described.flatMap((tool): DescriptionProblem | [] => {
    if (tool.words.size === 0) return { tool: tool.name, problem: 'no_description' };
    const twins: Described[] = [];
    for (const word of tellingWords(tool.words)) {
      const others = earlier.get(word) ?? [];
      const twin = others.find(({ words }) => overlap(tool.words, words) >= ALIKE);
      if (twin) twins.push(twin);
      others.push(tool);
      earlier.set(word, others);
    }
    const [first] = twins.sort((a, b) => a.place - b.place);
    return first ? { tool: tool.name, problem: 'too_alike', like: first.name } : [];
  });
}

/** Two descriptions that are alike must share one of their few rarest words, so no others are compared. */
function rarestAmong(tools: Described[]): (words: Set<string>) => string[] {
  const counts = new Map<string, number>();
  for (const { words } of tools) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const byRarity = (a: string, b: string) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || (a < b ? -1 : 1);
  return (words) => [...words].sort(byRarity).slice(0, words.size - Math.floor(ALIKE * words.size) + 1);
}

function overlap(a: Set<string>, b: Set<string>): number {
  let common = 0;
  for (const word of a) if (b.has(word)) common++;
  return common / (a.size + b.size - common);
}
