import { isObject, type JsonObject } from '../base/json.ts';
import type { EvalCase } from '../config/eval-cases.ts';
import type { OfferedTool } from '../reasoning/model.ts';

/** What the agent did with a case: the first tool that it called, if any. */
export interface Choice {
  tool: string | null;
  arguments?: JsonObject;
  /** The model failed, so no choice was made. */
  error?: string;
}

export interface CaseResult {
  name: string;
  expected: Choice;
  runs: (Choice & { passed: boolean })[];
}

export interface Confusion {
  expected: Described;
  chosen: Described;
  count: number;
}
type Described = { tool: string; description: string } | null;

/** Throws unless the case names exactly one of the tools, so that a typo is not reported as the model's fault. */
export function expectationOf({ tool, arguments: args }: EvalCase, tools: readonly OfferedTool[]): Choice {
  if (!tool) return { tool: null };
  const names = tools.map(({ name }) => name);
  const matches = names.includes(tool.value)
    ? [tool.value]
    : names.filter((name) => name.endsWith(`/${tool.value}`));
  const [match] = matches;
  if (match === undefined) throw tool.error('is not a tool that the agent has.', 'See `compere tools list`.');
  if (matches.length > 1) throw tool.error('is ambiguous.', `Write ${matches.join(' or ')}.`);
  return { tool: match, arguments: args };
}

export function passes(expected: Choice, actual: Choice): boolean {
  return (
    !actual.error && actual.tool === expected.tool && fits(expected.arguments ?? {}, actual.arguments ?? {})
  );
}

/** Keys that were not given are free. Text is compared without its case, and a number may be in quotes. */
function fits(expected: unknown, actual: unknown): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, i) => fits(item, actual[i]))
    );
  }
  if (isObject(expected))
    return isObject(actual) && Object.entries(expected).every(([key, value]) => fits(value, actual[key]));
  if (expected === null) return actual === null || actual === undefined;
  if (typeof actual === 'number' && expected !== '' && typeof expected !== 'boolean')
    return Number(expected) === actual;
  return actual !== undefined && typeof actual !== 'object' && plain(expected) === plain(actual);
}

/** Without what depends on the keyboard: case, kinds of space and apostrophe, and how accents are stored. */
function plain(value: unknown): string {
  return String(value).normalize('NFKC').replaceAll('’', "'").trim().toLowerCase();
}

/** The commonest first. */
export function confusionsIn(results: readonly CaseResult[], tools: readonly OfferedTool[]): Confusion[] {
  const describe = (tool: string | null): Described =>
    tool === null ? null : { tool, description: tools.find(({ name }) => name === tool)?.description ?? '' };
  const pairs = new Map<string, Confusion>();
  for (const { expected, runs } of results) {
    for (const { tool, error } of runs) {
      if (error || tool === expected.tool) continue;
      const key = JSON.stringify([expected.tool, tool]);
      const count = (pairs.get(key)?.count ?? 0) + 1;
      pairs.set(key, { expected: describe(expected.tool), chosen: describe(tool), count });
    }
  }
  return [...pairs.values()].sort((a, b) => b.count - a.count);
}
