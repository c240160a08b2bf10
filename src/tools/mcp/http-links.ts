import {
  type FetchLike,
  type JSONRPCMessage,
  type RequestId,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { deferred, onAbort, until } from '../../base/abort.ts';
import { CompereError } from '../../base/errors.ts';
import { withExactNumbers } from './exact-fetch.ts';
import { faultOf, statusFault, Undelivered } from './faults.ts';
import type { Link, LinkServices } from './link.ts';

const GOODBYE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

function brokenStream(): CompereError {
  return new CompereError('unreachable', 'The connection to the server broke.');
}

/**
 * Each request gets a transport of its own within the session. That tells us which call a server's
 * question belongs to, and fails a call as soon as its own stream dies.
 */
export class StreamableLink implements Link {
  readonly kind = 'streamable-http';
  onmessage: Link['onmessage'] = () => {};
  onlost: Link['onlost'] = () => {};

  readonly #url: URL;
  readonly #services: LinkServices;
  readonly #lanes = new Map<RequestId, StreamableHTTPClientTransport>();
  /** For the handshake, notifications, our answers and the server's standing stream. */
  readonly #main: StreamableHTTPClientTransport;
  #lost = false;

  constructor(url: URL, services: LinkServices) {
    this.#url = url;
    this.#services = services;
    this.#main = this.#transport(undefined, (fault) => {
      if (fault instanceof Undelivered) this.#lose(fault);
    });
    this.#main.onmessage = (message) => this.onmessage(message);
  }

  setProtocolVersion(version: string): void {
    this.#main.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage, options: TransportSendOptions = {}): Promise<void> {
    const method = 'method' in message ? message.method : undefined;
    try {
      if (method && method !== 'initialize' && 'id' in message && message.id !== undefined) {
        await this.#request(message, message.id, options);
      } else await this.#main.send(message);
    } catch (error) {
      const fault = this.#faultOf(error);
      if (fault instanceof Undelivered) this.#lose(fault);
      throw fault;
    } finally {
      if (method === 'notifications/cancelled' && 'params' in message) {
        void this.#lanes.get(message.params?.requestId as RequestId)?.close();
      }
    }
  }

  async close(): Promise<void> {
    this.#lost = true;
    // Closing aborts a goodbye that the server is slow to take.
    const cancel = this.#services.clock.after(GOODBYE_MS, () => this.#main.close());
    await this.#main.terminateSession().catch(() => {});
    cancel();
    await Promise.all([this.#main, ...this.#lanes.values()].map((transport) => transport.close()));
  }

  /** Settles when the request's stream has ended, and rejects if that brought no answer. */
  async #request(message: JSONRPCMessage, id: RequestId, options: TransportSendOptions): Promise<void> {
    const ended = deferred();
    let answered = false;
    let fault: CompereError | undefined;
    const lane = this.#transport(this.#main, (trouble) => {
      // What went undelivered is an attempt to resume. The request itself had arrived.
      if (trouble instanceof Undelivered) void lane.close();
      else if (trouble.code === 'failed') fault = trouble;
    });
    lane.onclose = ended.resolve;
    lane.onmessage = (incoming) => {
      answered ||= !('method' in incoming) && incoming.id === id;
      this.onmessage(incoming, options.relatedRequestId);
    };
    this.#lanes.set(id, lane);
    const stop = options.requestSignal && onAbort(options.requestSignal, () => lane.close());
    try {
      await lane.send(message, { headers: options.headers, onRequestStreamEnd: ended.resolve });
      if (!answered) await ended.promise;
      if (!answered) throw fault ?? brokenStream();
    } finally {
      stop?.();
      this.#lanes.delete(id);
    }
  }

  /** A lane within `session`, or else the main transport. `ontrouble` hears of streams that fail. */
  #transport(session: StreamableHTTPClientTransport | undefined, ontrouble: (fault: CompereError) => void) {
    let broken = false;
    const transport = new StreamableHTTPClientTransport(this.#url, {
      fetch: withExactNumbers(this.#services.fetch),
      sessionId: session?.sessionId,
      protocolVersion: session?.protocolVersion,
      reconnectionOptions: {
        initialReconnectionDelay: 1000,
        reconnectionDelayGrowFactor: 2,
        maxReconnectionDelay: LONGEST_PAUSE_MS,
        maxRetries: session ? 3 : Number.POSITIVE_INFINITY,
      },
      reconnectionScheduler: (reconnect, delay, attempt) => {
        const least = Math.min(50 * 2 ** attempt, LONGEST_PAUSE_MS);
        // A call's stream that broke is tried at once, to learn whether the server is still there.
        return this.#services.clock.after(session && broken ? least : Math.max(delay, least), reconnect);
      },
    });
    transport.onerror = (error) => {
      // These are the errors of a stream that had been open. Those of a send reach its caller.
      if (!/^(SSE stream disconnected|Failed to reconnect)/.test(error.message)) return;
      broken = true;
      ontrouble(this.#faultOf(error.cause));
    };
    void transport.start();
    return transport;
  }

  #faultOf(error: unknown): CompereError {
    if (error instanceof SdkHttpError) {
      const redirected = error.status >= 300 && error.status < 400;
      const body = redirected ? error.message : String(error.data.text ?? '');
      return statusFault(error.status, body, this.#main.sessionId !== undefined);
    }
    // This is how a body that was cut short fails.
    return error instanceof TypeError ? brokenStream() : faultOf(error);
  }

  #lose(fault: CompereError): void {
    if (this.#lost) return;
    this.#lost = true;
    this.onlost(fault, true);
  }
}

/** The transport of 2024-11-05: one standing stream, and an address to post to that the stream names. */
export class SseLink implements Link {
  readonly kind = 'sse';
  onmessage: Link['onmessage'] = () => {};
  onlost: Link['onlost'] = () => {};

  readonly #transport: SSEClientTransport;
  #fetchFault: unknown;

  constructor(url: URL, services: LinkServices) {
    const fetch: FetchLike = async (input, init) => {
      const response = await withExactNumbers(services.fetch)(input, init).catch((error) => {
        throw (this.#fetchFault = error);
      });
      if (response.status < 400) return response;
      throw (this.#fetchFault = statusFault(response.status, await response.text(), init?.method === 'POST'));
    };
    this.#transport = new SSEClientTransport(url, { fetch });
    this.#transport.onmessage = (message) => this.onmessage(message);
    this.#transport.onerror = (error) => {
      if (!(error instanceof SseError)) return;
      // Left alone, it would open a new stream, whose session was never initialized.
      queueMicrotask(() => this.close());
      this.onlost(brokenStream(), false);
    };
  }

  async start(signal: AbortSignal): Promise<void> {
    await until(this.#transport.start(), signal).catch((error) => {
      throw faultOf(this.#fetchFault ?? error);
    });
  }

  setProtocolVersion(version: string): void {
    this.#transport.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.#transport.send(message).catch((error) => {
      if (error instanceof Undelivered) this.onlost(error, true);
      throw faultOf(error);
    });
  }

  close(): Promise<void> {
    return this.#transport.close();
  }
}
