import type { AssetContext } from '../assets/types.ts';
import { Library } from '../retrieval/library.ts';

/** The embedding model, and its code, are loaded only when something is first searched. */
export function createLibrary(assets: AssetContext): Library {
  return new Library(assets, async () =>
    (await import('../providers/embeddings/index.ts')).loadEmbedder(assets),
  );
}
