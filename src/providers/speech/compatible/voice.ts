import type { Flow } from '../../../base/flow.ts';
import type { RemoteVoiceChoice } from '../../../config/agent.ts';
import { CueEstimator } from '../../../speech/estimated-cues.ts';
import type { Voice } from '../../../speech/voice.ts';
import { isWav, PCM_16, parseWav } from '../../../speech/wav.ts';
import { SampleStream } from '../remote/sample-stream.ts';
import { type Outside, SpeechServer } from '../remote/server.ts';

const DEFAULTS = { model: 'tts-1', voice: 'alloy', format: 'pcm', sampleRate: 24_000, longestInput: 4096 };
/** Groq has voices of its own, and no bare samples. */
const AT_GROQ = { ...DEFAULTS, voice: 'autumn', format: 'wav', longestInput: 200 };
const ARABIC_AT_GROQ = { ...AT_GROQ, voice: 'fahad' };
/** Enough to hold a WAV header, and 21 ms of sound. */
const HEAD_BYTES = 1024;
/** Cues are estimated from runs of 10 ms, so shorter pieces are gathered. */
const LEAST_BYTES = 960;
const NOT_PCM = /mpeg|mp3|mp4|ogg|opus|aac|flac|webm|json|text/;

export function compatibleVoice(endpoint: RemoteVoiceChoice, outside: Outside): Voice {
  const server = new SpeechServer('tts', endpoint, { path: 'audio/speech' }, outside);
  const atGroq = endpoint.model?.includes('arabic') ? ARABIC_AT_GROQ : AT_GROQ;
  const usual = endpoint.provider === 'groq' ? atGroq : DEFAULTS;
  const { model = usual.model, voice = usual.voice } = endpoint;
  return {
    async *speak(text, signal) {
      const inputs = cutToFit(text, usual.longestInput);
      let cues: CueEstimator | undefined;
      for (const [index, input] of inputs.entries()) {
        const reply = server.post({ model, voice, input, response_format: usual.format }, signal);
        for await (const { samples, sampleRate, isLast } of soundOf(reply, server)) {
          cues ??= new CueEstimator(text, sampleRate);
          yield { samples, sampleRate, ...cues.next(samples, isLast && index === inputs.length - 1) };
        }
      }
    },
  };
}

/** Cuts after a mark in the second half of what fits, or else between words, or else anywhere. */
function cutToFit(text: string, most: number): string[] {
  const ways = [
    `.{1,${most}}$`,
    `.{${most / 2},${most - 1}}\\p{P}(?=\\s)`,
    `.{1,${most}}(?=\\s)`,
    `.{1,${most}}`,
  ];
  return text.match(new RegExp(`(?=\\S)(?:${ways.join('|')})`, 'gsu')) ?? [];
}

async function* soundOf(reply: Flow<{ bytes: Uint8Array; type: string }>, server: SpeechServer) {
  const stream = new SampleStream();
  let sampleRate: number | undefined;
  let contentType = '';
  const readHead = () => {
    const head = openSound(stream.held, contentType, server);
    stream.held = head.sound;
    return head.sampleRate;
  };

  for await (const { bytes, type } of reply) {
    stream.add(bytes);
    contentType = type;
    if (stream.held.length < (sampleRate ? LEAST_BYTES : HEAD_BYTES)) continue;
    sampleRate ??= readHead();
    const samples = stream.take(false);
    if (samples.length > 0) yield { samples, sampleRate, isLast: false };
  }
  sampleRate ??= readHead();
  const samples = stream.take(true);
  if (samples.length === 0) throw server.failure('sent no sound');
  yield { samples, sampleRate, isLast: true };
}

/** Bare samples were asked for, but some servers send a WAV whatever is asked. */
function openSound(
  head: Uint8Array,
  type: string,
  server: SpeechServer,
): { sound: Uint8Array; sampleRate: number } {
  if (isWav(head)) {
    const wav = parseWav(head);
    if (wav.encoding === PCM_16 && wav.channels === 1) return wav;
    throw server.failure('sent a WAV that is not 16-bit mono');
  }
  if (NOT_PCM.test(type)) throw server.failure(`sent ${type} instead of PCM or WAV`);
  return { sound: head, sampleRate: Number(/rate=([1-9]\d{3,4})\b/.exec(type)?.[1] ?? DEFAULTS.sampleRate) };
}
