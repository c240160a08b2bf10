import type { Agent } from '../../config/agent.ts';
import { checkStage } from '../../config/speech.ts';
import { loadVoice } from '../../providers/speech/index.ts';
import { phoneticVoice } from '../../providers/speech/phonetic/voice.ts';
import { withFolders } from '../../runtime/folders.ts';
import { speakWhole } from '../../speech/recite.ts';
import { filmFolder, recordedSpeech, renderVideo, type Speech, voicedSpeech } from '../../video/render.ts';
import { timedVoiceFiles } from '../../video/speech/models.ts';
import { agentFrom, type CommandOptions, cliAssets, stopSignal } from '../context.ts';
import { print, saveFile } from '../output.ts';
import { withProgress } from '../progress.ts';
import { readAudioFile } from './speech.ts';

interface RenderOptions extends CommandOptions {
  text: string;
  output: string;
  audio?: string;
}

export async function renderAvatar(id: string, options: RenderOptions): Promise<void> {
  const folder = await withFolders(process.env, (folders) => filmFolder(folders, id));
  const speech = await speechFor(options);
  const file = await withProgress('Rendering', (onProgress) =>
    renderVideo(folder, speech, { signal: stopSignal, onProgress }),
  );
  await saveFile('--output', options.output, file);
  const seconds = Number(speech.seconds.toFixed(2));
  print(options, { file: options.output, seconds }, `Wrote ${seconds} s of video to ${options.output}`);
}

async function speechFor({ text, audio, ...options }: RenderOptions): Promise<Speech> {
  if (audio) {
    const load = async () => phoneticVoice(await timedVoiceFiles(cliAssets()));
    return recordedSpeech(await readAudioFile(audio), () => say(text, load));
  }
  const agent = await agentFrom(options, { needsModel: false });
  checkStage('tts', agent);
  return voicedSpeech(await say(text, () => loadVoice(agent.voice, cliAssets()), agent));
}

async function say(text: string, load: () => ReturnType<typeof loadVoice>, style?: Agent) {
  let voice: Awaited<ReturnType<typeof load>> | undefined;
  return speakWhole(text, async () => (voice = await load()), stopSignal, style).finally(() =>
    voice?.close(),
  );
}
