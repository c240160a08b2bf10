import { branch } from '../../../base/abort.ts';
import { systemClock } from '../../../base/clock.ts';
import { CompereError, messageOf } from '../../../base/errors.ts';
import type { Fetch } from '../../../base/http.ts';
import type { SpeechEndpoint } from '../../../config/agent.ts';

/** Long enough for a local server to load its model. */
const PATIENCE = 60_000;
/** Eleven minutes of speech. */
const MOST_BYTES = 32 * 2 ** 20;
const MOST_QUOTED = 300;

const SERVICES = {
  stt: { name: 'transcription server', path: 'audio/transcriptions' },
  tts: { name: 'speech server', path: 'audio/speech' },
};

/** One route of an OpenAI-compatible server, with its failures explained. */
export class SpeechServer {
  readonly #service: keyof typeof SERVICES;
  readonly #endpoint: SpeechEndpoint;
  readonly #fetch: Fetch;
  readonly #url: URL;

  constructor(service: keyof typeof SERVICES, endpoint: SpeechEndpoint, fetch: Fetch) {
    this.#service = service;
    this.#endpoint = endpoint;
    this.#fetch = fetch;
    this.#url = new URL(endpoint.baseUrl);
    this.#url.pathname = `${this.#url.pathname.replace(/\/$/, '')}/${SERVICES[service].path}`;
  }

  /** Yields the reply's bytes as they arrive, each time with the reply's content type. */
  async *post(
    body: FormData | Blob,
    signal: AbortSignal,
  ): AsyncGenerator<{ bytes: Uint8Array; type: string }> {
    const request = branch(signal);
    const wait = async <T>(step: Promise<T>): Promise<T> => {
      const cancel = systemClock.after(PATIENCE, () =>
        request.abort(this.failure('sent nothing for a minute', 'timeout')),
      );
      try {
        return await step;
      } catch (error) {
        request.signal.throwIfAborted();
        throw this.#unreachable(error);
      } finally {
        cancel();
      }
    };
    try {
      const { apiKey } = this.#endpoint;
      const headers = new Headers(apiKey ? { authorization: `Bearer ${apiKey}` } : {});
      const response = await wait(
        this.#fetch(this.#url, { method: 'POST', headers, body, signal: request.signal }),
      );
      const reader = response.body?.getReader();
      const read = async () => (reader && (await wait(reader.read()))?.value) as Uint8Array | undefined;
      if (!response.ok) throw this.#refusal(response.status, new TextDecoder().decode(await read()));

      const type = response.headers.get('content-type') ?? '';
      for (let bytes = await read(), total = 0; bytes; bytes = await read()) {
        if ((total += bytes.length) > MOST_BYTES)
          throw this.failure(`sent more than ${MOST_BYTES / 2 ** 20} MB`);
        yield { bytes, type };
      }
    } finally {
      request.abort();
    }
  }

  /** `problem` completes a sentence about the server. */
  failure(problem: string, code: CompereError['code'] = 'failed', retryable = false): CompereError {
    const remedy =
      code === 'unauthorized'
        ? `Set COMPERE_${this.#service.toUpperCase()}_API_KEY to its key.`
        : `Check the server, and that --${this.#service}-base-url is its OpenAI-compatible address, often ending in /v1.`;
    return new CompereError(code, `The ${SERVICES[this.#service].name} at ${this.#url.origin} ${problem}.`, {
      remedy,
      retryable,
    });
  }

  #unreachable(error: unknown): CompereError {
    if (error instanceof CompereError) return error;
    const cause = messageOf((error instanceof Error && error.cause) || error);
    return this.failure(`could not be reached (${cause})`, 'unreachable', true);
  }

  #refusal(status: number, body: string): CompereError {
    if (status === 401 || status === 403)
      return this.failure(`refused the request (HTTP ${status})`, 'unauthorized');
    const { apiKey } = this.#endpoint;
    const said = (apiKey ? body.replaceAll(apiKey, '[key]') : body)
      .replace(/\s+/g, ' ')
      .slice(0, MOST_QUOTED);
    return this.failure(`answered HTTP ${status} ${said}`.trim(), 'failed', status === 429 || status >= 500);
  }
}
