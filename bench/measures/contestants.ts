import type { Settings } from '../sides/livekit/session.ts';
import type { Setup, Side } from '../sides/side.ts';
import type { Bench } from './bench.ts';
import type { Figure } from './row.ts';

export const PLAIN: Setup = { scenario: 'plain', hearing: 'streaming', voice: 'sentences' };
export const WITH_TOOL: Setup = { ...PLAIN, scenario: 'tool' };

/** Compere, or LiveKit on these settings. */
export type Contestant = 'compere' | Settings;
export const CONTESTANTS: Contestant[] = ['compere', 'default', 'tuned'];

export function sideOf(bench: Bench, contestant: Contestant): Promise<Side> {
  return contestant === 'compere' ? bench.compere() : bench.liveKit(contestant);
}

/** One at a time, so that no side has to share the cores with another. */
export async function inTurn<T>(contestants: T[], measure: (contestant: T) => Promise<Figure>) {
  const figures: Figure[] = [];
  for (const contestant of contestants) figures.push(await measure(contestant));
  return figures;
}
