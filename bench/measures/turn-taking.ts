import type { Ms } from '../base/time.ts';
import { PATIENCE } from '../driver/visitor.ts';
import { withPause } from '../script/sound.ts';
import type { Setup } from '../sides/side.ts';
import type { Bench } from './bench.ts';
import { CONTESTANTS, inTurn, PLAIN, sideOf } from './contestants.ts';
import { type Turn, takeTurns } from './crowd.ts';
import { againstBest, percentOf, type Result, spread } from './row.ts';

/** How far into the answer the visitor breaks in. */
const LISTENING: Ms = 800;
const MOST_TRIES = 3;
const PAUSE = { shortest: 200, longest: 700 };

/** From the visitor's first sound to the voice being ducked, held or stopped. The peer is tuned. */
export async function bargeIn(bench: Bench): Promise<Result> {
  const figures = await inTurn(['compere', 'tuned'] as const, async (who) => {
    const side = await sideOf(bench, who);
    // Each interruption is answered, and the next turn breaks into that answer.
    const answerStarts = new Map<Turn['visitor'], Ms | undefined>();

    const delays = await takeTurns(side, PLAIN, bench, async ({ number, visitor, say }) => {
      const ask = async (turn: number, start?: Ms) => {
        const { utterance, reply } = bench.line(turn);
        const speech = say(utterance.samples, start);
        answerStarts.set(visitor, (await visitor.answerTo(speech, reply))?.start);
        return speech;
      };
      for (let tries = 1; tries <= MOST_TRIES && !answerStarts.get(visitor); tries++)
        await ask(number + tries);
      const answerStart = answerStarts.get(visitor);
      if (answerStart === undefined) throw new Error(`${side.name} gave no answer to break into.`);
      const { start } = await ask(number, answerStart + LISTENING);
      return (visitor.speaker.yields.find((time) => time >= start) ?? start + PATIENCE) - start;
    });
    return spread(side.name, delays);
  });
  return againstBest(figures);
}

/** The share of sentences with a pause in them in which any sound began before their end. */
export async function cutOffs(bench: Bench, hearing: Setup['hearing']): Promise<Result> {
  const figures = await inTurn(CONTESTANTS, async (who) => {
    const side = await sideOf(bench, who);
    const turns = await takeTurns(side, { ...PLAIN, hearing }, bench, async ({ number, visitor, say }) => {
      const { utterance, reply } = bench.line(number);
      const { words, pause } = pauseIn(number, utterance.wordEnds.length);
      const speech = say(withPause(utterance, words, pause));
      const answer = await visitor.answerTo(speech, reply);
      const spokenOver = visitor.soundsSince(speech.start).some(({ start }) => start < speech.end);
      await visitor.cutShort();
      return { pause, spokenOver, answered: answer !== undefined };
    });
    return {
      side: side.name,
      value: percentOf(turns, ({ spokenOver }) => spokenOver),
      n: turns.length,
      unanswered: percentOf(turns, ({ answered }) => !answered),
      details: { pausesSpokenOver: turns.filter(({ spokenOver }) => spokenOver).map(({ pause }) => pause) },
    };
  });
  return againstBest(figures);
}

/** Steps of two irrational sizes spread the places and the lengths evenly, and apart from each other. */
function pauseIn(turn: number, wordCount: number): { words: number; pause: Ms } {
  const share = (step: number) => ((turn + 1) * step) % 1;
  return {
    words: 1 + Math.floor(share(Math.SQRT2) * (wordCount - 1)),
    pause: Math.round(PAUSE.shortest + share((1 + Math.sqrt(5)) / 2) * (PAUSE.longest - PAUSE.shortest)),
  };
}
