import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import { Field } from '../../src/config/field.ts';
import { fileSource } from '../../src/config/files.ts';
import { readJson } from '../../src/config/json.ts';
import { readConfig } from '../../src/config/profiles.ts';
import { readSettings } from '../../src/config/settings.ts';
import { readYaml } from '../../src/config/yaml.ts';
import { withProfile, workspace } from './support.ts';

const SECRET = 'hunter2hunter2';
const url = 'https://a.test/mcp';
const withEntry = (yaml: string) => ({
  'home/config.yml': `interactive_profiles:\n  default:\n    tools:\n      - url: ${url}\n        ${yaml}\n`,
});

describe('a misspelt key', () => {
  test('warns in a profile, with its place and the nearest right one', async () => {
    const { load, warnings } = workspace({
      'home/config.yml': 'interactive_profiles:\n  default:\n    instrucion: Hi\n',
    });
    await load();
    expect(warnings).toEqual([
      expect.stringMatching(/config.yml:3:5: interactive_profiles.default.instrucion .*"instruction"/),
    ]);
  });

  test('is an error in a tool entry', async () => {
    expect(await workspace(withEntry('allowed_tool: [a]')).refusal()).toMatch(
      /config.yml:5:9: interactive_profiles.default.tools\[0\].allowed_tool is not a known key.*"allowed_tools"/,
    );
    const settings = `{"tools": [\n  {"name": "a", "url": "${url}",\n   "require_aproval": "always"}]}`;
    expect(await workspace({ 's.json': settings }).refusal({ settings: 's.json' })).toMatch(
      /s.json:3:4: .*"require_approval"/,
    );
  });
});

test.each([
  ['allowed_tools:', 'allowed_tools is blank'],
  ['allowed_tools: one', 'It takes a list'],
  ['require_approval: false', 'one of never, sometimes, always'],
  ['timeout: 0', 'a number of seconds'],
  ['timeout: 30s', 'a number of seconds'],
  ['command: node', 'does not go with "command"'],
  [`env: {KEY: ${SECRET}}`, 'does not go with "url"'],
  [`server_url: ${url}`, 'gives "url" a second time'],
  [`url: ${url}`, 'config.yml:5:9: this is not valid YAML. This key is given twice'],
  ['oauth: {grant: client_credentials}', '"client_id" and "client_secret"'],
  [`authToken: "${SECRET}\\nmore"`, 'holds a line break'],
  [`headers: {Authorization: Bearer\u00a0${SECRET}}`, 'not ASCII'],
  [`authToken: [${SECRET}]`, 'authToken is not valid. It takes text.'],
  [`authToken: *${SECRET}`, 'config.yml:5:20: this is not valid YAML'],
  [`authToken: !${SECRET}`, 'config.yml:5:20: this is not valid YAML'],
  [`authToken: "a" ${SECRET}`, 'not valid YAML'],
  [`headers: {X-Key:${SECRET}}`, 'headers.X-Key… is not valid'],
  [`headers: {Bearer ${SECRET}}`, 'is not valid'],
  [
    `headers: {authorization: ${SECRET}}\n        authToken: b`,
    'sets the Authorization header a second time',
  ],
  ['authToken: ${TOKEN}', 'authToken uses the environment variable TOKEN, which is not set'],
  ['authToken: ${input:api-key}', 'only VS Code can fill in. Write ${API_KEY}'],
])('refuses `%s`, and shows no secret', async (yaml, message) => {
  const refusal = await workspace(withEntry(yaml)).refusal();
  expect(refusal).toContain(message);
  expect(refusal).not.toContain(SECRET);
});

const hook = (more: object) => ({ tools: [{ name: 'a', description: 'A.', url, ...more }] });

test.each([
  ['{"tools": [] "mcp_servers": []}', 's.json:1:14: this is not valid JSON (comma expected)'],
  ['{"tools": [],\n"tools": []}', 's.json:2:1: this key is given twice'],
  ['', 'is empty'],
  [[], 'is not a set of keys and values'],
  [{ mcp_servers: {} }, 'mcp_servers is not a list'],
  [{ mcp_servers: [{ server_label: 'a' }] }, 'has neither "url" nor "command"'],
  [{ mcp_servers: [{ url: `ftp://${SECRET}` }] }, 'starts with http://'],
  [
    {
      mcp_servers: [
        { name: 'a', url },
        { name: 'a', url },
      ],
    },
    'mcp_servers[1] repeats the name "a"',
  ],
  [{ provider: 'acme' }, 'is not a provider that Compere knows'],
  [hook({ url: null }), 'has no "url"'],
  [hook({ parameters: { day: 'Arrival' } }), 'neither a list nor the JSON Schema of an object'],
  [hook({ parameters: [{ name: 'session_metadata' }] }), 'which Compere fills in'],
])('refuses the settings %j', async (settings, message) => {
  const refusal = await workspace({ 's.json': settings }).refusal({ settings: 's.json' });
  expect(refusal).toContain(message);
  expect(refusal).not.toContain(SECRET);
});

