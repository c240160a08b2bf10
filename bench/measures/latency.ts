import { median } from '../base/statistics.ts';
import type { Ms } from '../base/time.ts';
import { PATIENCE } from '../driver/visitor.ts';
import { PLAIN_TURN, TOOL_TURN } from '../providers/timing.ts';
import type { Utterance } from '../script/sound.ts';
import type { Setup } from '../sides/side.ts';
import type { Bench } from './bench.ts';
import { CONTESTANTS, type Contestant, inTurn, PLAIN, sideOf, WITH_TOOL } from './contestants.ts';
import { takeTurns } from './crowd.ts';
import { againstBest, percentOf, type Result, spread, stagesOf } from './row.ts';

/** The times are from the end of speech. */
interface Wait {
  source: Utterance['source'];
  firstSound: Ms | undefined;
  answer: Ms | undefined;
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
  const gaps = await takeTurns(side, PLAIN, bench, async ({ number, visitor, say }) => {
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
  const details = { human: medianFor('human'), synthetic: medianFor('synthetic'), stages };
  const unanswered = percentOf(waits, ({ answer }) => answer === undefined);
  return { ...spread(name, delays(waits), details), unanswered };
}

async function run(bench: Bench, who: Contestant, setup: Setup) {
  const side = await sideOf(bench, who);
  const began = Date.now();
  const waits = await takeTurns(side, setup, bench, async ({ number, visitor, say }): Promise<Wait> => {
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
  const stages = who === 'compere' ? stagesOf(await (await bench.compere()).timingsSince(began)) : undefined;
  return { name: side.name, waits, stages };
}
