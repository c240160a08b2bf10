// Spoken orders, through the socket and the embedded models, to a tool call. docs/speech.md has the settings.
import { isDeepStrictEqual } from 'node:util';
import { expect, it } from 'vitest';
import { loadAgent } from '../../src/config/load.ts';
import { type Detector, FRAME_DURATION, FRAME_SAMPLES } from '../../src/hearing/types.ts';
import { MICROPHONE_RATE } from '../../src/protocol/audio.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import type { Runtime } from '../../src/runtime/runtime.ts';
import { startServer } from '../../src/server/server.ts';
import { largest, levels } from '../../src/speech/samples.ts';
import { testHost } from '../support/host.ts';
import { voicesIn } from './audio.ts';
import { coffee, kitchenNoise } from './orders/benchmark.ts';
import { type Domain, type Order, serveTool } from './orders/domain.ts';
import { rooms } from './orders/rooms.ts';
import { inNoise, inQuiet, LEAD } from './orders/scene.ts';
import { copyingModel } from './orders/stand-in.ts';
import { type Visit, visit } from './orders/visitor.ts';

const {
  ORDERS_DOMAINS = 'coffee,rooms',
  ORDERS_CONDITIONS = 'quiet,kitchen',
  ORDERS_PREFIXES = '4567',
  ORDERS_COUNT = '100',
  ORDERS_AT_ONCE = '1',
  ORDERS_HEAR_ANSWER,
  ORDERS_HEARING_ONLY,
} = process.env;

const KITCHEN_DECIBELS = 9;
/** The share of orders that must be exact. */
const GOALS: Record<string, number> = { quiet: 0.95, kitchen: 0.9 };

const DOMAINS: Record<string, (host: Runtime) => Promise<Domain>> = {
  coffee: async () => coffee(ORDERS_PREFIXES),
  async rooms({ providers }) {
    const names = ['kristin', 'john', 'ljspeech'];
    return rooms(await Promise.all(names.map((voice) => providers.voice({ provider: 'embedded', voice }))));
  },
};

const RUNS = ORDERS_DOMAINS.split(',').flatMap((domain) =>
  ORDERS_CONDITIONS.split(',').map((condition) => [domain, condition] as const),
);

it.each(RUNS)('takes spoken orders: %s, %s', { timeout: 4 * 3_600_000 }, async (domain, condition) => {
  const noise = condition === 'kitchen' ? kitchenNoise() : undefined;
  const { host, env, warn } = await testHost({ realProviders: true });
  if (ORDERS_HEARING_ONLY) host.providers.model = async () => copyingModel();
  const { tool, orders } = await DOMAINS[domain]!(host);
  const tools = JSON.stringify([{ name: 'shop', url: await serveTool(tool), require_approval: 'never' }]);
  const agent = await loadAgent({ tools }, { env, cwd: env.COMPERE_HOME, warn, voices: Object.keys(VOICES) });
  const { detector } = await host.providers.hearing(agent.hearing);
  const server = await startServer(host, { port: 0 });
  const title = `${domain}, ${condition}`;
  const outcomes: Outcome[] = [];

  async function take(order: Order): Promise<void> {
    const speech = await order.sound();
    const scene = noise ? inNoise(speech, noise, KITCHEN_DECIBELS, order.name) : inQuiet(speech);
    const endAt = (1000 * LEAD) / MICROPHONE_RATE + (await endOfSpeech(speech, detector));
    const { url, session_id } = await server.start(agent, 'visitor');
    const { conversation } = server.node.live.get(session_id)!;
    const seen = await visit(url, scene, LEAD + speech.length, Boolean(ORDERS_HEAR_ANSWER));
    await conversation.end('stopped');
    const outcome = score(order, seen, endAt);
    outcomes.push(outcome);
    if (!outcome.isExact) print(describeMiss(order, seen));
    if (outcomes.length % 10 === 0) print(summary(title, outcomes));
  }

  const waiting = orders.slice(0, Number(ORDERS_COUNT)).values();
  const visitors = Array.from({ length: Number(ORDERS_AT_ONCE) }, async () => {
    for (const order of waiting) await take(order);
  });
  await Promise.all(visitors).finally(() => server.close());
  print(summary(`In all, ${title}`, outcomes));
  const exact = outcomes.filter(({ isExact }) => isExact).length;
  expect(exact / outcomes.length).toBeGreaterThanOrEqual(GOALS[condition]!);
});

/** Milliseconds to the end of the last frame that is both a voice and within 30 dB of the loudest. */
async function endOfSpeech(speech: Int16Array, detector: Detector): Promise<number> {
  const loudness = levels(speech, FRAME_SAMPLES);
  const audible = largest(loudness) / 32;
  const voices = await voicesIn(speech, detector, 32);
  return (voices.findLastIndex((voice, i) => voice >= 0.5 && loudness[i]! > audible) + 1) * FRAME_DURATION;
}

type Outcome = ReturnType<typeof score>;

/** Exact is one call with just the labelled fields. Lenient, the benchmark's own rule, ignores extra ones. */
function score({ fields }: Order, { calls, callAt, soundAt, answerAt }: Visit, endAt: number) {
  const [first] = calls;
  const since = (at?: number) => (at === undefined ? [] : [at - endAt]);
  return {
    isExact: isDeepStrictEqual(calls, [fields]),
    isLenient: Object.entries(fields).every(([field, value]) => first?.[field] === value),
    waits: { call: since(callAt), 'first sound': since(soundAt), "answer's sound": since(answerAt) },
  };
}

function describeMiss({ name, fields }: Order, { turns, calls, said }: Visit): string {
  const lines = Object.entries({ heard: turns, wanted: fields, called: calls, said });
  return [`Missed ${name}`, ...lines.map(([label, value]) => `  ${label} ${JSON.stringify(value)}`)].join(
    '\n',
  );
}

function summary(title: string, outcomes: Outcome[]): string {
  const count = (key: 'isExact' | 'isLenient') => outcomes.filter((outcome) => outcome[key]).length;
  const medians = (['call', 'first sound', "answer's sound"] as const).flatMap((stage) => {
    const waits = outcomes.flatMap(({ waits }) => waits[stage]).sort((a, b) => a - b);
    return waits.length > 0
      ? `${stage} ${Math.round(waits[waits.length >> 1]!)} ms (of ${waits.length})`
      : [];
  });
  const scores = `${count('isExact')} exact and ${count('isLenient')} lenient of ${outcomes.length}`;
  return `${title}: ${scores}. Median from the end of speech: ${medians.join(', ')}.`;
}

/** At once, where the test runner would gather it up. */
function print(text: string): void {
  process.stdout.write(`${text}\n`);
}
