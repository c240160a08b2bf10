import { median } from '../base/statistics.ts';
import { type Ms, now, sleep } from '../base/time.ts';
import type { Visitor } from '../driver/visitor.ts';
import type { Side } from '../sides/side.ts';
import type { Bench } from './bench.ts';
import { CONTESTANTS, inTurn, sideOf, WITH_TOOL } from './contestants.ts';
import { arrive, leave } from './crowd.ts';
import { againstBest, percentOf, type Result } from './row.ts';

const FEW = 4;
const MANY = 24;
/** About one turn, heard to its end. Visitors start evenly over this time, and are then watched for as long. */
const CYCLE: Ms = 9000;
const SAMPLE_EVERY: Ms = 500;

/** In percent of a core, and in MB. */
interface Load {
  cpu: number;
  memory: number;
}

/** What each added live session costs, as the slope from few sessions to many. */
export async function perSession(bench: Bench, cost: keyof Load): Promise<Result> {
  const figures = await inTurn(CONTESTANTS, async (who) => {
    const { name, few, many, answered } = await bench.once(`load of ${who}`, async () => {
      // A heap that earlier measures had grown would hide what the sessions need.
      await bench.stopServers();
      return loadsOf(bench, await sideOf(bench, who));
    });
    const details = { [`at${FEW}`]: few[cost], [`at${MANY}`]: many[cost], turns: answered.length };
    const unanswered = percentOf(answered, (isAnswered) => !isAnswered);
    return { side: name, value: (many[cost] - few[cost]) / (MANY - FEW), n: MANY - FEW, unanswered, details };
  });
  return againstBest(figures);
}

async function loadsOf(bench: Bench, side: Side) {
  const visitors: Visitor[] = [];
  const answered: boolean[] = [];
  let nextLine = 0;
  let talking = true;

  async function talk(visitor: Visitor, delay: Ms): Promise<void> {
    visitor.goLive();
    for (let start = now() + delay; talking; start = now()) {
      const { utterance, reply } = bench.line(nextLine++);
      const answer = await visitor.answerTo(visitor.say(utterance.samples, start), reply);
      answered.push(answer !== undefined);
      await visitor.heardOut();
    }
  }

  async function loadAt(sessions: number): Promise<Load> {
    const added = await arrive(side, WITH_TOOL, sessions - visitors.length);
    visitors.push(...added);
    for (const [i, visitor] of added.entries()) void talk(visitor, (i * CYCLE) / added.length);
    await sleep(CYCLE);
    return watch(side);
  }

  try {
    return { name: side.name, few: await loadAt(FEW), many: await loadAt(MANY), answered: [...answered] };
  } finally {
    talking = false;
    await leave(visitors);
  }
}

async function watch(side: Side): Promise<Load> {
  const [start, { cpu }] = [now(), side.usage()];
  const megabytes: number[] = [];
  while (now() < start + CYCLE) {
    await sleep(SAMPLE_EVERY);
    megabytes.push(side.usage().megabytes);
  }
  return { cpu: (100 * (side.usage().cpu - cpu)) / (now() - start), memory: median(megabytes) };
}
