import { basename } from 'node:path';
import { CompereError } from '../../base/errors.ts';
import { loadCases } from '../../config/eval-cases.ts';
import { describeCase, describeConfusion, passCount, toJUnit } from '../../evals/reports.ts';
import { type CaseResult, confusionsIn, expectationOf, passes } from '../../evals/scoring.ts';
import { DryRun } from '../../runtime/dry-run.ts';
import { agentFrom, type CommandOptions, stopSignal, withRuntime } from '../context.ts';
import { print, printWarning, saveFile } from '../output.ts';

type EvalOptions = CommandOptions & { repeat: number; threshold: number; junit?: string };

export async function evaluate(file: string, options: EvalOptions): Promise<void> {
  const { repeat, threshold, json, junit } = options;
  const cases = await loadCases(file, { env: process.env, cwd: process.cwd(), warn: printWarning });
  const agent = await agentFrom(options);
  const results: CaseResult[] = [];

  const tools = await withRuntime(async (runtime) => {
    const dryRun = new DryRun(runtime, agent, stopSignal);
    const offered = await dryRun.tools();
    // Every case is checked before the first costs anything.
    const checked = cases.map((each) => ({ ...each, expected: expectationOf(each, offered) }));
    for (const { name, turns, expected } of checked) {
      const result: CaseResult = { name, expected, runs: [] };
      while (result.runs.length < repeat) {
        const choice = await dryRun.choose(turns);
        if (choice.error && results.length + result.runs.length === 0)
          throw new CompereError('failed', choice.error);
        result.runs.push({ ...choice, passed: passes(expected, choice) });
      }
      results.push(result);
      if (!json) print(options, result, describeCase(result));
    }
    return offered;
  });

  const runs = results.length * repeat;
  const passed = results.reduce((sum, result) => sum + passCount(result), 0);
  const confusions = confusionsIn(results, tools);
  const summary = `${passed} of ${runs} runs passed (${percent(passed / runs)}); the threshold is ${percent(threshold)}.`;
  const report = {
    ok: passed / runs >= threshold,
    pass_rate: passed / runs,
    threshold,
    passed,
    runs,
    cases: results,
    confusions,
  };
  print(options, report, `\n${[...confusions.map(describeConfusion), summary].join('\n\n')}`);
  if (junit) await saveFile('--junit', junit, toJUnit(basename(file), results));
  if (!report.ok) process.exitCode = 1;
}

function percent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}
