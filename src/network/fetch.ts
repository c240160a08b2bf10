import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { onAbort } from '../base/abort.ts';
import { AddressRefused, type Fetch, REDIRECTS } from '../base/http.ts';
import { Connections } from './connections.ts';
import type { AddressGuard } from './guard.ts';

const MOST_REDIRECTS = 20;
const BODILESS = [204, 205, 304];
/** Only these go on to another origin, since any other header may hold a key. */
const HARMLESS_HEADER = /^(accept(-encoding|-language)?|content-(type|encoding)|range|user-agent)$/;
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

const peers = new WeakMap<Response, string | undefined>();

/**
 * Every request that Compere makes leaves through one of these. It behaves as Node's `fetch`, errors
 * included. Node's own cannot be told which addresses to refuse, and the `undici` package, which can,
 * is slower to load and takes twice the CPU for each request.
 */
export function createFetch(guard?: AddressGuard) {
  const connections = new Connections(guard);
  const send: Fetch = async (input, init = {}) => follow(await outgoing(input, init), connections);
  return Object.assign(send, { preconnect: (address: string) => connections.preconnect(new URL(address)) });
}

/** For the addresses that the operator gave. */
export const outboundFetch = createFetch();

/** The address that a response came from. */
export function peerOf(response: Response): string | undefined {
  return peers.get(response);
}

async function follow(first: Outgoing, connections: Connections): Promise<Response> {
  let request = first;
  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const { answer, peer } = await exchange(request, connections);
      const { statusCode = 0, headers } = answer;
      if (request.redirect === 'manual' || !REDIRECTS.includes(statusCode) || !headers.location) {
        const response = responseTo(request, answer, redirects > 0);
        peers.set(response, peer);
        return response;
      }
      answer.destroy();
      if (request.redirect === 'error') throw new Error('unexpected redirect');
      request = redirected(request, statusCode, headers.location);
    }
    throw new Error('redirect count exceeded');
  } catch (cause) {
    throw cause instanceof AddressRefused ? cause : failure('fetch failed', cause, request);
  }
}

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

function exchange({ url, method, headers, body, signal }: Outgoing, connections: Connections) {
  return new Promise<{ answer: IncomingMessage; peer: string | undefined }>((resolve, reject) => {
    signal?.throwIfAborted();
    if (url.username || url.password) throw new Error('the address holds credentials');
    const request = connections.request(url, method, headers).on('error', reject);
    request.on('response', (answer) => resolve({ answer, peer: answer.socket.remoteAddress }));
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
  const headers = Object.fromEntries(
    Object.entries(request.headers).filter(
      ([name]) => url.origin === request.url.origin || HARMLESS_HEADER.test(name),
    ),
  );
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
