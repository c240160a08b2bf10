import { expect, test } from 'vitest';
import { checkSpeech } from '../../src/config/speech.ts';
import { withProfile, workspace } from './support.ts';

const KEYS = {
  DEEPGRAM_API_KEY: 'key-deepgram',
  ELEVENLABS_API_KEY: 'key-elevenlabs',
  OPENAI_API_KEY: 'key-openai',
  GROQ_API_KEY: 'key-groq',
};
const LOCAL = 'http://127.0.0.1:8080/v1';
const REMOTE = { sttModel: 'deepgram/nova-3', ttsModel: 'elevenlabs/eleven_flash_v2_5' };
const keysIn = (value: unknown) => JSON.stringify(value).match(/key-\w+/g) ?? [];

test('keys choose no provider', async () => {
  const agent = await workspace({}, KEYS).load({});
  expect([agent.hearing.provider, agent.voice.provider, keysIn(agent)]).toEqual(['embedded', 'embedded', []]);
});

test.each([
  [{ sttModel: 'deepgram/nova-3' }, 'deepgram', 'https://api.deepgram.com/v1', 'nova-3'],
  [{ sttModel: 'groq/whisper-large-v3' }, 'groq', 'https://api.groq.com/openai/v1', 'whisper-large-v3'],
  [{ ttsModel: 'openai/tts-1' }, 'openai', 'https://api.openai.com/v1', 'tts-1'],
  [
    { ttsModel: 'elevenlabs/eleven_flash_v2_5' },
    'elevenlabs',
    'https://api.elevenlabs.io/v1',
    'eleven_flash_v2_5',
  ],
])('%j goes to its provider, with that key alone', async (flags, provider, baseUrl, model) => {
  const agent = await workspace({}, KEYS).load({ ...flags, language: 'PT-br' });
  expect('sttModel' in flags ? agent.hearing : agent.voice).toMatchObject({
    provider,
    baseUrl,
    model,
    language: 'pt-BR',
  });
  expect(keysIn(agent)).toEqual([`key-${provider}`]);
});

test('an address variable moves its provider, and --voice is its voice', async () => {
  const variables = { ...KEYS, DEEPGRAM_BASE_URL: 'http://127.0.0.1:8080', ELEVENLABS_BASE_URL: LOCAL };
  expect(await workspace({}, variables).load({ ...REMOTE, voice: 'abc123' })).toMatchObject({
    hearing: { baseUrl: LOCAL },
    voice: { baseUrl: LOCAL, voice: 'abc123' },
  });
});

test("a base URL and a provider's name follow precedence, and the URL gets no provider's key", async () => {
  const served = workspace(withProfile({ stt_base_url: LOCAL, stt_model: 'openai/whisper-large' }), KEYS);
  const own = await served.load({});
  expect([own.hearing, keysIn(own)]).toMatchObject([
    { provider: 'compatible', model: 'openai/whisper-large' },
    [],
  ]);
  expect((await served.load({ sttModel: 'small' })).hearing).toMatchObject({
    baseUrl: LOCAL,
    model: 'small',
  });
  expect((await served.load(REMOTE)).hearing.provider).toBe('deepgram');
  expect((await served.load({ sttModel: 'embedded' })).hearing.provider).toBe('embedded');

  const named = workspace(withProfile({ stt_model: 'deepgram/nova-3' }), KEYS);
  expect((await named.load({ sttBaseUrl: LOCAL })).hearing).toEqual({
    provider: 'compatible',
    origin: 'operator',
    baseUrl: LOCAL,
  });
});

test('a profile gives the greeting, the language and the fallback model', async () => {
  const profile = { greeting: 'Hallo!', language: 'de', fallback_llm_model: 'embedded', llm_base_url: LOCAL };
  const { load } = workspace(withProfile(profile), KEYS);
  expect(await load({})).toMatchObject({
    greeting: 'Hallo!',
    language: 'de',
    fallbackModel: { provider: 'embedded' },
  });
  expect((await load({ fallbackLlmModel: 'gpt-4o' })).fallbackModel).toMatchObject({
    provider: 'openai',
    baseUrl: undefined,
  });
});

test.each([
  [{ sttModel: 'nova-3' }, 'deepgram/nova-3'],
  [{ ttsModel: 'deepgram/aura' }, 'elevenlabs, openai, groq'],
  [{ sttModel: 'deepgram/' }, 'PROVIDER/MODEL'],
  [{ language: 'german' }, 'BCP 47'],
  [{ language: 'de DE' }, 'BCP 47'],
  [{ fallbackLlmModel: 'claude-haiku-4-5' }, 'ANTHROPIC_API_KEY'],
])('%j is refused', async (flags, remedy) => {
  expect(await workspace().refusal(flags)).toContain(remedy);
});

test.each([
  [{ language: 'de' }, KEYS, '--stt-model deepgram/nova-3'],
  [{ language: 'de', sttModel: 'deepgram/nova-3' }, KEYS, '--tts-model elevenlabs/'],
  [{ ...REMOTE, language: 'de', ttsModel: 'elevenlabs/eleven_flash_v2' }, KEYS, 'eleven_flash_v2_5'],
  [REMOTE, {}, 'Set DEEPGRAM_API_KEY'],
])('%j will do for text, but not for speech', async (flags, variables, remedy) => {
  const agent = await workspace({}, variables).load(flags);
  const refusal = { code: 'usage', remedy: expect.stringContaining(remedy) };
  expect(() => checkSpeech(agent)).toThrow(expect.objectContaining(refusal));
});

test.each([{ language: 'en-GB' }, { ...REMOTE, language: 'de' }])('%j can be served', async (flags) => {
  const agent = await workspace({}, KEYS).load(flags);
  expect(() => checkSpeech(agent)).not.toThrow();
});
