import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { type EmbeddedModel, loadEmbeddedModel } from '../../src/providers/embedded/index.ts';
import { testAssets } from '../support/assets.ts';
import { ask, demoTools, never, promptOf, said, user } from './support.ts';

// TRIAL_SET=tuning runs the set that may be tuned on. TRIAL_MODEL takes a built-in name or a GGUF file.
const SET = process.env.TRIAL_SET ?? 'held-out';

let model: EmbeddedModel;
beforeAll(async () => {
  const name = process.env.TRIAL_MODEL;
  // The first tokens of speech show that no tool was chosen. Calls are not cut short.
  const loaded = await loadEmbeddedModel({ name }, testAssets());
  model = { ...loaded, ...loaded.capped(1) };
});
afterAll(() => model?.close());

function argumentsMatch(actual: object, expected: object): boolean {
  const given = new Map(Object.entries(actual));
  const extras = [...given].filter(([key, value]) => !(key in expected) && value);
  const matches = ([key, value]: [string, unknown]) =>
    typeof value === 'string'
      ? `${given.get(key)}`.toLowerCase().includes(value.toLowerCase())
      : given.get(key) === value;
  return extras.length === 0 && Object.entries(expected).every(matches);
}

test(`tool choice on the ${SET} set`, async () => {
  const outcomes: { catalogue: string; needsTool: boolean; right: boolean; rightArguments?: boolean }[] = [];
  for (const catalogue of parse(readFileSync(new URL(`fixtures/${SET}.yml`, import.meta.url), 'utf8'))) {
    const tools = catalogue.tools ?? (await demoTools());
    await model.preload!(promptOf(tools), never);
    const smallTalk = catalogue.smallTalk.flatMap(([line, answer]) => [user(line), said(answer)]);
    for (const [requests, history] of [
      [catalogue.requests, []],
      [catalogue.later, smallTalk],
    ]) {
      for (const [request, tool, values = {}] of requests) {
        const { call } = await ask(model, promptOf(tools, ...history, user(request)));
        const right = call?.tool === tool;
        const scored = right && call && Object.keys(values).length > 0;
        const rightArguments = scored ? argumentsMatch(call.arguments, values) : undefined;
        outcomes.push({ catalogue: catalogue.name, needsTool: Boolean(tool), right, rightArguments });
        if (!right || rightArguments === false) {
          console.log(
            `Missed: ${request} -> ${call ? `${call.tool} ${JSON.stringify(call.arguments)}` : 'speech'}`,
          );
        }
      }
    }
  }

  const score = (marks: (boolean | undefined)[]) =>
    `${marks.filter(Boolean).length}/${marks.filter((mark) => mark !== undefined).length}`;
  const choice = (keep: (outcome: (typeof outcomes)[number]) => boolean) =>
    score(outcomes.filter(keep).map(({ right }) => right));
  const names = [...new Set(outcomes.map(({ catalogue }) => catalogue))];
  console.table({
    'right choice': choice(() => true),
    'a tool was needed': choice(({ needsTool }) => needsTool),
    'none was needed': choice(({ needsTool }) => !needsTool),
    ...Object.fromEntries(
      names.map((name) => [`${name} tools`, choice(({ catalogue }) => catalogue === name)]),
    ),
    'right arguments': score(outcomes.map(({ rightArguments }) => rightArguments)),
  });
  // A floor that catches a broken prompt. The measured figures are in docs/embedded-model.md.
  expect(outcomes.filter(({ right }) => right).length / outcomes.length).toBeGreaterThan(0.8);
});
