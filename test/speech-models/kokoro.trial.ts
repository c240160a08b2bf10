import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { hubFile } from '../../src/assets/download.ts';
import { systemClock } from '../../src/base/clock.ts';
import { collect } from '../../src/base/flow.ts';
import { voiceFiles } from '../../src/providers/speech/files.ts';
import { loadRecognizer, loadVoice } from '../../src/providers/speech/index.ts';
import { thisMachine } from '../../src/providers/speech/kokoro/machine.ts';
import { knownPace, rememberPace, SLOWEST_PACE } from '../../src/providers/speech/kokoro/pace.ts';
import { loadDefaultVoice } from '../../src/providers/speech/kokoro/upgrade.ts';
import { phoneticVoice } from '../../src/providers/speech/phonetic/voice.ts';
import type { Voice } from '../../src/speech/voice.ts';
import { testAssets } from '../support/assets.ts';
import { scratchFolder } from '../support/scratch.ts';
import { LOADING, never, record } from './audio.ts';
import { voiceContract } from './contracts.ts';
import { wordErrors } from './word-errors.ts';

const KOKORO_RATE = 24_000;
const PIPER_RATE = 22_050;

describe('a Kokoro voice', () => {
  let voice: Awaited<ReturnType<typeof loadVoice>>;
  beforeAll(async () => {
    voice = await loadVoice({ provider: 'embedded', voice: 'heart' }, testAssets());
  }, LOADING);
  afterAll(() => voice?.close());

  voiceContract(async () => voice);
});

describe('the default voice, on a machine that is taken to have eight cores', () => {
  const machine = { ...thisMachine(), cores: 8, bytes: 16e9 };
  const real = async (voice: string) => phoneticVoice(await voiceFiles(voice, testAssets()));

  async function start(loadKokoro: () => ReturnType<typeof real>, cache = scratchFolder()) {
    const warnings: string[] = [];
    const load = (voice: string) => (voice === 'heart' ? loadKokoro() : real(voice));
    const warn = (message: string) => void warnings.push(message);
    const voice = await loadDefaultVoice('kristin', load, {
      cache,
      warn,
      machine,
      clock: systemClock,
      signal: never,
    });
    onTestFinished(() => voice.close());
    const rate = async () => (await collect(voice.speak('Hello.', never)))[0]!.sampleRate;
    return { voice, rate, warnings, cache };
  }

  it('is Kokoro only if that keeps up here', async () => {
    const { rate, cache } = await start(() => real('heart'));
    const pace = (await knownPace(cache, machine))!;
    console.log(`Kokoro took ${pace.toFixed(2)} s for each second of speech.`);
    expect(await rate()).toBe(pace <= SLOWEST_PACE ? KOKORO_RATE : PIPER_RATE);
  });

  it('is Piper if the hub refuses Kokoro, or its model does not load', async () => {
    const files = await voiceFiles('heart', testAssets());
    const refused = async () => {
      const fetch = async () => new Response('', { status: 404 });
      const assets = testAssets({ cache: scratchFolder(), modelsFolder: undefined, fetch });
      const file = { repo: 'a/b', revision: 'main', path: 'model.onnx', sha256: '0'.repeat(64), bytes: 1 };
      return phoneticVoice({ ...files, model: await hubFile(file, assets) });
    };
    for (const loadKokoro of [
      refused,
      () => phoneticVoice({ ...files, model: fileURLToPath(import.meta.url) }),
    ]) {
      const { rate, warnings } = await start(loadKokoro);
      expect([await rate(), warnings]).toEqual([PIPER_RATE, [expect.stringContaining('kristin, not heart')]]);
    }
  });

  it('goes on as Piper, and is understood, when Kokoro stops in mid-phrase', async () => {
    const [kokoro, recognizer] = await Promise.all([
      real('heart'),
      loadRecognizer({ provider: 'embedded' }, testAssets()),
    ]);
    onTestFinished(() => recognizer.close());
    const cache = scratchFolder();
    await rememberPace(cache, machine, 0.1);
    const { voice, warnings } = await start(async () => kokoro, cache);
    const breaking: Voice = {
      async *speak(text, signal) {
        for await (const chunk of voice.speak(text, signal)) {
          yield chunk;
          await kokoro.close();
        }
      },
    };
    const text = 'Good morning. Your table is ready.';
    const heard = await recognizer.transcribe(await record(breaking, text), never);
    expect([wordErrors(text, heard).errors, warnings]).toEqual([
      0,
      [expect.stringContaining('is now kristin')],
    ]);
  });
});