test('a file given to the wrong flag says which flag is right', async () => {
  const { refusal } = workspace({ 's.json': { mcp_servers: [] }, 'm.json': { mcpServers: {} } });
  expect(await refusal({ mcpConfig: 's.json' })).toContain('--settings');
  expect(await refusal({ settings: 'm.json' })).toContain('--mcp-config');
  expect(await refusal({ config: 'm.json' })).toContain('--mcp-config');
});

test('a bare URL is shown back without its secrets', async () => {
  expect(await workspace().refusal({ tools: `https://me:${SECRET}@a.test/?key=${SECRET}` })).not.toContain(
    SECRET,
  );
});

describe('variables', () => {
  test.each([
    ['${A} and ${env:A}', 'one and one'],
    ['${UNSET:-usual} ${EMPTY:-usual} ${A:-usual}', 'usual usual one'],
    ['$${A} costs $5 or ${5}', '${A} costs $5 or ${5}'],
    ['${ODD}', '${A} $& "x": #'],
  ])('%s is %s', async (instruction, expected) => {
    const { load } = workspace(withProfile({ instruction }), { A: 'one', EMPTY: '', ODD: '${A} $& "x": #' });
    expect((await load()).instruction).toBe(expected);
  });

  test('are needed only by the profile in use', async () => {
    const { load, refusal } = workspace(
      {
        'home/config.yml': {
          interactive_profiles: { default: { max_steps: '${STEPS}' }, other: { instruction: '${UNSET}' } },
        },
      },
      { STEPS: '2' },
    );
    expect((await load()).maxSteps).toBe(2);
    expect(await refusal({ profile: 'other' })).toContain('UNSET');
  });

  test('are left alone in flags', async () => {
    const { load, warnings } = workspace({}, { A: 'one' });
    expect(
      await load({ instruction: '${A}', tools: JSON.stringify([{ url, api_key: '${A}' }]) }),
    ).toMatchObject({
      instruction: '${A}',
      servers: [{ transport: { headers: { 'X-API-KEY': '${A}' } } }],
    });
    expect(warnings).toEqual([expect.stringContaining('filled in only in a file')]);
  });
});

test.each([
  ['too large', `# ${'x'.repeat(1024 * 1024)}`, 'larger than 1 MB'],
  ['not UTF-8', Buffer.from('a: café', 'latin1'), 'Save it again with the encoding UTF-8'],
  ['deep', '['.repeat(20_000) + ']'.repeat(20_000), /nested/],
])('a file that is %s is refused', async (_, content, message) => {
  const { refusal } = workspace({ file: content });
  expect(await refusal({ config: 'file' })).toMatch(message);
  expect(await refusal({ settings: 'file' })).toMatch(message);
});

test('YAML that refers to itself, or multiplies itself, is refused', async () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  const { refusal } = workspace({ loop: 'a: &a [*a]', flood: ['a0: &a0 [x]', ...levels].join('\n') });
  expect(await refusal({ config: 'loop' })).toContain('nested');
  expect(await refusal({ config: 'flood' })).toContain('fewer aliases');
});

describe('whatever is written, it is read or refused as a usage error', () => {
  const options = { seed: 7, numRuns: 400 };
  const readOrRefuse = (read: () => Promise<unknown>) =>
    (async () => read())().catch((error) =>
      expect(error.code, `${explain(error)}\n${error.stack}`).toBe('usage'),
    );

  test('any values under the known keys', async () => {
    const source = fileSource('/any/file', workspace().context);
    const key = fc.constantFrom(
      ...'url command args env headers oauth timeout name parameters disabled api_key allowed_tools provider __proto__'.split(
        ' ',
      ),
    );
    const entry = fc.dictionary(key, fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant(url)), {
      maxKeys: 3,
    });
    await fc.assert(
      fc.asyncProperty(
        entry,
        fc.constantFrom('mcp_servers', 'tools', 'chat_model_settings'),
        async (value, list) => {
          const body = { [list]: list === 'chat_model_settings' ? value : [{ name: 'a', url, ...value }] };
          await readOrRefuse(() => readSettings(Field.root(body, source)));
          await readOrRefuse(() => readSettings(readJson(JSON.stringify(body), source)));
        },
      ),
      options,
    );
  });

  test('any slip in a YAML file', async () => {
    const source = fileSource('/any/file', workspace().context);
    const text = withEntry('headers: {A: b}\n        timeout: 5')['home/config.yml'];
    const slip = fc.string({ unit: fc.constantFrom(...'-:[]{}&*!|>"\'#?, \n\t1'), maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(fc.nat(text.length), fc.nat(6), slip, async (at, cut, typed) => {
        await readOrRefuse(() =>
          readConfig(readYaml(text.slice(0, at) + typed + text.slice(at + cut), source).root),
        );
      }),
      options,
    );
  });
});
