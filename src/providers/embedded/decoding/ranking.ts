import type { Decoder } from '../runtime/decoder.ts';
import type { Token } from '../runtime/llama-types.ts';

/** For a token that is not among the model's likeliest. */
export const UNLIKELY = 1e-7;

export interface Options<T> {
  options: readonly T[];
  textOf(option: T): string;
  /** What follows a text, to tell it from a longer one that begins like it. */
  end: string;
  /** Options less likely than this are left out. */
  least?: number;
}

export interface Ranked<T> {
  option: T;
  /** That the model would write its whole text. What it would write that is no option counts for none. */
  probability: number;
}

interface Branch<T> {
  written: Token[];
  probability: number;
  /** Those whose texts begin with `written`. */
  options: { option: T; tokens: Token[] }[];
}

/**
 * The options from the likeliest down, each scored by its whole text, since the likeliest first token often
 * belongs to another. The model is asked only as much as the next option needs.
 */
export async function* ranked<T>(
  decoder: Decoder,
  before: readonly Token[],
  { options, textOf, end, least = 0 }: Options<T>,
  signal: AbortSignal,
): AsyncGenerator<Ranked<T>> {
  const texts = options.map(textOf);
  const spelt = options.map((option) => {
    const text = textOf(option);
    const beginsAnother = texts.some((other) => other !== text && other.startsWith(text));
    return { option, tokens: decoder.tokenize(beginsAnother ? text + end : text) };
  });
  const branches: Branch<T>[] = [{ written: [], probability: 1, options: spelt }];
  for (let branch = branches.pop(); branch && branch.probability >= least; branch = branches.pop()) {
    const { written, probability } = branch;
    const longer = new Map<Token, Branch<T>['options']>();
    for (const one of branch.options) {
      const next = one.tokens[written.length];
      if (next === undefined) yield { option: one.option, probability };
      else longer.set(next, [...(longer.get(next) ?? []), one]);
    }
    if (longer.size === 0) continue;
    const odds = await decoder.predict([...before, ...written], signal);
    for (const [token, options] of longer) {
      const likelihood = probability * (odds.get(token) ?? UNLIKELY);
      branches.push({ written: [...written, token], probability: likelihood, options });
    }
    branches.sort((a, b) => a.probability - b.probability);
  }
}
