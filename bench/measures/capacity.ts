import { median, quantile, range } from '../base/statistics.ts';
import { type Ms, now, sleep } from '../base/time.ts';
import { PATIENCE } from '../driver/visitor.ts';
import type { Published } from '../sides/compere.ts';
import type { Bench } from './bench.ts';
import { PLAIN } from './contestants.ts';
import { takeTurns } from './crowd.ts';
import { type Figure, percentOf, type Result, spread } from './row.ts';
import { Throng } from './throng.ts';

/** A size is held if its 95th percentile is within this many times that of one conversation. */
const SLOWER = 1.25;
const MOST_MEGABYTES = 1500;
const WATCH: Ms = 25_000;
const KNOCK_EVERY: Ms = 100;

/** The most live conversations that one node holds. The first size is also tried as the node's limit. */
export async function capacity(bench: Bench): Promise<Result> {
  const [limit = 1, ...larger] = bench.sessions;
  await bench.stopServers();
  const full = await bench.published(PLAIN, limit);
  const one = await alone(bench, full);
  const bound = SLOWER * one.p95!;

  const atLimit = await amid(bench, full, async (throng) => {
    await throng.growTo(limit);
    const quiet = await watch(`${limit} at once`, full, throng, bound);
    const [besieged, refused] = await Promise.all([
      watch(`${limit}, refusing more`, full, throng, bound),
      knock(full),
    ]);
    const details = { ...besieged.details, refused, held: besieged.details.held && refused === 100 };
    return [quiet, { ...besieged, details }];
  });

  const figures: Figure[] = [one, ...atLimit];
  let most = atLimit.every(({ details }) => details.held) ? limit : 0;
  if (most > 0 && larger.length > 0) {
    const roomy = await bench.published(PLAIN, Math.max(...larger));
    await amid(bench, roomy, async (throng) => {
      for (const size of larger) {
        await throng.growTo(size);
        const figure = await watch(`${size} at once`, roomy, throng, bound);
        figures.push(figure);
        if (!figure.details.held) break;
        most = size;
      }
    });
  }
  return {
    compere: { side: full.name, value: most, n: figures.length, details: { bound } },
    others: figures,
  };
}

/** One conversation, which stops each answer once it has begun, to get through the whole corpus soon. */
async function alone(bench: Bench, node: Published): Promise<Figure> {
  const options = { turns: bench.turns, atOnce: 1 };
  const waits = await takeTurns(node, PLAIN, options, async ({ number, visitor, say }) => {
    const { utterance, reply } = bench.line(number);
    const speech = say(utterance.samples);
    const answer = await visitor.answerTo(speech, reply);
    await visitor.cutShort();
    return answer && answer.start - speech.end;
  });
  if (waits.includes(undefined)) throw new Error('A turn of the single conversation went unanswered.');
  return spread('1 alone', waits.map(Number), { megabytes: node.usage().megabytes });
}

async function amid<T>(bench: Bench, node: Published, work: (throng: Throng) => Promise<T>): Promise<T> {
  const throng = new Throng(bench, node, PLAIN);
  try {
    return await work(throng);
  } finally {
    await throng.disperse();
    await bench.stopServers();
  }
}

/** CPU time is in percent of a core. `loadCpu` is that of the visitors and the providers. */
async function watch(title: string, node: Published, throng: Throng, bound: Ms) {
  const [start, before, loadBefore] = [now(), node.usage().cpu, throng.cpu()];
  const sizes: number[] = [];
  for (const _ of range(WATCH / 1000)) sizes.push(await sleep(1000).then(() => node.usage().megabytes));
  const end = now();
  const [cpu, loadCpu] = [node.usage().cpu - before, throng.cpu() - loadBefore].map(
    (ms) => (100 * ms) / (end - start),
  );
  const answers = await throng.waitsBetween(start, end);
  const waits = answers.map((wait) => wait ?? PATIENCE);
  const unanswered = percentOf(answers, (wait) => wait === undefined);
  const [p95, megabytes] = [quantile(waits, 0.95), Math.max(...sizes)];
  const { stranded } = throng;
  const held = p95 <= bound && megabytes < MOST_MEGABYTES && unanswered === 0 && stranded === 0;
  const details = { held, megabytes, cpu, loadCpu, stranded };
  console.error(`${title}: ${Math.round(median(waits))} ms (${Math.round(p95)}), ${held ? '' : 'not '}held.`);
  return { ...spread(title, waits), unanswered, details };
}

/** Newcomers ask a full node for a session. Gives the percentage that were refused with an apology. */
async function knock(node: Published): Promise<number> {
  const answers = range(WATCH / KNOCK_EVERY).map(async (i) => {
    await sleep(i * KNOCK_EVERY);
    const response = await node.ask();
    const isPolite = /try again/i.test(await response.text());
    return response.status === 429 && response.headers.has('retry-after') && isPolite;
  });
  return percentOf(await Promise.all(answers), Boolean);
}
