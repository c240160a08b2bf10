import { wordsOf } from '../../../base/words.ts';
import type { Expectation } from '../../../hearing/types.ts';

/**
 * Deepgram takes 100 terms and 500 tokens, and stops transcribing when given more. No token is less than a
 * byte, so this is safe in any language. Groq takes 896 characters, and Whisper reads the last 224 tokens.
 */
const MOST_BYTES = 500;
const MOST_HINTS = 100;

/** As many of the likeliest phrases as a service takes. One that brings no new word is left out. */
export function hintsFrom(phrases: Expectation['phrases'] = []): string[] {
  const hints: string[] = [];
  const known = new Set<string>();
  let left = MOST_BYTES;
  for (const phrase of phrases) {
    const words = wordsOf(phrase);
    const size = Buffer.byteLength(`${phrase}, `);
    if (size > left || words.every((word) => known.has(word))) continue;
    for (const word of words) known.add(word);
    left -= size;
    if (hints.push(phrase) === MOST_HINTS) break;
  }
  return hints;
}
