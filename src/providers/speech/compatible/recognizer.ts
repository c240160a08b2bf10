import { collect } from '../../../base/flow.ts';
import type { Fetch } from '../../../base/http.ts';
import { isObject, parseJson } from '../../../base/json.ts';
import type { SpeechEndpoint } from '../../../config/agent.ts';
import type { Recognizer } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { writeWav } from '../../../speech/wav.ts';
import { SpeechServer } from './server.ts';

const DEFAULT_MODEL = 'whisper-1';
/** OpenAI refuses anything shorter. */
const SHORTEST = MICROPHONE_RATE / 10;

export function compatibleRecognizer(endpoint: SpeechEndpoint, fetch: Fetch): Recognizer {
  const server = new SpeechServer('stt', endpoint, fetch);
  return {
    async transcribe(clip, signal) {
      if (clip.length < SHORTEST) return '';
      const form = new FormData();
      form.set('model', endpoint.model ?? DEFAULT_MODEL);
      form.set('response_format', 'json');
      form.set('file', new Blob([writeWav(clip, MICROPHONE_RATE)], { type: 'audio/wav' }), 'speech.wav');

      const parts = await collect(server.post(form, signal));
      const reply = parseJson(Buffer.concat(parts.map(({ bytes }) => bytes)).toString());
      if (!isObject(reply) || typeof reply.text !== 'string')
        throw server.failure('did not answer with a transcript');
      return reply.text.trim();
    },
  };
}
