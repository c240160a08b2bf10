import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { keyVariable } from '../../src/config/speech.ts';
import { loadRecognizer, loadVoice } from '../../src/providers/speech/index.ts';
import { testAssets } from '../support/assets.ts';
import type { FakeClock } from '../support/fake-clock.ts';
import { LOADING, never, record } from './audio.ts';
import { recognizerContract, serviceContract, voiceContract } from './contracts.ts';
import { type Conduct, HEARD, service } from './services.ts';

describe('the embedded models', () => {
  let voice: Awaited<ReturnType<typeof loadVoice>>;
  let recognizer: Awaited<ReturnType<typeof loadRecognizer>>;
  let speech: Int16Array;
  beforeAll(async () => {
    voice = await loadVoice({ provider: 'embedded', voice: 'kristin' }, testAssets());
    recognizer = await loadRecognizer({ provider: 'embedded' }, testAssets());
    speech = await record(voice, HEARD);
  }, LOADING);
  afterAll(() => Promise.all([voice?.close(), recognizer?.close()]));

  voiceContract(async () => voice);
  recognizerContract(
    async () => recognizer,
    () => speech,
  );
});

describe.each(['compatible', 'openai', 'groq', 'deepgram'] as const)('the %s recogniser', (provider) => {
  const speech = () => new Int16Array(8000).fill(100);
  const open = async (conduct?: Conduct, clock?: FakeClock) =>
    loadRecognizer((await service(provider, conduct)).choice, testAssets(), clock);

  recognizerContract(open, speech);
  serviceContract(keyVariable('stt', provider), async (conduct, clock) =>
    (await open(conduct, clock)).transcribe(speech(), never),
  );

  it('is told the language', async () => {
    const { choice, requests } = await service(provider);
    await (await loadRecognizer({ ...choice, language: 'pt-BR' }, testAssets())).transcribe(speech(), never);
    expect(requests).toMatchObject([
      { model: 'a-model', language: provider === 'deepgram' ? 'pt-BR' : 'pt' },
    ]);
  });
});

describe.each([
  ['compatible', {}],
  ['openai', { language: 'en-US' }],
  ['groq', {}],
  ['elevenlabs', {}],
  ['elevenlabs', { language: 'de' }],
  ['elevenlabs', { untimed: true }],
] as const)('the %s voice %j', (provider, { language, untimed }: any) => {
  async function open(conduct?: Conduct, clock?: FakeClock) {
    const { choice } = await service(provider, { ...conduct, untimed });
    const voice = await loadVoice({ ...choice, language }, testAssets(), clock);
    onTestFinished(() => voice.close());
    return voice;
  }

  voiceContract(open);
  serviceContract(keyVariable('tts', provider), async (conduct, clock) =>
    collect((await open(conduct, clock)).speak('Hello.', never)),
  );
});
