import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { onAbort } from '../base/abort.ts';
import type { Fetch } from '../base/http.ts';
import { openRequest, preconnect } from './connections.ts';

const MOST_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];
const BODILESS = [204, 205, 304];
const CREDENTIALS = ['authorization', 'proxy-authorization', 'cookie', 'host'];
const BODY_HEADERS = ['type', 'length', 'encoding', 'language', 'location'].map((name) => `content-${name}`);
const USUAL_HEADERS = { accept: '*/*', 'accept-encoding': 'gzip, br', 'user-agent': 'node' };
/** Reading this far ahead frees the connection of a short body that nobody reads. */
const READ_AHEAD = new ByteLengthQueuingStrategy({ highWaterMark: 64 * 1024 });
const DECODERS = new Map<string, () => Transform>([
  ['gzip', () => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })],
  ['deflate', () => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })],
  ['br', () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })],
]);

interface Outgoing {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
  redirect: RequestInit['redirect'];
  signal: AbortSignal | null | undefined;
}

const send: Fetch = async (input, init = {}) => {
  let request = await outgoing(input, init);
  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const answer = await exchange(request);
      const { statusCode = 0, headers } = answer;
      if (request.redirect === 'manual' || !REDIRECTS.includes(statusCode) || !headers.location) {
        return responseTo(request, answer, redirects > 0);
      }
      answer.destroy();
      if (request.redirect === 'error') throw new Error('unexpected redirect');
      request = redirected(request, statusCode, headers.location);
    }
    throw new Error('redirect count exceeded');
  } catch (cause) {
    throw failure('fetch failed', cause, request);
  }
};

/**
 * Every request that Compere makes leaves through here. It behaves as Node's `fetch`, errors included,
 * but takes less CPU and keeps its connections through the pauses between turns.
 */
export const outboundFetch = Object.assign(send, { preconnect });

/** A `Request` costs more to make than to send, so one is made only to encode what is not text. */
async function outgoing(input: string | URL | Request, init: RequestInit): Promise<Outgoing> {
  const isPlain = !(input instanceof Request) && typeof (init.body ?? '') === 'string';
  const encoded = isPlain ? undefined : new Request(input, init);
  const { method = 'GET', headers, redirect } = encoded ?? init;
  const text = typeof init.body === 'string' ? init.body : undefined;
  return {
    url: new URL(input instanceof Request ? input.url : input),
    method: method.toUpperCase(),
    headers: {
      ...USUAL_HEADERS,
      ...(text !== undefined && { 'content-type': 'text/plain;charset=UTF-8' }),
      ...Object.fromEntries(new Headers(headers)),
    },
    body: encoded?.body ? new Uint8Array(await encoded.arrayBuffer()) : text,
    redirect,
    signal: init.signal ?? (input instanceof Request ? input.signal : undefined),
  };
}

function exchange({ url, method, headers, body, signal }: Outgoing): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    if (url.username || url.password) throw new Error('the address holds credentials');
    const request = openRequest(url, method, headers).on('response', resolve).on('error', reject);
    request.on('upgrade', (_, socket) => {
      socket.destroy();
      reject(new Error('unexpected change of protocol'));
    });
    // Given an error, `destroy` may raise it on a socket that is back in the pool, where nobody listens.
    const abort = () => request.destroy();
    if (signal) {
      // Any number of requests may share one signal.
      setMaxListeners(0, signal);
      request.on('close', onAbort(signal, abort));
    }
    if (body !== undefined) request.setHeader('content-length', Buffer.byteLength(body));
    // With a string, Node would write the headers as UTF-8 too.
    request.end(typeof body === 'string' ? Buffer.from(body) : body);
  });
}

function redirected(request: Outgoing, status: number, location: string): Outgoing {
  const url = new URL(location, request.url);
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
  const headers = { ...request.headers };
  if (url.origin !== request.url.origin) for (const name of CREDENTIALS) delete headers[name];
  if (becomesGet) for (const name of BODY_HEADERS) delete headers[name];
  return { ...request, url, headers, ...(becomesGet && { method: 'GET', body: undefined }) };
}

function responseTo(request: Outgoing, answer: IncomingMessage, wasRedirected: boolean): Response {
  const { statusCode: status = 0, statusMessage: statusText = '', rawHeaders } = answer;
  const hasBody = request.method !== 'HEAD' && !BODILESS.includes(status);
  if (!hasBody) answer.resume();
  const response = new Response(hasBody ? bodyOf(request, answer) : null, { status, statusText });
  for (let at = 0; at < rawHeaders.length; at += 2) {
    response.headers.append(rawHeaders[at] ?? '', rawHeaders[at + 1] ?? '');
  }
  return Object.defineProperties(response, {
    url: { value: request.url.href.replace(/#.*/, '') },
    redirected: { value: wasRedirected },
  });
}

/** Each chunk holds all that has arrived, however many pieces the server wrote it in. */
function bodyOf(request: Outgoing, answer: IncomingMessage): ReadableStream<Uint8Array> {
  const decoder = DECODERS.get(answer.headers['content-encoding']?.toLowerCase() ?? '');
  const source: Readable = decoder ? pipeline(answer, decoder(), () => {}) : answer;
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        try {
          const { done, value } = await chunks.next();
          request.signal?.throwIfAborted();
          if (done) controller.close();
          else controller.enqueue(value);
        } catch (cause) {
          throw failure('terminated', cause, request);
        }
      },
      cancel: () => void source.destroy(),
    },
    READ_AHEAD,
  );
}

function failure(message: string, cause: unknown, { signal }: Outgoing): unknown {
  return signal?.aborted ? signal.reason : new TypeError(message, { cause });
}
