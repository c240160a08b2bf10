import type { CaseResult, Choice, Confusion } from './scoring.ts';

const COLUMN = 46;

export function passCount({ runs }: CaseResult): number {
  return runs.filter(({ passed }) => passed).length;
}

export function describeCase(result: CaseResult): string {
  const mark = passCount(result) === result.runs.length ? 'pass' : 'FAIL';
  const details = misses(result).map((miss) => `\n           ${miss}`);
  return `${mark}  ${passCount(result)}/${result.runs.length}  ${result.name}${details.join('')}`;
}

/** Side by side, since it is their descriptions that the model chooses between. */
export function describeConfusion({ expected, chosen, count }: Confusion): string {
  const column = (heading: string, side: Confusion['chosen']) =>
    [
      `${heading} ${side?.tool ?? 'no tool'}`,
      side ? side.description || '(It has no description.)' : '',
    ].flatMap(wrap);
  const left = column('Expected', expected);
  const right = column('Chose', chosen);
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, i) =>
    `  ${(left[i] ?? '').padEnd(COLUMN)} | ${right[i] ?? ''}`.trimEnd(),
  );
  return [`Confused ${count === 1 ? 'once' : `${count} times`}:`, ...rows].join('\n');
}

export function toJUnit(suite: string, results: readonly CaseResult[]): string {
  const cases = results.map((result) => {
    const message = `Passed ${passCount(result)} of ${result.runs.length} runs`;
    const failure =
      misses(result).length > 0
        ? `<failure message="${message}">${xml(misses(result).join('\n'))}</failure>`
        : '';
    return `  <testcase classname="${xml(suite)}" name="${xml(result.name)}">${failure}</testcase>`;
  });
  const failures = results.filter((result) => misses(result).length > 0).length;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuite name="${xml(suite)}" tests="${results.length}" failures="${failures}">`,
    ...cases,
    '</testsuite>\n',
  ].join('\n');
}

function misses({ expected, runs }: CaseResult): string[] {
  const lines = runs
    .filter(({ passed }) => !passed)
    .map((run) => run.error ?? `expected ${spell(expected)}, got ${spell(run)}`);
  return [...new Set(lines)];
}

function spell({ tool, arguments: args = {} }: Choice): string {
  if (tool === null) return 'no tool';
  return Object.keys(args).length > 0 ? `${tool} ${JSON.stringify(args)}` : tool;
}

function wrap(text: string): string[] {
  const line = new RegExp(`\\S.{0,${COLUMN - 1}}(?= |$)|\\S{${COLUMN}}`, 'g');
  return text.replace(/\s+/g, ' ').match(line) ?? [];
}

/** XML has no way at all to spell most control characters. */
function xml(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, '').replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
