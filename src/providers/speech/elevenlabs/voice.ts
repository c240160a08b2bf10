import { setMaxListeners } from 'node:events';
import { CompereError, usageError } from '../../../base/errors.ts';
import type { Flow } from '../../../base/flow.ts';
import type { RemoteVoiceChoice } from '../../../config/agent.ts';
import { CueEstimator } from '../../../speech/estimated-cues.ts';
import { type TimedCharacter, TimedCues } from '../../../speech/timed-cues.ts';
import type { SpeechChunk, Voice } from '../../../speech/voice.ts';
import { SampleStream } from '../remote/sample-stream.ts';
import { type Outside, SpeechServer } from '../remote/server.ts';
import type { Closable } from '../workers/model-worker.ts';
import { type Alignment, Line, type Message } from './line.ts';

/** "Sarah", one of the voices that every account has. */
const DEFAULT_VOICE = 'EXAVITQu4vr4xnSDxMaL';
const SAMPLE_RATE = 24_000;
const MOST_LINES = 32;
/** The other models refuse to be told the language. */
const TAKES_LANGUAGE = /_v2_5$/;

export function elevenLabsVoice(choice: RemoteVoiceChoice, outside: Outside): Voice & Closable {
  const { voice = DEFAULT_VOICE, model = '', language } = choice;
  // Its refusal would be a bare 403, as if the key were wrong.
  if (model.startsWith('eleven_v3')) {
    throw usageError(
      `ElevenLabs does not serve ${model} on its speech socket.`,
      'Use elevenlabs/eleven_flash_v2_5.',
    );
  }
  const path = `text-to-speech/${encodeURIComponent(voice)}/multi-stream-input`;
  const query = {
    model_id: model,
    output_format: `pcm_${SAMPLE_RATE}`,
    language_code: language && TAKES_LANGUAGE.test(model) ? new Intl.Locale(language).language : undefined,
    auto_mode: true,
    sync_alignment: true,
    inactivity_timeout: 180,
  };
  const server = new SpeechServer('tts', choice, { path, query }, outside);
  const life = new AbortController();
  setMaxListeners(0, life.signal);
  const lines = [new Line(server, life.signal)];

  function freeLine(): Line {
    const free = lines.find((line) => line.hasRoom);
    if (free) return free;
    if (lines.length >= MOST_LINES) throw server.failure('has too many phrases waiting', 'timeout', true);
    const line = new Line(server, life.signal);
    lines.push(line);
    return line;
  }

  return {
    close: async () => life.abort(new CompereError('failed', 'The voice has been closed.')),

    async *speak(text, signal) {
      signal.throwIfAborted();
      life.signal.throwIfAborted();
      yield* toChunks(text, freeLine().say(text, signal), server);
    },
  };
}

async function* toChunks(text: string, messages: Flow<Message>, server: SpeechServer): Flow<SpeechChunk> {
  const timed = new TimedCues(text);
  let cues: TimedCues | CueEstimator | undefined;
  const stream = new SampleStream();
  let received = 0;
  const chunkOf = (samples: Int16Array, isLast: boolean) => {
    cues ??= new CueEstimator(text, SAMPLE_RATE);
    return { samples, sampleRate: SAMPLE_RATE, ...cues.next(samples, isLast) };
  };

  for await (const { audio, alignment, normalizedAlignment } of messages) {
    const spoken = normalizedAlignment ?? alignment;
    if (spoken) {
      cues ??= timed;
      timed.addSpoken(charactersOf(spoken, received >> 1));
      timed.addWritten(charactersOf(alignment ?? spoken, received >> 1));
    }
    const bytes = Buffer.from(audio ?? '', 'base64');
    received += bytes.length;
    stream.add(bytes);
    const samples = stream.take(false);
    if (samples.length > 0) yield chunkOf(samples, false);
  }
  const samples = stream.take(true);
  if (samples.length === 0) throw server.failure('sent no sound');
  yield chunkOf(samples, true);
}

/** ElevenLabs times each message's characters from the start of its own sound, which is at `offset`. */
function charactersOf(alignment: Alignment, offset: number): TimedCharacter[] {
  const place = (ms: number) => offset + Math.round((ms * SAMPLE_RATE) / 1000);
  return alignment.chars.map((text, index) => {
    const start = alignment.charStartTimesMs[index] ?? 0;
    return { text, start: place(start), end: place(start + (alignment.charDurationsMs[index] ?? 0)) };
  });
}
