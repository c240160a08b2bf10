import { advance, forced, type Pattern } from '../grammar/pattern.ts';
import type { Decoder } from './decoder.ts';
import type { Token } from './llama-types.ts';

interface Writing {
  before: readonly Token[];
  /** The first tokens of the text, which the model has chosen already. */
  start: Token[];
  pattern: Pattern;
  most: number;
}

/**
 * Has the model write what `pattern` allows after `before`. It is asked only where there is a choice;
 * forced text is read in one batch with the next question. `whole` is false if `most` tokens were too few.
 */
export async function writeWithin(
  decoder: Decoder,
  { before, start, pattern, most }: Writing,
  signal: AbortSignal,
): Promise<{ text: string; tokens: number; whole: boolean }> {
  const written: Token[] = [];
  let rest = pattern;
  const write = (tokens: Token[]) => {
    const next = advance(rest, decoder.spell(tokens, [...before, ...written]));
    if (!next) throw new Error('its tokenizer cannot spell a tool call');
    rest = next;
    written.push(...tokens);
  };

  write(start);
  for (;;) {
    const { text, followers } = forced(rest);
    const [fallback] = followers;
    if (!fallback || written.length >= most) {
      return { text: decoder.spell(written, before) + text, tokens: written.length, whole: !fallback };
    }
    write(settledTokens(decoder, text, followers));
    if (written.length >= most) continue;
    const context = [...before, ...written];
    const choice = likeliestWithin(decoder, rest, context, await decoder.predict(context, signal));
    write(choice === undefined ? decoder.tokenize(forced(rest).text + fallback) : [choice]);
  }
}

export function allows(pattern: Pattern, text: string): boolean {
  return text !== '' && advance(pattern, text) !== undefined;
}

function likeliestWithin(decoder: Decoder, pattern: Pattern, context: Token[], odds: Map<Token, number>) {
  const ways = pattern();
  return [...odds.keys()].find((token) => allows(() => ways, decoder.spell([token], context)));
}

/**
 * The tokens of `text` that stay the same whatever follows. The rest are left to the model: it expects
 * ` true` as one token, and would be misled by a space that was written for it.
 */
function settledTokens(decoder: Decoder, text: string, followers: string[]): Token[] {
  const tokens = decoder.tokenize(text);
  if (tokens.length === 0) return tokens;
  const longer = followers.map((character) => decoder.tokenize(text + character));
  const unsettled = tokens.findIndex((token, index) => longer.some((other) => other[index] !== token));
  return unsettled < 0 ? tokens : tokens.slice(0, unsettled);
}
