import { afterAll, beforeAll, describe } from 'vitest';
import { loadVoice } from '../../src/providers/speech/index.ts';
import { testAssets } from '../support/assets.ts';
import { LOADING } from './audio.ts';
import { voiceContract } from './contracts.ts';

describe('a Kokoro voice', () => {
  let voice: Awaited<ReturnType<typeof loadVoice>>;
  beforeAll(async () => {
    voice = await loadVoice({ provider: 'embedded', voice: 'heart' }, testAssets());
  }, LOADING);
  afterAll(() => voice?.close());

  voiceContract(async () => voice);
});
