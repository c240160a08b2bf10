import { existsSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { loadRecognizer } from '../../src/providers/speech/index.ts';
import { readWav } from '../../src/speech/wav.ts';
import { testAssets } from '../support/assets.ts';
import { never } from './audio.ts';
import { report } from './word-errors.ts';

const DATA = '/usr/share/pocketsphinx/test/data';
/** Every WAV in the package that comes with a transcript. */
const TRANSCRIPTS = { cards: 'cards.transcription', librivox: 'transcription' };

it('transcribes human recordings', async () => {
  if (!existsSync(DATA))
    throw new Error('Install the recordings: sudo apt-get install pocketsphinx-testdata');
  const recognizer = await loadRecognizer({ provider: 'embedded' }, testAssets());
  onTestFinished(() => recognizer.close());

  const pairs: [string, string][] = [];
  for (const [folder, file] of Object.entries(TRANSCRIPTS)) {
    for (const [, text, name] of readFileSync(`${DATA}/${folder}/${file}`, 'utf8').matchAll(
      /<s>(.*)<\/s> \((.*)\)/g,
    )) {
      const clip = readWav(readFileSync(`${DATA}/${folder}/${name}.wav`));
      pairs.push([text!.trim(), await recognizer.transcribe(clip, never)]);
    }
  }
  expect(pairs).toHaveLength(10);
  expect(report('Human recordings', pairs)).toBeLessThan(0.1);
});
