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
  const cues: number[] = [];
  let length = 0;
  for (const { words, samples } of chunks) {
    cues.push(...words.map(({ at }) => length + at));
    length += samples.length;
  }
  // The last word runs to the end, through the cue of the closing mark.
  const between = cues.slice(0, text.split(' ').length - 1);
  const boundaries = [0, ...between, length].map((sample) => (1000 * sample) / sampleRate);
  const samples = readWav(writeWav(joinSamples(chunks.map((chunk) => chunk.samples)), sampleRate));
  return { source: 'synthetic', text, boundaries, samples };
}
