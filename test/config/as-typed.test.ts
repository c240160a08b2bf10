import { expect, test } from 'vitest';
import { loadCases } from '../../src/config/eval-cases.ts';
import { passes } from '../../src/evals/scoring.ts';
import { workspace } from './support.ts';

const PROFILE = `interactive_profiles:
  default:
    greeting: "Bienvenue au café"
    language: pt-BR
    tools:
      - command: tool
        args: ["-y", 'it’s']
        require_approval: never
`;
const inProfile = (line: string) => `interactive_profiles:\n  default:\n    ${line}\n`;

test.each([
  ['UTF-16, as PowerShell writes it', Buffer.from(`\ufeff${PROFILE}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${PROFILE}`, 'utf16le').swap16()],
  ['curly quotes', PROFILE.replace(/"(.*?)"/g, '“$1”').replace(/'(.*?)'/g, '‘$1’')],
  ['German quotes', PROFILE.replace(/"(.*?)"/g, '„$1“')],
  ['no-break spaces', PROFILE.replace(/(?<![a-z,]) /g, '\u00a0')],
  ['a capital letter', PROFILE.replace('never', 'Never')],
  ['a locale for a language', PROFILE.replace('pt-BR', 'pt_BR')],
])('a profile reads the same with %s', async (_, typed) => {
  const { load, warnings } = workspace({ clean: PROFILE, typed });
  expect(await load({ config: 'typed' })).toEqual(await load({ config: 'clean' }));
  expect(warnings).toEqual([]);
});

test.each([
  ['config', `\`\`\`yaml\n${PROFILE}\`\`\``, 'Remove the ``` lines'],
  ['config', inProfile('suggestions: [“Hello, there”]'), 'curly quotes'],
  ['config', inProfile('greeting: “Note: we are shut”'), 'curly quotes'],
  ['config', inProfile('context_tokens: 16.000'), 'no point or comma'],
  ['settings', '```json\n{}\n```', 'Remove the ``` lines'],
  ['settings', '{“provider”: “groq”}', 'curly quotes'],
  ['settings', '{"provider":\u00a0"groq"}', 'no-break'],
  ['settings', '\n', 'is empty'],
  ['mcpConfig', String.raw`{"servers": {"a": {"command": "D:\node\bin"}}}`, 'Write each backslash twice'],
])('--%s %j is refused with its cause', async (flag, typed, cause) => {
  expect(await workspace({ typed }).refusal({ [flag]: 'typed' })).toContain(cause);
});

test.each(['greeting: We are #1 in town', 'colours:\n      accent: #1a73e8'])(
  '%j gets a warning',
  async (line) => {
    const { load, warnings } = workspace({ typed: `${inProfile(line)}    max_steps: 3 # 3 will do\n` });
    await load({ config: 'typed' });
    expect(warnings).toEqual([expect.stringContaining('the # starts a comment')]);
  },
);

test("numbers in quotes in a webhook's schema are numbers", async () => {
  const schema = (one: unknown, no: unknown) => ({
    type: 'object',
    properties: { minimum: { type: 'number', minimum: one, description: '1' } },
    additionalProperties: no,
  });
  const tools = [{ name: 'rate', url: 'https://a.test', parameters: schema('1', 'false') }];
  const { webhooks } = await workspace({ typed: { tools } }).load({ settings: 'typed' });
  expect(webhooks[0]!.parameters).toEqual(schema(1, false));
});

test.each([
  [
    'cases.yml',
    '- { say: Hi, tool: a/b, arguments: { zip: 01234, v: [1.10], n: 2.0, at: L’e\u0301te\u0301 } }',
  ],
  ['cases.json', '// One.\n[{"say": "Hi", "tool": "a/b", "arguments": {"v": [1.10], "n": "2"},}]'],
])('the arguments in %s mean what was typed', async (name, typed) => {
  const [only] = await loadCases(name, workspace({ [name]: typed }).context);
  const actual = { zip: '01234', v: ['1.10'], n: 2, at: "L'été" };
  expect(passes({ tool: 'a/b', arguments: only!.arguments }, { tool: 'a/b', arguments: actual })).toBe(true);
});
