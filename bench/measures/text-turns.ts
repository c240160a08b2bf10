import { median, range } from '../base/statistics.ts';
import { type Ms, now, sleep } from '../base/time.ts';
import type { Visitor } from '../driver/visitor.ts';
import { opens } from '../script/lines.ts';
import type { Setup, Side } from '../sides/side.ts';
import type { Bench } from './bench.ts';
import { inTurn } from './contestants.ts';
import { arrive, leave } from './crowd.ts';
import type { Figure, Result } from './row.ts';

const INSTANT: Setup = { scenario: 'instant', hearing: 'batch', voice: 'sentences' };
/** Every side's histories grow alike, from nothing to this many turns. */
const TURNS_EACH = 10;
/** Lets whatever a new session starts in the background finish before the CPU is watched. */
const SETTLING: Ms = 1000;

/** CPU time for a typed turn with one tool call, when no provider has any delay. */
export async function cpuPerToolTurn(bench: Bench): Promise<Result> {
  await bench.stopServers();
  const sides = [
    () => bench.compere(),
    () => bench.textPeer('AI SDK', 'ai-sdk'),
    () => bench.textPeer('OpenAI Agents', 'openai-agents'),
  ];
  const [compere, peer, ...others] = await inTurn(sides, async (start) => measure(bench, await start()));
  return { compere: compere!, peer, others };
}

/** A turn is shorter than the kernel's unit of CPU time, so this is a mean over many. */
async function measure(bench: Bench, side: Side): Promise<Figure> {
  const visitors = await arrive(side, INSTANT, 2 * bench.turns);
  try {
    await sleep(SETTLING);
    await converse(bench, visitors.slice(0, bench.turns));
    const before = side.usage().cpu;
    const waits = await converse(bench, visitors.slice(bench.turns));
    const value = (side.usage().cpu - before) / waits.length;
    return { side: side.name, value, n: waits.length, details: { wait: median(waits) } };
  } finally {
    await leave(visitors);
  }
}

async function converse(bench: Bench, visitors: Visitor[]): Promise<Ms[]> {
  const waits: Ms[] = [];
  for (const visitor of visitors) {
    for (const _ of range(TURNS_EACH)) {
      const { utterance, reply } = bench.line(waits.length);
      const start = now();
      const answer = await visitor.type(utterance.text);
      waits.push(now() - start);
      if (!opens(reply, answer)) throw new Error(`Expected "${reply}", but got "${answer}".`);
    }
  }
  return waits;
}
