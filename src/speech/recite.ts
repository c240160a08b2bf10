import { usageError } from '../base/errors.ts';
import { joinSamples } from '../base/samples.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { phrasesOf } from './phrases.ts';
import type { SpeakingStyle, SpeechChunk, Voice } from './voice.ts';
import { writeWav } from './wav.ts';

/** All the sound of a text, with its cues. The voice is loaded only if there is something to say. */
export async function speakWhole(
  text: string,
  loadVoice: () => Promise<Voice>,
  signal: AbortSignal,
  style?: SpeakingStyle,
): Promise<SpeechChunk[]> {
  const phrases = phrasesOf(text);
  if (phrases.length === 0) throw usageError('The text has nothing to say aloud.', 'Give it some words.');
  const voice = await loadVoice();
  const chunks: SpeechChunk[] = [];
  for (const phrase of phrases)
    for await (const chunk of voice.speak(phrase.text, signal, style)) chunks.push(chunk);
  return chunks;
}

/** A whole text as one WAV file. */
export async function recite(...request: Parameters<typeof speakWhole>) {
  const chunks = await speakWhole(...request);
  const samples = joinSamples(chunks.map((chunk) => chunk.samples));
  const sampleRate = chunks[0]?.sampleRate ?? MICROPHONE_RATE;
  return { wav: writeWav(samples, sampleRate), seconds: Number((samples.length / sampleRate).toFixed(2)) };
}
