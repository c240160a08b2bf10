import { median } from '../base/statistics.ts';
import type { Ms } from '../base/time.ts';
import { PATIENCE } from '../driver/visitor.ts';
import { PLAIN_TURN, TOOL_TURN } from '../providers/timing.ts';
import type { Utterance } from '../script/sound.ts';
import type { Settings } from '../sides/livekit/session.ts';
import type { Setup } from '../sides/side.ts';
import type { Bench } from './bench.ts';
import { takeTurns } from './crowd.ts';
import { againstBest, type Figure, type Result, spread, stagesOf } from './row.ts';

export const PLAIN: Setup = { scenario: 'plain', hearing: 'streaming', voice: 'sentences' };
export const WITH_TOOL: Setup = { ...PLAIN, scenario: 'tool' };

type Contestant = 'compere' | Settings;
export const CONTESTANTS: Contestant[] = ['compere', 'default', 'tuned'];

/** The times are from the end of speech. */
interface Wait {
  source: Utterance['source'];
  firstSound: Ms | undefined;
  answer: Ms | undefined;
}

export function sideOf(bench: Bench, contestant: Contestant) {
  return contestant === 'compere' ? bench.compere() : bench.liveKit(contestant);
}

/** One at a time, so that no side has to share the cores with another. */
export async function inTurn<T>(contestants: T[], measure: (contestant: T) => Promise<Figure>) {
  const figures: Figure[] = [];
  for (const contestant of contestants) figures.push(await measure(contestant));
  return figures;
}

/** From the end of speech to the answer's first sound, less the providers' part. */
export async function answerDelay(bench: Bench, setup: Setup): Promise<Result> {
  const providers = setup.scenario === 'tool' ? TOOL_TURN : PLAIN_TURN;
  return againstBest(await inTurn(CONTESTANTS, (who) => figure(bench, who, setup, 'answer', providers)));
}

/** From the end of speech to any speech in a tool turn. The goal is set against the peer's defaults. */
export async function toolFirstSound(bench: Bench): Promise<Result> {
  const contestants: Contestant[] = [...CONTESTANTS, 'filler'];
  const [compere, peer, ...others] = await inTurn(contestants, (who) =>
    figure(bench, who, WITH_TOOL, 'firstSound', 0),
  );
  return { compere: compere!, peer, others };
}

/** The silence that the speaker adds between two phrases of a reply, when the second comes late. */
export async function phraseGaps(bench: Bench): Promise<Result> {
  const side = await bench.compere();
  const gaps = await takeTurns(side, PLAIN, bench.turns, async ({ number, visitor, say }) => {
    const { utterance, reply } = bench.line(number);
    const answer = await visitor.answerTo(say(utterance.samples), reply);
    await visitor.heardOut();
    return answer?.gaps ?? [];
  });
  return { compere: spread(side.name, gaps.flat(), { longest: Math.max(...gaps.flat()) }) };
}

async function figure(bench: Bench, who: Contestant, setup: Setup, until: 'answer' | 'firstSound', less: Ms) {
  const { name, waits, stages } = await bench.once(JSON.stringify([who, setup]), () =>
    run(bench, who, setup),
  );
  const delays = (some: Wait[]) => some.map((wait) => (wait[until] ?? PATIENCE) - less);
  const medianFor = (source: Wait['source']) =>
    median(delays(waits.filter((wait) => wait.source === source)));
  return spread(name, delays(waits), {
    human: medianFor('human'),
    synthetic: medianFor('synthetic'),
    unanswered: waits.filter(({ answer }) => answer === undefined).length,
    stages,
  });
}

async function run(bench: Bench, who: Contestant, setup: Setup) {
  const side = await sideOf(bench, who);
  const began = Date.now();
  const waits = await takeTurns(side, setup, bench.turns, async ({ number, visitor, say }): Promise<Wait> => {
    const { utterance, reply } = bench.line(number);
    const speech = say(utterance.samples);
    const answer = await visitor.answerTo(speech, reply);
    const [first] = visitor.soundsSince(speech.end);
    await visitor.cutShort();
    return {
      source: utterance.source,
      firstSound: first && first.start - speech.end,
      answer: answer && answer.start - speech.end,
    };
  });
  const stages = who === 'compere' ? stagesOf((await bench.compere()).timingsSince(began)) : undefined;
  return { name: side.name, waits, stages };
}
