import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadAgent } from '../../src/config/load.ts';
import { loadServedConfig } from '../../src/config/served.ts';
import { withProfile, workspace } from './support.ts';

const SITE = ['https://example.com'];
const TOOL = { name: 'orders', url: 'https://orders.test/mcp' };

async function published(interactive_profiles: object) {
  const { agents } = await loadServedConfig(
    'c.yml',
    workspace({ 'c.yml': { interactive_profiles } }).context,
  );
  return agents.filter(({ origins }) => origins?.length);
}

test('only profiles with origins are published, and a fault in another stops nothing', async () => {
  const agents = await published({
    own: { instruction: '${UNSET}', tools: [TOOL] },
    none: { origins: [] },
    demo: { origins: ['HTTPS://Example.com:443/', ...SITE] },
    shop: { origins: SITE, tools: [{ ...TOOL, allowed_tools: [] }] },
  });
  expect(agents.map(({ name, origins, servers }) => [name, origins, servers.length])).toEqual([
    ['demo', SITE, 2],
    ['shop', SITE, 1],
  ]);
  expect((await loadServedConfig(undefined, workspace().context)).agents).toEqual([]);
});

test('a published server must list its tools', async () => {
  await expect(published({ shop: { origins: SITE, tools: [TOOL] } })).rejects.toThrow(
    '"orders" has no allowed_tools',
  );
});

test.each([
  [{ origins: ['*'] }, 'exact origin'],
  [{ origins: ['https://*.example.com'] }, 'exact origin'],
  [{ origins: ['https://example.com/shop'] }, 'exact origin'],
  [{ origins: 'https://example.com' }, 'a list'],
  [{ colours: { accent: 'red' } }, '#1a73e8'],
  [{ theme: 'night' }, 'auto, light, dark'],
  [{ font: 'https://fonts.example/css2?family=Inter' }, 'font file'],
  [{ font: 'Inter; color: red' }, 'font names'],
  [{ logo_url: 'logo.png' }, 'https://'],
  [{ title: 'x'.repeat(81) }, '80 characters'],
  [{ mode: 'doc_qa' }, '--document'],
])('%j is refused', async (profile, remedy) => {
  expect(await workspace(withProfile(profile)).refusal({})).toContain(remedy);
});

test('a profile gives colours, engine, mode and documents', async () => {
  const profile = { colors: { accent: '#112233' }, engine: 'rlm', mode: 'doc_qa', context_tokens: 4000 };
  const { load, cwd } = workspace(withProfile({ ...profile, llm_model: 'ollama/qwen3' }));
  expect(await load({ document: ['notes'] })).toMatchObject({
    colours: { accent: '#112233' },
    engine: 'rlm',
    mode: 'doc_qa',
    documents: [join(cwd, 'notes')],
    contextTokens: 4000,
  });
});

test.each(['"Source Sans 3", sans-serif', 'https://shop.example/inter.woff2?v=2'])(
  'a profile gives a look, with the font %s',
  async (font) => {
    const profile = { theme: 'Dark', font, logo_url: 'https://shop.example/a.svg', title: 1860 };
    const { look } = await workspace(withProfile(profile)).load({});
    expect(look).toEqual({ theme: 'dark', font, logoUrl: 'https://shop.example/a.svg', title: '1860' });
  },
);

test("text to talk needs no model's key", async () => {
  const { load } = workspace({
    's.json': { operationMode: 'ttt', conversationSettings: { provider: 'openai' } },
  });
  expect((await load({ settings: 's.json' })).mode).toBe('ttt');
});

test.each(['f1', 'ada'])('an imported face is found as %s', async (avatar) => {
  const agent = await loadAgent({ avatar }, { ...workspace().context, faces: [{ id: 'f1', name: 'Ada' }] });
  expect(agent).toMatchObject({
    avatar: 'f1',
    instruction: expect.stringContaining('Ada'),
    voice: { voice: 'kristin' },
  });
});
