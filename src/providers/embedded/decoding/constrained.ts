import { advance, forced, type Pattern } from '../grammar/pattern.ts';
import type { Decoder } from '../runtime/decoder.ts';
import type { Token } from '../runtime/llama-types.ts';

export interface Written {
  text: string;
  /** What the model chose, token by token, and how sure it was of each. */
  choices: { text: string; probability: number }[];
}

/**
 * Has the model write what `pattern` allows, or gives undefined if that takes more than `most` tokens. The
 * model is asked only where there is a choice; forced text is read in one batch with the next question.
 */
export async function writeWithin(
  decoder: Decoder,
  { before, pattern, most }: { before: readonly Token[]; pattern: Pattern; most: number },
  signal: AbortSignal,
): Promise<Written | undefined> {
  const context = [...before];
  const choices: Written['choices'] = [];
  let rest = pattern;
  const write = (tokens: Token[]) => {
    const next = advance(rest, decoder.spell(tokens, context));
    if (!next) throw new Error('its tokenizer cannot spell a tool call');
    rest = next;
    context.push(...tokens);
  };

  for (;;) {
    const { text, followers } = forced(rest);
    const [fallback] = followers;
    if (!fallback) return { text: decoder.spell(context.slice(before.length), before) + text, choices };
    write(settledTokens(decoder, text, followers));
    if (context.length - before.length >= most) return undefined;
    const odds = await decoder.predict(context, signal);
    const [token, probability = 0] =
      [...odds].find(([next]) => allows(rest, decoder.spell([next], context))) ?? [];
    const tokens = token === undefined ? decoder.tokenize(forced(rest).text + fallback) : [token];
    choices.push({ text: decoder.spell(tokens, context), probability });
    write(tokens);
  }
}

function allows(pattern: Pattern, text: string): boolean {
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
