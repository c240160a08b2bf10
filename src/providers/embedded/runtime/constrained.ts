import { advance, forced, type Pattern } from '../grammar/pattern.ts';
import type { Decoder, Writing } from './decoder.ts';
import type { Token } from './llama-types.ts';

export interface Written {
  text: string;
  tokens: number;
  /** The last draft is not whole either if it was cut off at `most` tokens. */
  whole: boolean;
  /** The probability that the model gave to the numbers in the text, all together. */
  faithInNumbers: number;
}

/**
 * Has the model write what `pattern` allows, and yields the draft as it grows. The model is asked only
 * where there is a choice; forced text is read in one batch with the next question.
 */
export async function* writeWithin(
  decoder: Decoder,
  { before, start, pattern, most }: Writing & { pattern: Pattern },
  signal: AbortSignal,
): AsyncGenerator<Written> {
  const context = [...before];
  let rest = pattern;
  let faithInNumbers = 1;
  const write = (tokens: Token[]) => {
    const next = advance(rest, decoder.spell(tokens, context));
    if (!next) throw new Error('its tokenizer cannot spell a tool call');
    rest = next;
    context.push(...tokens);
  };

  write(start);
  for (;;) {
    const { text, followers } = forced(rest);
    const [fallback] = followers;
    const written = context.slice(before.length);
    yield {
      text: decoder.spell(written, before) + text,
      tokens: written.length,
      whole: !fallback,
      faithInNumbers,
    };
    if (!fallback) return;
    write(settledTokens(decoder, text, followers));
    if (context.length - before.length >= most) return;
    const odds = await decoder.predict(context, signal);
    const [token, probability] =
      [...odds].find(([next]) => allows(rest, decoder.spell([next], context))) ?? [];
    write(token === undefined ? decoder.tokenize(forced(rest).text + fallback) : [token]);
    // Where a number ends is part of it, so the token after a digit counts too.
    if (/\d/.test(decoder.spell(context.slice(-2), []))) faithInNumbers *= probability ?? 0;
  }
}

export function allows(pattern: Pattern, text: string): boolean {
  return text !== '' && advance(pattern, text) !== undefined;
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
