import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadAgent } from '../../src/config/load.ts';
import { withProfile, workspace } from './support.ts';

const KEYS = {
  OPENAI_API_KEY: 'key-openai',
  ANTHROPIC_API_KEY: 'key-anthropic',
  GEMINI_API_KEY: 'key-google',
  GROQ_API_KEY: 'key-groq',
  AZURE_OPENAI_API_KEY: 'key-azure',
  AZURE_OPENAI_ENDPOINT: 'https://shop.openai.azure.com/',
  AWS_BEARER_TOKEN_BEDROCK: 'key-bedrock',
  AWS_REGION: 'eu-west-1',
};
const LOCAL = 'http://127.0.0.1:8080/v1';
const keysIn = (value: unknown) => JSON.stringify(value).match(/key-\w+/g) ?? [];

test.each([
  ['gpt-4o-mini', 'openai', 'gpt-4o-mini'],
  ['o3-mini', 'openai', 'o3-mini'],
  ['claude-sonnet-4-5', 'anthropic', 'claude-sonnet-4-5'],
  ['gemini-2.5-flash', 'google', 'gemini-2.5-flash'],
  ['gemini/gemma-3', 'google', 'gemma-3'],
  ['groq/openai/gpt-oss-120b', 'groq', 'openai/gpt-oss-120b'],
  ['azure/my-deployment', 'azure', 'my-deployment'],
  ['bedrock/amazon.nova-lite-v1:0', 'bedrock', 'amazon.nova-lite-v1:0'],
])('%s goes to %s, with that key alone', async (llmModel, provider, name) => {
  const agent = await workspace({}, KEYS).load({ llmModel });
  expect(agent.model).toMatchObject({ provider, name });
  expect(keysIn(agent)).toEqual([`key-${provider}`]);
});

test.each([
  [undefined, 'http://127.0.0.1:11434/v1'],
  ['0.0.0.0', 'http://127.0.0.1:11434/v1'],
  ['box.test:9000', 'http://box.test:9000/v1'],
  ['https://box.test/', 'https://box.test/v1'],
])('OLLAMA_HOST=%s is %s', async (host, baseUrl) => {
  const { model } = await workspace({}, host ? { OLLAMA_HOST: host } : {}).load({
    llmModel: 'ollama/qwen3:8b',
  });
  expect(model).toMatchObject({ provider: 'ollama', name: 'qwen3:8b', baseUrl });
});

test("a provider's usual address variable moves that provider alone", async () => {
  const { load } = workspace({}, { ...KEYS, OPENAI_BASE_URL: LOCAL });
  expect((await load({ llmModel: 'gpt-4o' })).model).toMatchObject({ provider: 'openai', baseUrl: LOCAL });
  expect((await load({ llmModel: 'gemini-2.5-flash' })).model).toMatchObject({ baseUrl: undefined });
});

describe('a base URL', () => {
  test.each(['gpt-4o-mini', 'openai/gpt-4o', 'Qwen/Qwen3-8B', 'qwen.gguf', undefined])(
    "passes %s through, with no provider's key",
    async (llmModel) => {
      const { model } = await workspace({}, KEYS).load({ llmModel, llmBaseUrl: LOCAL });
      expect(model).toEqual({ provider: 'compatible', origin: 'operator', baseUrl: LOCAL, name: llmModel });
    },
  );

  test.each([
    [undefined, 'key-file'],
    ['gpt-4.1', 'key-file'],
    ['qwen3-8b', 'key-file'],
    ['claude-haiku-4-5', 'key-local'],
  ])("with --llm-model %s and OpenAI's settings file takes %s", async (llmModel, key) => {
    const { load, warnings } = workspace(
      { 's.json': { provider: 'openai', llm_name: 'gpt-4o', api_key: 'key-file' } },
      { ...KEYS, COMPERE_LLM_API_KEY: 'key-local' },
    );
    const agent = await load({ settings: 's.json', llmBaseUrl: LOCAL, llmModel });
    expect(agent.model).toMatchObject({ provider: 'compatible', name: llmModel ?? 'gpt-4o' });
    expect(keysIn(agent)).toEqual([key]);
    expect(warnings).toEqual(key === 'key-file' ? [] : [expect.stringContaining('COMPERE_LLM_API_KEY')]);
  });

  test('and an embedded name follow precedence', async () => {
    const served = workspace(withProfile({ llm_base_url: LOCAL }));
    expect((await served.load({ llmModel: 'embedded' })).model).toEqual({ provider: 'embedded' });
    expect((await served.load({ llmModel: 'gpt-4o' })).model).toMatchObject({
      baseUrl: LOCAL,
      name: 'gpt-4o',
    });
    const embedded = workspace(withProfile({ llm_model: 'embedded/small' }));
    expect((await embedded.load({ llmBaseUrl: LOCAL })).model).toMatchObject({
      baseUrl: LOCAL,
      name: undefined,
    });
  });
});

