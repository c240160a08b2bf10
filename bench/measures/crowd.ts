import { range } from '../base/statistics.ts';
import { type Ms, now, sleep } from '../base/time.ts';
import type { Span } from '../driver/microphone.ts';
import { Visitor } from '../driver/visitor.ts';
import { durationOf } from '../script/sound.ts';
import type { Setup, Side } from '../sides/side.ts';
import type { Options } from './bench.ts';

/** No two visitors stop speaking within this time, so that their turns do not queue for the CPU. */
const SPACING: Ms = 450;
/** The quiet before a visitor speaks. */
const BREATH: Ms = 500;
/** Turns that come first, and are not counted. They are numbered after the others. */
const WARM_UP = 3;

export interface Turn {
  number: number;
  visitor: Visitor;
  /** Speaks at the next free moment, or at `start`. */
  say(samples: Int16Array, start?: Ms): Span;
}

export async function arrive(side: Side, setup: Setup, count: number): Promise<Visitor[]> {
  const visitors: Visitor[] = [];
  // Coming one by one also keeps their microphones out of step.
  for (const _ of range(count)) visitors.push(await Visitor.arrive(side, setup));
  return visitors;
}

export async function leave(visitors: Visitor[]): Promise<void> {
  await Promise.all(visitors.map((visitor) => visitor.leave()));
}

/** Shares out `turns` turns among `atOnce` conversations. `take` plays one, and gives what it found. */
export async function takeTurns<T>(
  side: Side,
  setup: Setup,
  { turns, atOnce }: Pick<Options, 'turns' | 'atOnce'>,
  take: (turn: Turn) => Promise<T>,
): Promise<T[]> {
  const waiting = [...range(WARM_UP).map((i) => turns + i), ...range(turns)];
  const visitors = await arrive(side, setup, Math.min(atOnce, waiting.length));
  const ends: Ms[] = [];
  const found: T[] = [];

  function freeStart(samples: Int16Array): Ms {
    let end = now() + BREATH + durationOf(samples);
    for (const taken of ends.toSorted((a, b) => a - b))
      if (Math.abs(taken - end) < SPACING) end = taken + SPACING;
    ends.push(end);
    return end - durationOf(samples);
  }

  async function converse(visitor: Visitor, place: number): Promise<void> {
    await sleep(place * (SPACING / 2 + 1));
    visitor.goLive();
    const say: Turn['say'] = (samples, start) => visitor.say(samples, start ?? freeStart(samples));
    for (let number = waiting.shift(); number !== undefined; number = waiting.shift()) {
      found[number] = await take({ number, visitor, say });
    }
  }

  await Promise.all(visitors.map(converse)).finally(() => leave(visitors));
  return found.slice(0, turns);
}
