import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { homeFolder } from '../../src/config/home.ts';
import { withProfile, workspace } from './support.ts';

const server = (name: string) => ({ name, url: `https://${name}.test/mcp` });
const hook = { name: 'book', description: 'Book a room.', url: 'https://hooks.test/book' };
const names = (entries: { name?: string }[]) => entries.map(({ name }) => name);

test('the home is $COMPERE_HOME, else ~/.compere', () => {
  expect(homeFolder({})).toBe(join(homedir(), '.compere'));
  expect(homeFolder({ COMPERE_HOME: '~/elsewhere' })).toBe(join(homedir(), 'elsewhere'));
});

describe('with no config', () => {
  test('everything is embedded, whatever keys the environment holds', async () => {
    const { load, warnings, env } = workspace({}, { OPENAI_API_KEY: 'sk-1', GEMINI_API_KEY: 'g-1' });
    expect(await load()).toMatchObject({
      name: 'default',
      avatar: 'maya',
      instruction: expect.stringContaining('Maya'),
      idleMinutes: 15,
      maxSteps: 8,
      model: { provider: 'embedded' },
      hearing: { provider: 'embedded' },
      voice: { provider: 'embedded', voice: 'kristin' },
    });
    expect(warnings).toEqual([]);
    expect(existsSync(env.COMPERE_HOME)).toBe(false);
  });

  test('the demo servers are trusted and suggested', async () => {
    const { servers, suggestions } = await workspace().load();
    expect(servers).toMatchObject(
      ['video', 'calculator'].map((name) => ({ name, approval: 'never', shared: true })),
    );
    expect(suggestions).toHaveLength(3);
    expect(suggestions[0]).toBe('Can you show me a fun video?');
  });
});

test.each([
  ['--tools', {}, { tools: '[]' }],
  ['a profile', withProfile({ tools: [] }), {}],
  ['webhooks', withProfile({ webhooks: [hook] }), {}],
  ['--settings', { 's.json': { mcp_servers: [] } }, { settings: 's.json' }],
  ['--mcp-config', { 'm.json': { mcpServers: {} } }, { mcpConfig: 'm.json' }],
])('naming a tool source in %s replaces the demo', async (_, files, options) => {
  expect(await workspace(files).load(options)).toMatchObject({ servers: [], suggestions: [] });
});

test('flags beat files, and files beat the profile', async () => {
  const { load } = workspace({
    ...withProfile({
      instruction: 'Profile.',
      idle_timeout: 5,
      max_llm_tokens: 100,
      tools: [server('p')],
      webhooks: [hook],
    }),
    's.json': { max_llm_tokens: 200, mcp_servers: [server('s')] },
    'm.json': { mcpServers: { m: { url: 'https://m.test' } } },
  });
  const files = { settings: 's.json', mcpConfig: 'm.json' };
  expect(await load()).toMatchObject({ idleMinutes: 5, model: { maxTokens: 100 }, servers: [{ name: 'p' }] });
  expect(await load(files)).toMatchObject({
    model: { maxTokens: 200 },
    servers: [{ name: 's' }, { name: 'm' }],
  });

  const agent = await load({
    ...files,
    instruction: 'Flag.',
    idleTimeout: '15',
    tools: JSON.stringify([server('f')]),
  });
  expect(agent).toMatchObject({ instruction: 'Flag.', idleMinutes: 15 });
  expect([names(agent.servers), names(agent.webhooks)]).toEqual([['f'], ['book']]);
});

describe('profiles', () => {
  const files = { 'home/config.yml': { interactive_profiles: { shop: { avatar_id: 'leo' }, bare: null } } };

  test('are found whatever their case, and may be empty', async () => {
    const { load } = workspace(files);
    expect(await load({ profile: 'Shop' })).toMatchObject({
      name: 'shop',
      avatar: 'leo',
      voice: { voice: 'john' },
    });
    expect(await load({ profile: 'bare' })).toMatchObject({ name: 'bare', avatar: 'maya' });
  });

  test('are listed when the one wanted is missing', async () => {
    const { load, refusal, warnings } = workspace(files);
    expect(await refusal({ profile: 'shp' })).toContain('has no profile "shp". Choose one of: shop, bare.');
    expect((await load()).avatar).toBe('maya');
    expect(warnings).toEqual([expect.stringContaining('It has: shop, bare.')]);
  });
});