test('an embedded model is a name or a file', async () => {
  const { load, cwd } = workspace({ 'models/own.gguf': '' });
  expect((await load({ llmModel: 'embedded/qwen3-0.6b' })).model).toEqual({
    provider: 'embedded',
    name: 'qwen3-0.6b',
  });
  expect((await load({ llmModel: 'models/own.gguf' })).model.name).toBe(join(cwd, 'models/own.gguf'));
});

describe('conversationSettings', () => {
  const modelOf = async (settings: object, llmModel?: string) =>
    (
      await workspace({ 's.json': { chat_model_settings: settings } }, KEYS).load({
        settings: 's.json',
        llmModel,
      })
    ).model;

  test.each([
    [
      { provider: 'openai', llm_name: 'gpt-4o', api_key: 'own' },
      { provider: 'openai', apiKey: 'own' },
    ],
    [{ provider: 'OpenAI' }, { provider: 'openai', name: 'gpt-4o-mini', apiKey: 'key-openai' }],
    [
      { llm_name: 'claude-haiku-4-5', api_key: 'own' },
      { provider: 'anthropic', apiKey: 'own' },
    ],
    [
      { provider: 'groq', llm_name: 'openai/gpt-oss-20b' },
      { provider: 'groq', name: 'openai/gpt-oss-20b' },
    ],
    [
      { provider: 'azure_openai', llm_name: 'gpt-4o' },
      { provider: 'azure', baseUrl: KEYS.AZURE_OPENAI_ENDPOINT },
    ],
    [
      { provider: 'openai', base_url: LOCAL },
      { provider: 'compatible', apiKey: undefined },
    ],
    [
      { base_url: LOCAL, api_key: 'own' },
      { provider: 'compatible', apiKey: 'own' },
    ],
    [{ max_llm_tokens: 50 }, { provider: 'embedded', maxTokens: 50 }],
  ])('%j', async (settings, expected) => {
    expect(await modelOf(settings)).toMatchObject(expected);
  });

  test('lends its key to --llm-model only at the same provider', async () => {
    const groq = { provider: 'groq', llm_name: 'llama-3.1-8b', api_key: 'own' };
    expect(await modelOf(groq, 'llama-3.3-70b')).toMatchObject({
      provider: 'groq',
      name: 'llama-3.3-70b',
      apiKey: 'own',
    });
    expect(await modelOf(groq, 'gpt-4o')).toMatchObject({ provider: 'openai', apiKey: 'key-openai' });
    expect(await modelOf({ ...groq, provider: 'azure' }, 'gpt-4o')).toMatchObject({
      provider: 'azure',
      apiKey: 'own',
    });
  });
});

test.each([
  ['gemini-2.5-flash', { OPENAI_API_KEY: 'k' }, 'Set GEMINI_API_KEY'],
  ['gpt-4o', { OPENAI_API_KEY: ' ' }, 'Set OPENAI_API_KEY'],
  ['azure/x', { AZURE_API_KEY: 'k' }, 'Set AZURE_OPENAI_ENDPOINT'],
  ['bedrock/x', { AWS_ACCESS_KEY_ID: 'a', AWS_SECRET_ACCESS_KEY: 'b' }, 'Set AWS_REGION'],
  ['gpt-4o', { OPENAI_BASE_URL: 'gateway' }, 'OPENAI_BASE_URL is not a URL'],
  ['llama3', KEYS, 'does not say who serves it'],
  ['gpt-oss-20b', KEYS, 'does not say who serves it'],
  ['openai/', KEYS, 'names a provider but no model'],
  ['absent.gguf', {}, 'absent.gguf, which does not exist'],
])('%s with too little is refused', async (llmModel, variables, message) => {
  expect(await workspace({}, variables).refusal({ llmModel })).toContain(message);
});

test('a command that asks no model needs no key', async () => {
  const agent = await loadAgent({ llmModel: 'gpt-4o' }, { ...workspace().context, needs: { model: false } });
  expect(agent.model).toMatchObject({ provider: 'openai', apiKey: undefined });
});
