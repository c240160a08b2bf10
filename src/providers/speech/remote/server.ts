import type { AssetContext, Socket } from '../../../assets/types.ts';
import { branch, DONE, until } from '../../../base/abort.ts';
import type { Clock } from '../../../base/clock.ts';
import { CompereError, messageOf } from '../../../base/errors.ts';
import { collect } from '../../../base/flow.ts';
import { type JsonObject, parseJson } from '../../../base/json.ts';
import type { SpeechEndpoint } from '../../../config/agent.ts';
import { keyVariable, type SpeechStage, serviceTitle } from '../../../config/speech.ts';
import { messageIn, quote } from '../../complaints.ts';
import { type Advice, isPassing, Retries } from '../../retries.ts';

/** Long enough for a local server to load its model. */
const PATIENCE = 60_000;
/** Eleven minutes of speech. */
const MOST_BYTES = 32 * 2 ** 20;
/** The close code with which Deepgram and ElevenLabs refuse what they were sent. */
const POLICY_VIOLATION = /\bcode 1008\b/;

const SERVER_NAMES = { stt: 'The transcription server', tts: 'The speech server' };

export type Outside = Pick<AssetContext, 'fetch' | 'openSocket'> & { clock: Clock };

type Body = FormData | Blob | JsonObject;
type ReplyPart = { bytes: Uint8Array; type: string };

interface Route {
  path: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
}

/** One route of a speech service, with its key put in and its failures explained. */
export class SpeechServer {
  readonly clock: Clock;
  readonly #stage: SpeechStage;
  readonly #endpoint: SpeechEndpoint;
  readonly #outside: Outside;
  readonly #url: URL;

  constructor(stage: SpeechStage, endpoint: SpeechEndpoint, route: Route, outside: Outside) {
    this.clock = outside.clock;
    this.#stage = stage;
    this.#endpoint = endpoint;
    this.#outside = outside;
    this.#url = new URL(endpoint.baseUrl);
    this.#url.pathname = `${this.#url.pathname.replace(/\/$/, '')}/${route.path}`;
    for (const [name, value] of Object.entries(route.query ?? {})) {
      if (value === undefined) continue;
      if (Array.isArray(value)) for (const item of value) this.#url.searchParams.append(name, item);
      else this.#url.searchParams.set(name, String(value));
    }
  }

  /** The socket lasts until `signal` aborts. */
  async connect(signal: AbortSignal): Promise<Socket> {
    const url = new URL(this.#url.href.replace(/^http/, 'ws'));
    const answer = await this.#outside.openSocket(url, this.#credentials(), signal);
    if ('status' in answer) throw this.#refusal(answer.status, answer.body);
    return answer;
  }

  async postForJson(body: FormData | Blob, signal: AbortSignal): Promise<unknown> {
    const parts = await collect(this.post(body, signal));
    return parseJson(Buffer.concat(parts.map(({ bytes }) => bytes)).toString());
  }

  /** Yields the reply's bytes as they arrive, each time with the reply's content type. */
  async *post(body: Body, signal: AbortSignal): AsyncGenerator<ReplyPart> {
    for (const retries = new Retries(this.clock); ; ) {
      let advice: Advice = {};
      let hasOutput = false;
      try {
        for await (const part of this.#postOnce(body, (given) => (advice = given), signal)) {
          hasOutput = true;
          yield part;
        }
        return;
      } catch (error) {
        signal.throwIfAborted();
        if (hasOutput || !(error instanceof CompereError)) throw error;
        await retries.wait(error, advice, signal);
      }
    }
  }

  async *#postOnce(
    body: Body,
    onAdvice: (advice: Advice) => void,
    signal: AbortSignal,
  ): AsyncGenerator<ReplyPart> {
    const request = branch(signal);
    const wait = async <T>(step: Promise<T>): Promise<T> => {
      const cancel = this.clock.after(PATIENCE, () =>
        request.abort(this.failure('sent nothing for a minute', 'timeout')),
      );
      try {
        // Node's fetch can leave a read hanging when it is aborted after the last byte has come.
        return await until(step, request.signal);
      } catch (error) {
        request.signal.throwIfAborted();
        throw this.unreachable(error);
      } finally {
        cancel();
      }
    };
    try {
      const isJson = !(body instanceof FormData || body instanceof Blob);
      const headers = { ...this.#credentials(), ...(isJson && { 'content-type': 'application/json' }) };
      const init = { method: 'POST', headers, body: isJson ? JSON.stringify(body) : body };
      const response = await wait(this.#outside.fetch(this.#url, { ...init, signal: request.signal }));
      onAdvice({ headers: Object.fromEntries(response.headers) });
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
      request.abort(DONE);
    }
  }

  /** `problem` completes a sentence about the server. It may quote the server. */
  failure(problem: string, code: CompereError['code'] = 'failed', retryable = false): CompereError {
    const { provider } = this.#endpoint;
    const name = provider === 'compatible' ? SERVER_NAMES[this.#stage] : serviceTitle(provider);
    const message = `${name} at ${this.#url.origin} ${quote(problem, this.#endpoint)}.`;
    return new CompereError(code, message, { remedy: this.#remedy(code), retryable });
  }

  unreachable(error: unknown): CompereError {
    if (error instanceof CompereError) return error;
    const cause = messageOf((error instanceof Error && error.cause) || error);
    if (POLICY_VIOLATION.test(cause)) return this.failure(`refused the stream (${cause})`, 'failed', true);
    return this.failure(`could not be reached (${cause})`, 'unreachable', true);
  }

  #remedy(code: CompereError['code']): string {
    const stage = this.#stage;
    const { provider } = this.#endpoint;
    if (code === 'unauthorized') return `Set ${keyVariable(stage, provider)} to its key.`;
    if (provider === 'compatible')
      return `Check the server, and that --${stage}-base-url is its OpenAI-compatible address, often ending in /v1.`;
    if (code !== 'failed') return 'Check the network, and try again.';
    return `Check --${stage}-model${stage === 'tts' ? ', --voice' : ''} and --language, and your account there.`;
  }

  #credentials(): Record<string, string> {
    const { provider, apiKey } = this.#endpoint;
    if (!apiKey) return {};
    if (provider === 'elevenlabs') return { 'xi-api-key': apiKey };
    return { authorization: `${provider === 'deepgram' ? 'Token' : 'Bearer'} ${apiKey}` };
  }

  #refusal(status: number, body: string): CompereError {
    const problem = `answered HTTP ${status} ${messageIn(body) ?? ''}`;
    if (status === 401 || status === 403) return this.failure(problem, 'unauthorized');
    return this.failure(problem, 'failed', isPassing(status) && !body.includes('insufficient_quota'));
  }
}
