import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCases } from '../../src/config/eval-cases.ts';
import { expectationOf, passes } from '../../src/evals/scoring.ts';
import { runCli } from '../support/cli.ts';
import { stdioMock } from '../support/mcp.ts';
import { obedientModel } from '../support/model-server.ts';
import { scratchFolder } from '../support/scratch.ts';

const around = { env: {}, cwd: process.cwd(), warn() {} };

function casesFile(text: string) {
  const file = join(scratchFolder(), 'cases.yml');
  writeFileSync(file, text);
  return file;
}

test('scores the real agent, runs no tool, and shows what was confused', async () => {
  const { entry, received } = stdioMock();
  const { command, args } = entry.transport;
  const file = casesFile(`
- { say: '["echo", {"message": "Hi", "more": 1}]', tool: echo, arguments: { message: hi } }
- { say: ['["count"]', Thanks], tool: none }
- { name: <mixed> & up, say: '["count"]', tool: mock/echo }
`);
  const junit = `${file}.xml`;
  const flags = [
    'eval',
    file,
    '--repeat',
    '2',
    '--tools',
    JSON.stringify([{ name: 'mock', command, args }]),
    ...(await obedientModel()).flags,
  ];
  const [text, json] = await Promise.all([
    runCli([...flags, '--junit', junit]),
    runCli([...flags, '--json', '--threshold', '60%']),
  ]);

  expect([text.code, json.code, received('tools/call')]).toEqual([1, 0, []]);
  expect(text.stdout).toMatch(
    /Confused 2 times:\n +Expected mock\/echo +\| Chose mock\/count\n +Does echo\. +\| Does count\./,
  );
  expect(json.events).toMatchObject([{ passed: 4, runs: 6, confusions: [{ count: 2 }] }]);
  expect(readFileSync(junit, 'utf8')).toMatch(
    /tests="3" failures="1".*name="&#60;mixed&#62; &#38; up"><failure/s,
  );
}, 60_000);

test('the shipped cases name tools that the demo has', async () => {
  const [tools] = (await runCli(['tools', 'list', '--json'])).events;
  const expected = (await loadCases('examples/evals/demo.yml', around)).map(
    (each) => expectationOf(each, tools).tool,
  );
  expect(new Set(expected)).toEqual(new Set([null, ...tools.map(({ name }: any) => name)]));
});

test.each([
  ['cases: []', 'has no cases'],
  ['- tool: a/find', 'has no "say"'],
  ['- { say: Hi, tol: a/find }', 'Did you mean "tool"?'],
  ['- { say: Hi, arguments: { a: 1 } }', 'no tool'],
  ['- { say: Hi, tool: lost }', 'cases.yml:1:14: [0].tool is not a tool'],
  ['- { say: Hi, tool: find }', 'Write a/find or b/find'],
])('%j is refused with the cause', async (text, cause) => {
  const tools: any = [{ name: 'a/find' }, { name: 'b/find' }];
  const error = await loadCases(casesFile(text), around)
    .then(([each]) => expectationOf(each!, tools))
    .catch((thrown) => thrown);
  expect(`${error.message} ${error.remedy}`).toContain(cause);
});

test.each([
  [{ n: '5.0', city: 'paris' }, { n: 5, city: ' Paris', extra: 1 }, true],
  [{ n: 0 }, {}, false],
  [{ n: true }, { n: 1 }, false],
  [{ n: null }, {}, true],
  [{ list: [{ a: 1 }] }, { list: [{ a: 1, b: 2 }] }, true],
  [{ list: [1] }, { list: [1, 2] }, false],
])('%j against %j passes: %s', (expected, actual, verdict) => {
  expect(passes({ tool: 'a/b', arguments: expected }, { tool: 'a/b', arguments: actual })).toBe(verdict);
});
