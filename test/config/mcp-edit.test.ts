import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withProfile, workspace } from './support.ts';

const HAND_WRITTEN = `# My agents
api_token:   kept     # Mirako's

interactive_profiles:
    default:
        instruction: >
            Folded, and
            left so.
        tools:
        - url: https://one.test/mcp   # no name
          authtoken: \${UNSET}

    # The other one
    shop: {avatar_id: 'leo'}
`;

test('add makes a private file whose entry works from any folder, with its variables unexpanded', async () => {
  const { run, env, cwd, load } = workspace({ 'server.js': '' }, { TOKEN: 'hunter2hunter2' });
  const flags = [
    '-e',
    'KEY=${TOKEN}',
    '--allowed-tools',
    'a, b',
    '--require-approval',
    'never',
    '--timeout',
    '5',
  ];
  const { stdout } = await run([
    'mcp',
    'add',
    'own',
    ...flags,
    '--json',
    '--',
    'node',
    'server.js',
    '--port',
    '007',
  ]);

  const file = join(env.COMPERE_HOME, 'config.yml');
  expect(JSON.parse(stdout)).toEqual({ added: 'own', profile: 'default', file });
  expect(readdirSync(env.COMPERE_HOME)).toEqual(['config.yml']);
  expect([statSync(env.COMPERE_HOME).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);
  expect(readFileSync(file, 'utf8')).toContain('KEY: ${TOKEN}');
  expect(readFileSync(file, 'utf8')).toContain(`cwd: ${cwd}`);
  expect((await load()).servers).toMatchObject([
    {
      name: 'own',
      allowedTools: ['a', 'b'],
      approval: 'never',
      timeout: 5,
      transport: { command: 'node', args: ['server.js', '--port', '007'], env: { KEY: 'hunter2hunter2' } },
    },
  ]);
});

test('add and remove leave every other byte, and a symbolic link, as they were', async () => {
  const { run, cwd } = workspace({ 'real.yml': HAND_WRITTEN });
  symlinkSync('real.yml', join(cwd, 'link.yml'));
  const text = () => readFileSync(join(cwd, 'real.yml'), 'utf8');

  const added = await run([
    'mcp',
    'add',
    'two',
    '${TWO_URL}',
    '-H',
    'X-Key: ${TWO_KEY}',
    '--config',
    'link.yml',
  ]);
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining('TWO_URL is not set') });
  const entry =
    '        - name: two\n          url: ${TWO_URL}\n          headers:\n            X-Key: ${TWO_KEY}\n';
  expect(text()).toBe(HAND_WRITTEN.replace('\n    # The other', `${entry}$&`));

  await run(['mcp', 'remove', 'two', '--config', 'link.yml']);
  expect(text()).toBe(HAND_WRITTEN);
  expect(lstatSync(join(cwd, 'link.yml')).isSymbolicLink()).toBe(true);
});

test('a nameless or broken entry is removed by its number, and the demo does not return', async () => {
  const { run, load } = workspace(withProfile({ tools: [{ ulr: 'https://a.test' }] }));
  expect((await run(['mcp', 'remove', '1'])).code).toBe(0);
  expect((await load()).servers).toEqual([]);
});

test('adds made at once are all kept', async () => {
  const { run, load } = workspace();
  const names = ['a', 'b', 'c'];
  await Promise.all(names.map((name) => run(['mcp', 'add', name, `https://${name}.test`, '-p', 'shop'])));
  expect((await load({ profile: 'shop' })).servers.map(({ name }) => name).sort()).toEqual(names);
});

test('list hides secrets, and needs no variable set', async () => {
  const secret = 'hunter2hunter2hunter2';
  const tools = [
    {
      server_label: 'web',
      server_url: `https://me:${secret}@a.test/s/${secret}/mcp?k=${secret}`,
      authtoken: secret,
    },
    {
      name: 'local',
      command: 'tool',
      args: ['--token', secret, '--key', '${KEY}', 'data'],
      env: { A: secret },
      allowed_tools: [],
    },
    { url: '${URL}', headers: { 'X-Key': secret }, disabled: true },
  ];
  const { run } = workspace(withProfile({ tools }));
  const [text, json] = await Promise.all([run(['mcp', 'list']), run(['mcp', 'list', '--json'])]);
  expect(text.stdout + json.stdout).not.toContain('hunter2');
  expect(text.stdout).toMatch(/^2 +local +tool --token \*\*\* --key \$\{KEY\} data +sometimes +none$/m);
  expect(JSON.parse(json.stdout)).toMatchObject([
    { name: 'web', url: 'https://***@a.test/s/***/mcp?k=***' },
    { name: 'local', allowed_tools: [] },
    { url: '${URL}', disabled: true },
  ]);
});

const SHARED =
  'interactive_profiles:\n  default:\n    tools: &both\n      - {name: one, url: "https://a.test"}\n  shop:\n    tools: *both\n';

test.each([
  ['add one https://b.test', 'already called "one"'],
  ['add two https://b.test --require-approval rarely', 'one of never, sometimes, always'],
  ['add  https://b.test', 'name of the server is blank'],
  ['add two https://b.test -e A=b', 'env does not go with "url"'],
  ['add two localhost:3000/mcp', 'starts with http://'],
  ['add two https://b.test -H no-colon', 'Write --header "Name: value"'],
  ['add two https://b.test', 'Edit it by hand'],
  ['remove one -p shop', 'Edit it by hand'],
  ['remove two', 'has no server "two"'],
  ['list -p other', 'Choose one of: default, shop'],
])('`mcp %s` is refused and changes nothing', async (line, message) => {
  const { run, env } = workspace({ 'home/config.yml': SHARED });
  expect(await run(['mcp', ...line.split(' ')])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(join(env.COMPERE_HOME, 'config.yml'), 'utf8')).toBe(SHARED);
});

test('list makes no home', async () => {
  const { run, env } = workspace();
  expect(await run(['mcp', 'list', '--json'])).toMatchObject({ code: 0, stdout: '[]\n' });
  expect(existsSync(env.COMPERE_HOME)).toBe(false);
});
