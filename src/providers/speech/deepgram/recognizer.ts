import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { branch, DONE } from '../../../base/abort.ts';
import { usageError } from '../../../base/errors.ts';
import type { SpeechEndpoint } from '../../../config/agent.ts';
import type { Expectation, Recognizer } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { writeWav } from '../../../speech/wav.ts';
import { hintsFrom } from '../remote/hints.ts';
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

/** The models before Nova-3, which take single words. */
const TAKES_KEYWORDS = /^(?:nova(?!-[3-9])|enhanced|base)/;
const MOST_KEYWORDS = 100;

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
  // Deepgram keeps audio and trains on it unless it is told not to. The operator's address can allow that.
  const mip_opt_out = new URL(endpoint.baseUrl).searchParams.get('mip_opt_out') !== 'false';
  // Not `smart_format`, which holds a final back while a number may still be going on.
  const query = { model: endpoint.model, language: endpoint.language, punctuate: true, mip_opt_out };
  const route = (extra = {}) =>
    new SpeechServer('stt', endpoint, { path: 'listen', query: { ...query, ...extra } }, outside);

  return {
    async transcribe(clip, signal, expectation) {
      signal.throwIfAborted();
      if (clip.length === 0) return '';
      const clips = route(termsFor(endpoint, expectation));
      const wav = new Blob([writeWav(clip, MICROPHONE_RATE)], { type: 'audio/wav' });
      const reply = Reply.safeParse(await clips.postForJson(wav, signal));
      if (!reply.success) throw clips.failure('did not answer with a transcript');
      return reply.data.results.channels[0]?.alternatives[0]?.transcript.trim() ?? '';
    },

    listen(signal) {
      const open = (terms: Terms) => {
        const control = branch(signal);
        return { terms, control, stream: new DeepgramStream(route({ ...LIVE, ...terms }), control.signal) };
      };
      let line = open({});
      return (onWords, expectation) => {
        const terms = termsFor(endpoint, expectation);
        // Only Nova-3 can change its terms on an open socket, and not in every region. A new socket works for
        // all, and opens while the person is still speaking.
        if (!isDeepStrictEqual(terms, line.terms)) {
          line.control.abort(DONE);
          line = open(terms);
        }
        return line.stream.dictate(onWords);
      };
    },
  };
}

type Terms = { keyterm?: string[]; keywords?: string[] };

/** They are sorted, so that the same terms in another order need no new socket. */
function termsFor({ model = '' }: SpeechEndpoint, expectation: Expectation | undefined): Terms {
  const hints = hintsFrom(expectation?.phrases);
  if (hints.length === 0) return {};
  if (model.startsWith('nova-3')) return { keyterm: hints.sort() };
  if (!TAKES_KEYWORDS.test(model)) return {};
  // A colon would begin a keyword's weight.
  const words = new Set(hints.join(' ').match(/\p{L}[\p{L}\p{M}'-]{3,}/gu));
  return { keywords: [...words].slice(0, MOST_KEYWORDS).sort() };
}
