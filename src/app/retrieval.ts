import type { AssetContext } from '../assets/types.ts';
import type { Agent } from '../config/agent.ts';
import type { Workspace } from '../conversation/mind.ts';
import type { Engine } from '../reasoning/engine.ts';
import { Grounding, ONLY_FROM_DOCUMENTS } from '../retrieval/documents/grounding.ts';
import { Library } from '../retrieval/library.ts';
import { TIGHT_LIMITS, usualLimits } from '../retrieval/tools/limits.ts';
import { Shortlist } from '../retrieval/tools/shortlist.ts';
import type { Listing } from '../tools/catalogue.ts';

/** Of a prompt's budget, for one turn's passages. */
const PASSAGE_SHARE = 1 / 8;

/** What searching tools and documents adds to one conversation's mind. */
interface Retrieval {
  instruction: string;
  listings: Listing[];
  around(engine: Engine): Engine;
  documents(): Promise<Record<string, string>>;
  names?(): readonly string[];
}

export function createLibrary(assets: AssetContext): Library {
  return new Library(assets, async () =>
    (await import('../providers/embeddings/index.ts')).loadEmbedder(assets),
  );
}

export function retrievalFor(
  { instruction, model, mode, documents = [] }: Pick<Agent, 'instruction' | 'model' | 'mode' | 'documents'>,
  budget: number,
  library: Library,
  { tools }: Workspace,
): Retrieval {
  const shortlist = new Shortlist({
    library,
    limits: model.provider === 'embedded' ? TIGHT_LIMITS : usualLimits(budget),
    catalogue: () => tools().catalogue.offer(),
  });
  if (documents.length === 0) {
    const around = (engine: Engine) => shortlist.around(engine);
    return { instruction, listings: [shortlist.listing], around, documents: async () => ({}) };
  }

  const shelf = library.shelf(documents);
  let names: readonly string[] = [];
  // Grounding reports a shelf that cannot be opened.
  shelf.then((opened) => (names = opened.names)).catch(() => {});
  const isStrict = mode === 'doc_qa';
  const grounding = new Grounding({ shelf, isStrict, tokens: budget * PASSAGE_SHARE });
  return {
    instruction: isStrict ? `${instruction} ${ONLY_FROM_DOCUMENTS}` : instruction,
    listings: [shortlist.listing, grounding.listing],
    around: (engine) => grounding.around(shortlist.around(engine)),
    documents: async () => (await shelf).texts,
    names: () => names,
  };
}
