import { messageOf, usageError } from '../../base/errors.ts';
import { readAtMost } from '../../base/files.ts';
import { joinSamples } from '../../base/samples.ts';
import { checkStage } from '../../config/speech.ts';
import { MICROPHONE_RATE } from '../../protocol/audio.ts';
import { loadRecognizer, loadVoice } from '../../providers/speech/index.ts';
import { phrasesOf } from '../../speech/phrases.ts';
import type { SpeechChunk } from '../../speech/voice.ts';
import { readWav, writeWav } from '../../speech/wav.ts';
import { agentFrom, type CommandOptions, cliAssets, stopSignal } from '../context.ts';
import { print, saveFile } from '../output.ts';

const MOST_AUDIO_GB = 2;

export async function textToSpeech(
  options: CommandOptions & { text: string; output: string },
): Promise<void> {
  const phrases = phrasesOf(options.text);
  if (phrases.length === 0) throw usageError('The text has nothing to say aloud.', 'Give --text some words.');

  const agent = await agentFrom(options, { needsModel: false });
  checkStage('tts', agent);
  const voice = await loadVoice(agent.voice, cliAssets());
  const chunks: SpeechChunk[] = [];
  try {
    for (const { text } of phrases)
      for await (const chunk of voice.speak(text, stopSignal)) chunks.push(chunk);
  } finally {
    await voice.close();
  }
  const samples = joinSamples(chunks.map((chunk) => chunk.samples));
  const sampleRate = chunks[0]?.sampleRate ?? MICROPHONE_RATE;
  await saveFile('--output', options.output, writeWav(samples, sampleRate));
  const seconds = Number((samples.length / sampleRate).toFixed(2));
  print(options, { file: options.output, seconds }, `Wrote ${seconds} s of speech to ${options.output}`);
}

export async function speechToText(
  options: CommandOptions & { audio: string; output?: string },
): Promise<void> {
  const bytes = await readAtMost(options.audio, MOST_AUDIO_GB * 1e9).catch((error) => {
    throw usageError(`Cannot read ${options.audio}: ${messageOf(error)}.`, 'Give --audio a WAV file.');
  });
  if (!bytes)
    throw usageError(`${options.audio} is larger than ${MOST_AUDIO_GB} GB.`, 'Cut it into shorter files.');
  const clip = readWav(bytes);
  const agent = await agentFrom(options, { needsModel: false });
  checkStage('stt', agent);
  const recognizer = await loadRecognizer(agent.hearing, cliAssets());
  const text = await recognizer.transcribe(clip, stopSignal).finally(() => recognizer.close());
  if (options.output) await saveFile('--output', options.output, `${text}\n`);
  print(options, { text }, text);
}