describe('avatars and voices that we do not have', () => {
  test('are errors from a flag', async () => {
    const { refusal } = workspace();
    expect(await refusal({ avatar: 'zed' })).toMatch(/^--avatar is "zed".*maya, leo, amara/);
    expect(await refusal({ voice: 'zed' })).toMatch(/^--voice is "zed".*kristin/);
  });

  test('warn from a file, unless a flag overrides them', async () => {
    const { load, warnings } = workspace(withProfile({ avatar_id: 'a-1', voice_profile_id: 'v-1' }));
    await load({ avatar: 'Leo', voice: 'john' });
    expect(warnings).toEqual([]);
    expect(await load()).toMatchObject({ avatar: 'maya', voice: { voice: 'kristin' } });
    expect(warnings).toEqual([
      expect.stringContaining('so maya is used'),
      expect.stringContaining('so kristin is used'),
    ]);
  });
});

test('speech servers get their own key, model and voice', async () => {
  const { load } = workspace(
    withProfile({ stt_base_url: 'http://stt.test/v1/', stt_model: 'small', tts_model: 'kokoro' }),
    {
      COMPERE_TTS_API_KEY: 'tts-key',
      OPENAI_API_KEY: 'sk-1',
    },
  );
  const { hearing, voice } = await load({ ttsBaseUrl: 'http://tts.test/v1', voice: 'af_sky' });
  expect(hearing).toEqual({
    provider: 'compatible',
    origin: 'operator',
    baseUrl: 'http://stt.test/v1',
    model: 'small',
  });
  expect(voice).toMatchObject({
    baseUrl: 'http://tts.test/v1',
    apiKey: 'tts-key',
    model: 'kokoro',
    voice: 'af_sky',
  });
});

test('an idle timeout of -1 is never', async () => {
  expect((await workspace().load({ idleTimeout: '-1' })).idleMinutes).toBeNull();
});

test.each([
  [{ tools: 'https://a.test/mcp' }, `--tools '[{"url":"https://a.test/mcp"}]'`],
  [{ tools: '{"url":"https://a.test"}' }, 'takes a JSON array'],
  [{ tools: '[{url:https://a.test}]' }, '--tools:1:3: this is not valid JSON'],
  [{ tools: '["https://a.test"]' }, 'is plain text, not a server entry'],
  [{ engine: 'other' }, 'one of native, rlm'],
  [{ engine: 'rlm' }, 'the embedded model cannot'],
  [{ idleTimeout: 'soon' }, '--idle-timeout is not valid'],
  [{ llmBaseUrl: 'localhost:11434' }, 'starts with http://'],
  [{ llmBaseUrl: '' }, '--llm-base-url is blank'],
  [{ config: 'absent.yml' }, 'absent.yml does not exist'],
  [{ settings: '.' }, 'cannot be read'],
])('refuses %j', async (options, message) => {
  expect(await workspace().refusal(options)).toContain(message);
});

describe('relative paths', () => {
  const entry = { command: 'node' };
  const folderOf = (agent: any) => agent.servers[0].transport.cwd;

  test('start from the folder of a named file, or the project of an editor', async () => {
    const { load, cwd } = workspace({
      'conf/a.yml': { interactive_profiles: { default: { tools: [{ ...entry, cwd: 'data' }] } } },
      'app/.vscode/mcp.json': { servers: { entry } },
    });
    expect(folderOf(await load({ config: 'conf/a.yml' }))).toBe(join(cwd, 'conf/data'));
    expect(folderOf(await load({ mcpConfig: 'app/.vscode/mcp.json' }))).toBe(join(cwd, 'app'));
  });

  test('start from the working folder for flags and the home, which holds secrets', async () => {
    const { load, cwd } = workspace(withProfile({ tools: [entry] }));
    expect(folderOf(await load())).toBe(cwd);
    expect(folderOf(await load({ tools: JSON.stringify([entry]) }))).toBe(cwd);
  });
});
