import { createHash } from 'node:crypto';
import { Recent } from '../../../retrieval/recent.ts';
import type { Decoder } from './decoder.ts';
import type { Token } from './llama-types.ts';

/** A turn makes about a hundred. */
const KEPT_PREDICTIONS = 1000;

/** The decoder with its latest predictions kept, so that asking the same thing twice costs nothing. */
export function memoised(decoder: Decoder): Decoder {
  const predictions = new Recent<Map<Token, number>>(KEPT_PREDICTIONS);
  return {
    ...decoder,
    async predict(tokens, signal) {
      signal.throwIfAborted();
      const key = createHash('sha256').update(Int32Array.from(tokens)).digest('base64');
      return predictions.get(key, () => decoder.predict(tokens, signal));
    },
  };
}
