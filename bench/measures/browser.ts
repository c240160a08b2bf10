import type { Browser } from 'playwright-core';
import { range } from '../base/statistics.ts';
import { type Ms, sleep } from '../base/time.ts';
import { launchChromium, PATIENCE, PageVisitor } from '../driver/page.ts';
import type { Setup, Side } from '../sides/side.ts';
import type { Bench } from './bench.ts';
import { type Figure, percentOf, type Result, spread, stagesOf } from './row.ts';

const EMBEDDED: Setup = { scenario: 'plain', hearing: 'embedded', voice: 'embedded' };
const GREETING = 'Hello, and welcome. What can I do for you?';
/** The quiet between stopping one answer and asking the next question. */
const BREATH: Ms = 300;

/** From opening the link to the greeting's first sound. The first visit warms the server, and is not counted. */
export async function greetingDelay(bench: Bench): Promise<Result> {
  const compere = await bench.compere();
  const delays = await inChromium(async (browser) => {
    const times: (Ms | undefined)[] = [];
    for (const _ of range(1 + bench.turns)) {
      const setup = { ...EMBEDDED, greeting: GREETING };
      times.push(await visit(browser, compere, setup, (page) => page.firstSoundAfter(0)));
    }
    return times.slice(1);
  });
  return { compere: figure(compere, delays) };
}

/** From the end of speech to the first sound, with embedded hearing and voice. Nothing is subtracted. */
export async function embeddedDelay(bench: Bench, model?: Setup['model']): Promise<Result> {
  const compere = await bench.compere();
  const began = Date.now();
  const delays = await inChromium((browser) =>
    visit(browser, compere, { ...EMBEDDED, model }, async (page) => {
      await page.goLive();
      const times: (Ms | undefined)[] = [];
      for (const turn of range(bench.turns)) {
        const end = await page.say(bench.line(turn).utterance.samples);
        const sound = await page.firstSoundAfter(end);
        times.push(sound && sound - end);
        await page.interrupt();
        await sleep(BREATH);
      }
      return times;
    }),
  );
  return { compere: figure(compere, delays, { stages: stagesOf(await compere.timingsSince(began)) }) };
}

function figure({ name }: Side, delays: (Ms | undefined)[], details?: Figure['details']): Figure {
  const waits = delays.map((delay) => delay ?? PATIENCE);
  return { ...spread(name, waits, details), unanswered: percentOf(delays, (delay) => delay === undefined) };
}

async function inChromium<T>(use: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await launchChromium();
  return use(browser).finally(() => browser.close());
}

async function visit<T>(browser: Browser, side: Side, setup: Setup, use: (page: PageVisitor) => Promise<T>) {
  const session = await side.open(setup);
  const page = await PageVisitor.open(browser, session.link);
  try {
    return await use(page);
  } finally {
    await page.close();
    await session.end?.();
  }
}
