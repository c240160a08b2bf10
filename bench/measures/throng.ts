import { messageOf } from '../../src/base/errors.ts';
import { range } from '../base/statistics.ts';
import { type Ms, now, sleep, sleepUntil } from '../base/time.ts';
import { Visitor } from '../driver/visitor.ts';
import type { Setup, Side } from '../sides/side.ts';
import type { Bench } from './bench.ts';

/** From the start of one turn to the start of the next. */
const PACE = { quickest: 10_000, slowest: 15_000 };
/** Newcomers arrive over this time, and each speaks at once, so their turns are spread from the start. */
const ARRIVAL: Ms = (PACE.quickest + PACE.slowest) / 2;
const SETTLING: Ms = 3000;

/** Visitors who each talk at their own pace, and hear every answer out. Their turns collide as they fall. */
export class Throng {
  /** How many could not get in. An overloaded server is a finding, and no failure of the benchmark. */
  stranded = 0;
  readonly #bench: Bench;
  readonly #side: Side;
  readonly #setup: Setup;
  readonly #visitors = new Set<Visitor>();
  /** When each turn's speech ends, and the wait from then to its answer, if one comes. */
  readonly #turns: { end: Ms; wait: Promise<Ms | undefined> }[] = [];

  constructor(bench: Bench, side: Side, setup: Setup) {
    this.#bench = bench;
    this.#side = side;
    this.#setup = setup;
  }

  async growTo(size: number): Promise<void> {
    const newcomers = size - this.#visitors.size;
    await Promise.all(
      range(newcomers).map(async (place) => {
        await sleep(((place + Math.random()) * ARRIVAL) / newcomers);
        try {
          const visitor = await Visitor.arrive(this.#side, this.#setup);
          this.#visitors.add(visitor);
          void this.#talk(visitor);
        } catch (error) {
          if (this.stranded++ === 0) console.error(messageOf(error));
        }
      }),
    );
    await sleep(SETTLING);
  }

  waitsBetween(from: Ms, to: Ms): Promise<(Ms | undefined)[]> {
    return Promise.all(this.#turns.filter(({ end }) => end >= from && end < to).map(({ wait }) => wait));
  }

  /** What the visitors and the providers have used so far. */
  cpu(): Ms {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000 + this.#bench.providers.usage().cpu;
  }

  async disperse(): Promise<void> {
    const visitors = [...this.#visitors];
    this.#visitors.clear();
    await Promise.all(visitors.map((visitor) => visitor.leave()));
  }

  async #talk(visitor: Visitor): Promise<void> {
    visitor.goLive();
    while (this.#visitors.has(visitor)) {
      const { utterance, reply } = this.#bench.line(this.#turns.length);
      const speech = visitor.say(utterance.samples, now());
      const wait = visitor.answerTo(speech, reply).then((answer) => answer && answer.start - speech.end);
      this.#turns.push({ end: speech.end, wait });
      await wait;
      await sleepUntil(speech.start + PACE.quickest + Math.random() * (PACE.slowest - PACE.quickest));
      await visitor.heardOut();
    }
  }
}
