import { isObject } from '../../../base/json.ts';
import type { SpeechEndpoint } from '../../../config/agent.ts';
import type { Recognizer } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { writeWav } from '../../../speech/wav.ts';
import { type Outside, SpeechServer } from '../remote/server.ts';

const DEFAULT_MODEL = 'whisper-1';
/** OpenAI refuses anything shorter. */
const SHORTEST = MICROPHONE_RATE / 10;

export function compatibleRecognizer(endpoint: SpeechEndpoint, outside: Outside): Recognizer {
  const server = new SpeechServer('stt', endpoint, { path: 'audio/transcriptions' }, outside);
  return {
    async transcribe(clip, signal) {
      if (clip.length < SHORTEST) return '';
      const form = new FormData();
      form.set('model', endpoint.model ?? DEFAULT_MODEL);
      form.set('response_format', 'json');
      if (endpoint.language) form.set('language', new Intl.Locale(endpoint.language).language);
      form.set('file', new Blob([writeWav(clip, MICROPHONE_RATE)], { type: 'audio/wav' }), 'speech.wav');

      const reply = await server.postForJson(form, signal);
      if (!isObject(reply) || typeof reply.text !== 'string')
        throw server.failure('did not answer with a transcript');
      return reply.text.trim();
    },
  };
}
