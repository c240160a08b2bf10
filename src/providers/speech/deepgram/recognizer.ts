import { z } from 'zod';
import { usageError } from '../../../base/errors.ts';
import type { SpeechEndpoint } from '../../../config/agent.ts';
import type { Recognizer } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { writeWav } from '../../../speech/wav.ts';
import { type Outside, SpeechServer } from '../remote/server.ts';
import { DeepgramStream } from './stream.ts';

const LIVE = {
  encoding: 'linear16',
  sample_rate: MICROPHONE_RATE,
  channels: 1,
  interim_results: true,
  // Milliseconds of silence. An early final only starts a draft; it does not end the turn.
  endpointing: 25,
};

const Reply = z.object({
  results: z.object({
    channels: z.array(z.object({ alternatives: z.array(z.object({ transcript: z.string() })) })),
  }),
});

export function deepgramRecognizer(endpoint: SpeechEndpoint, outside: Outside): Recognizer {
  if (endpoint.model?.startsWith('flux')) {
    throw usageError(
      `Deepgram's ${endpoint.model} has a protocol that Compere lacks.`,
      'Use deepgram/nova-3.',
    );
  }
  // Not `smart_format`, which holds a final back while a number may still be going on.
  const query = { model: endpoint.model, language: endpoint.language, punctuate: true };
  const route = (extra = {}) =>
    new SpeechServer('stt', endpoint, { path: 'listen', query: { ...query, ...extra } }, outside);
  const [clips, live] = [route(), route(LIVE)];

  return {
    async transcribe(clip, signal) {
      signal.throwIfAborted();
      if (clip.length === 0) return '';
      const wav = new Blob([writeWav(clip, MICROPHONE_RATE)], { type: 'audio/wav' });
      const reply = Reply.safeParse(await clips.postForJson(wav, signal));
      if (!reply.success) throw clips.failure('did not answer with a transcript');
      return reply.data.results.channels[0]?.alternatives[0]?.transcript.trim() ?? '';
    },

    listen(signal) {
      const stream = new DeepgramStream(live, signal);
      return (onWords) => stream.dictate(onWords);
    },
  };
}
