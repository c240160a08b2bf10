import { messageOf, usageError } from '../../base/errors.ts';
import { readAtMost } from '../../base/files.ts';
import { checkStage } from '../../config/speech.ts';
import { loadRecognizer, loadVoice } from '../../providers/speech/index.ts';
import { recite } from '../../speech/recite.ts';
import { readWav } from '../../speech/wav.ts';
import { agentFrom, type CommandOptions, cliAssets, stopSignal } from '../context.ts';
import { print, saveFile } from '../output.ts';

const MOST_AUDIO_GB = 2;

export async function textToSpeech(
  options: CommandOptions & { text: string; output: string },
): Promise<void> {
  const agent = await agentFrom(options, { needsModel: false });
  checkStage('tts', agent);
  let voice: Awaited<ReturnType<typeof loadVoice>> | undefined;
  const load = async () => (voice = await loadVoice(agent.voice, cliAssets()));
  const { wav, seconds } = await recite(options.text, load, stopSignal, agent).finally(() => voice?.close());
  await saveFile('--output', options.output, wav);
  print(options, { file: options.output, seconds }, `Wrote ${seconds} s of speech to ${options.output}`);
}

export async function speechToText(
  options: CommandOptions & { audio: string; output?: string },
): Promise<void> {
  const clip = readWav(await readAudioFile(options.audio));
  const agent = await agentFrom(options, { needsModel: false });
  checkStage('stt', agent);
  const recognizer = await loadRecognizer(agent.hearing, cliAssets());
  const text = await recognizer.transcribe(clip, stopSignal).finally(() => recognizer.close());
  if (options.output) await saveFile('--output', options.output, `${text}\n`);
  print(options, { text }, text);
}

export async function readAudioFile(path: string): Promise<Buffer> {
  const bytes = await readAtMost(path, MOST_AUDIO_GB * 1e9).catch((error) => {
    throw usageError(`Cannot read ${path}: ${messageOf(error)}.`, 'Give --audio a WAV file.');
  });
  if (!bytes) throw usageError(`${path} is larger than ${MOST_AUDIO_GB} GB.`, 'Cut it into shorter files.');
  return bytes;
}
