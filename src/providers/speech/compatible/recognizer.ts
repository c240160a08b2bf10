import { isObject } from '../../../base/json.ts';
import { wordsOf } from '../../../base/words.ts';
import type { SpeechEndpoint } from '../../../config/agent.ts';
import type { Pcm, Recognizer } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { writeWav } from '../../../speech/wav.ts';
import { splitAtPauses } from '../moonshine/clips.ts';
import { hintsFrom } from '../remote/hints.ts';
import { type Outside, SpeechServer } from '../remote/server.ts';

const DEFAULT_MODEL = 'whisper-1';
/** OpenAI refuses anything shorter. */
const SHORTEST = MICROPHONE_RATE / 10;
/** OpenAI and Groq take 25 MB, which is 13 minutes. */
const LONGEST = 5 * 60 * MICROPHONE_RATE;
/** Nobody lists this many of the expected phrases, in their order and with nothing else. */
const RECITED_HINTS = 5;
/** Whisper's codes, where they are not the usual ones. */
const LANGUAGES: Record<string, string> = { nb: 'no', fil: 'tl' };

export function compatibleRecognizer(endpoint: SpeechEndpoint, outside: Outside): Recognizer {
  const server = new SpeechServer('stt', endpoint, { path: 'audio/transcriptions' }, outside);
  const language = endpoint.language && new Intl.Locale(endpoint.language).language;

  // OpenAI's model that tells speakers apart refuses a prompt.
  const takesPrompt = !endpoint.model?.includes('diarize');

  async function hear(clip: Pcm, hints: string[], signal: AbortSignal): Promise<string> {
    if (clip.length < SHORTEST) return '';
    const form = new FormData();
    form.set('model', endpoint.model ?? DEFAULT_MODEL);
    form.set('response_format', 'json');
    if (language) form.set('language', LANGUAGES[language] ?? language);
    if (hints.length > 0) form.set('prompt', `${hints.join(', ')}.`);
    form.set('file', new Blob([writeWav(clip, MICROPHONE_RATE)], { type: 'audio/wav' }), 'speech.wav');

    const reply = await server.postForJson(form, signal);
    if (!isObject(reply) || typeof reply.text !== 'string')
      throw server.failure('did not answer with a transcript');
    return isRecital(reply.text, hints) ? '' : reply.text.trim();
  }

  return {
    async transcribe(clip, signal, expectation) {
      const hints = takesPrompt ? hintsFrom(expectation?.phrases) : [];
      const texts: string[] = [];
      for (const upload of uploadsOf(clip)) texts.push(await hear(upload, hints, signal));
      return texts.filter(Boolean).join(' ');
    },
  };
}

/** Given only noise, these models may answer with their prompt. */
function isRecital(text: string, hints: string[]): boolean {
  const opening = wordsOf(hints.slice(0, RECITED_HINTS).join(' ')).join(' ');
  return hints.length >= RECITED_HINTS && wordsOf(text).join(' ').startsWith(opening);
}

/** As few stretches as the service can take, each ending at a pause. */
function* uploadsOf(clip: Pcm): Generator<Pcm> {
  let [start, end] = [0, 0];
  for (const { length } of splitAtPauses(clip)) {
    if (end + length - start > LONGEST) {
      yield clip.subarray(start, end);
      start = end;
    }
    end += length;
  }
  yield clip.subarray(start);
}
