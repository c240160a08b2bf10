import { collect } from '../../src/base/flow.ts';
import { joinSamples } from '../../src/base/samples.ts';
import { cliAssets } from '../../src/cli/context.ts';
import { loadVoice } from '../../src/providers/speech/index.ts';
import type { Voice } from '../../src/speech/voice.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';
import type { Recording } from './recording.ts';

const SPEAKERS = ['kristin', 'john', 'ljspeech'];

/** Compere's own voices take turns. They are called directly, since a WAV file would lose the word timings. */
export async function syntheticRecordings(texts: string[]): Promise<Recording[]> {
  const recordings: Recording[] = [];
  for (const [speaker, name] of SPEAKERS.entries()) {
    const voice = await loadVoice({ provider: 'embedded', voice: name }, cliAssets());
    for (let i = speaker; i < texts.length; i += SPEAKERS.length)
      recordings[i] = await record(voice, texts[i]!);
    await voice.close();
  }
  return recordings;
}

async function record(voice: Voice, text: string): Promise<Recording> {
  const chunks = await collect(voice.speak(text, new AbortController().signal));
  const { sampleRate } = chunks[0]!;
  const boundaries = [0];
  let offset = 0;
  for (const { words, samples } of chunks) {
    boundaries.push(...words.map(({ at }) => (1000 * (offset + at)) / sampleRate));
    offset += samples.length;
  }
  if (boundaries.length !== text.split(' ').length + 1) throw new Error(`"${text}" lacks a word's timing.`);
  // The last sound may ring on past its cue.
  boundaries[boundaries.length - 1] = (1000 * offset) / sampleRate;
  const samples = readWav(writeWav(joinSamples(chunks.map((chunk) => chunk.samples)), sampleRate));
  return { source: 'synthetic', text, boundaries, samples };
}
