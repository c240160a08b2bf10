import type { Step } from '../evidence/facts.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import type { Plan, Situation } from './moves.ts';
import { type Entry, entriesIn, type Folders, namedBy, storeOf } from './stores.ts';

export interface Candidate {
  server: string;
  tools: ListedTool[];
  /** Of the model's vote. */
  share: number;
}

/** The servers that could serve a request, likeliest first. */
export async function* route(situation: Situation, request: string): Plan<Candidate[]> {
  const { chooser, evidence } = situation;
  const candidates = await chooser.servers(request);
  if (storeOf(candidates[0]?.tools ?? [])?.kind !== 'records') return candidates;

  // The model takes "the guest list" for a record. Only a look can show that it is a file.
  for (const candidate of candidates) {
    const store = storeOf(candidate.tools);
    if (store?.kind !== 'folders') continue;
    if (!evidence.earlierSteps.some((step) => isTopListing(step, store))) yield* listTop(situation, store);
    const [entry] = namedBy(request, entriesSeen(situation));
    if (entry && (await chooser.speaksOf(request, entry)))
      return [{ ...candidate, share: 1 }, ...candidates.filter((other) => other !== candidate).map(lesser)];
  }
  return candidates;
}

/** Still worth a look, but not a change. */
function lesser(candidate: Candidate): Candidate {
  return { ...candidate, share: candidate.share / 5 };
}

/** Lists the top folder, unless this turn has done so. */
export async function* listTop({ steps }: Situation, store: Folders): Plan<Step | undefined> {
  return (
    steps.find((step) => isTopListing(step, store)) ?? (yield { tool: store.list, values: { path: '.' } })
  );
}

/** All that the conversation's listings have shown. */
export function entriesSeen({ evidence, steps }: Situation): Entry[] {
  return entriesIn([...evidence.earlierSteps, ...steps]);
}

function isTopListing({ tool, arguments: { path } }: Step, { list }: Folders): boolean {
  return tool === list.name && path === '.';
}
