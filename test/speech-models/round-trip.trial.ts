import { expect, it, onTestFinished } from 'vitest';
import { loadRecognizer, loadVoice } from '../../src/providers/speech/index.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import { testAssets } from '../support/assets.ts';
import { inRoom, join, never, record, silence } from './audio.ts';
import { ANSWERS, SENTENCES } from './sentences.ts';
import { report } from './word-errors.ts';

it.each(Object.keys(VOICES))('%s is understood by the embedded hearing', async (id) => {
  const [voice, recognizer] = await Promise.all([
    loadVoice({ provider: 'embedded', voice: id }, testAssets()),
    loadRecognizer({ provider: 'embedded' }, testAssets()),
  ]);
  onTestFinished(async () => void (await Promise.all([voice.close(), recognizer.close()])));

  async function roundTrip(texts: string[]) {
    const pairs: [string, string][] = [];
    for (const text of texts) {
      const clip = inRoom(join(silence(0.3), await record(voice, text), silence(0.3)), 0.5, 30);
      pairs.push([text, await recognizer.transcribe(clip, never)]);
    }
    return pairs;
  }
  expect(report(`${id}, sentences`, await roundTrip(SENTENCES))).toBeLessThan(0.1);
  expect(report(`${id}, short answers`, await roundTrip(ANSWERS))).toBeLessThan(0.4);
});
