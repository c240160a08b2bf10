import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { z } from 'zod';
import { namesIn } from '../../src/base/names.ts';
import { packageFile } from '../../src/base/package.ts';
import { Expectations } from '../../src/conversation/expectations.ts';
import type { Expectation, Recognizer } from '../../src/hearing/types.ts';
import { loadRecognizer } from '../../src/providers/speech/index.ts';
import { readWav } from '../../src/speech/wav.ts';
import { testAssets } from '../support/assets.ts';
import { commandEntry, officialServer, testPool } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { never } from './audio.ts';
import { coffee } from './orders/benchmark.ts';
import { plainPrompts, prompt } from './prompts.ts';
import { report, wordErrors } from './word-errors.ts';

let recognizer: Recognizer;
beforeAll(async () => {
  const loaded = await loadRecognizer({ provider: 'embedded' }, testAssets());
  recognizer = loaded;
  return () => loaded.close();
});

function expectationOf(tools: any[], names: string[] = []): Expectation {
  const expectations = new Expectations({
    suggestions: [],
    names: () => names,
    asking: () => undefined,
  });
  expectations.learn({ tools, instructions: [], unavailable: [] });
  return expectations.next();
}

/** The official servers' tools, and the names in this manual. */
async function largeAgent(): Promise<Expectation> {
  const { connect } = await testPool();
  const tools: any[] = [];
  for (const [name, ...args] of [['filesystem', scratchFolder()], ['memory'], ['everything']]) {
    const server = await connect(commandEntry(process.execPath, [officialServer(name!), ...args]));
    tools.push(...(await server.tools()));
  }
  const pages = readdirSync(packageFile('docs')).filter((file) => file.endsWith('.md'));
  const manual = pages.map((file) => readFileSync(packageFile(`docs/${file}`), 'utf8')).join('\n');
  return expectationOf(tools, namesIn(manual).slice(0, 300));
}

it('hears unrelated speech no worse for having a vocabulary', async () => {
  const { name, shape } = coffee('').tool;
  const agents = {
    none: { phrases: [] },
    coffee: expectationOf([{ name, inputSchema: z.toJSONSchema(z.object(shape)) }]),
    large: await largeAgent(),
  };
  // The other half was looked at while the bonuses were chosen.
  const prompts = plainPrompts().filter((_, at) => at % 2 === 1);
  const rates: Record<string, number> = {};
  for (const [agent, expectation] of Object.entries(agents)) {
    const pairs: [string, string][] = [];
    const before = process.cpuUsage();
    for (const { name, text } of prompts)
      pairs.push([text, await recognizer.transcribe(prompt(name), never, expectation)]);
    const { user, system } = process.cpuUsage(before);
    const cost = `${Math.round((user + system) / 1000 / prompts.length)} ms of CPU for each of ${prompts.length}`;
    rates[agent] = report(`${agent}, ${expectation.phrases.length} phrases, ${cost}`, pairs);
  }
  expect(Math.max(rates.coffee!, rates.large!)).toBeLessThanOrEqual(rates.none! + 0.005);
});

it('hears single digits when it has asked for a number', async () => {
  const data = process.env.DIGITS_DATA;
  if (!data) throw new Error('Set DIGITS_DATA to a clone of Jakobovski/free-spoken-digit-dataset.');
  // Takes 0 to 2 chose the bonus.
  const files = readdirSync(join(data, 'recordings')).filter((file) => /_[345]\.wav$/.test(file));
  const right = { unasked: 0, asked: 0 };
  for (const file of files) {
    const clip = readWav(readFileSync(join(data, 'recordings', file)));
    const isRight = async (expectation?: Expectation) =>
      wordErrors(file[0]!, await recognizer.transcribe(clip, never, expectation)).errors === 0;
    right.unasked += Number(await isRight());
    right.asked += Number(await isRight({ phrases: [], number: {} }));
  }
  console.log(
    `Of ${files.length} digits, ${right.unasked} are right unasked, and ${right.asked} when asked for.`,
  );
  expect(right.asked / files.length).toBeGreaterThan(0.85);
});
