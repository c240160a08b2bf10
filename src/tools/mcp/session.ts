import {
  Client,
  type DiscoverResult,
  type JSONRPCMessage,
  ProtocolError,
  type RequestId,
  type RequestOptions,
  type StandardSchemaV1,
  type Transport,
} from '@modelcontextprotocol/client';
import { deferred, until } from '../../base/abort.ts';
import type { Clock } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import { faultOf, RpcFault, undelivered } from './faults.ts';
import type { Link } from './link.ts';
import { CAPABILITIES, CLIENT_INFO, Probe } from './probe.ts';

/** The client would refuse a whole result for one bad item, so these are taken raw and read by us. */
const METHODS = [
  'tools/list',
  'tools/call',
  'resources/list',
  'resources/templates/list',
  'resources/read',
] as const;
export type Method = (typeof METHODS)[number];

/** The client insists on a time limit. This is the longest that a timer takes. */
const NO_LIMIT = 2 ** 31 - 1;

const PROTOCOL_META = /^(progressToken$|io\.modelcontextprotocol\/)/;

const RAW: StandardSchemaV1<unknown, JsonObject> = {
  '~standard': {
    version: 1,
    vendor: 'compere',
    validate: (value) => ({ value: isObject(value) ? value : {} }),
  },
};

/** The official client, speaking the best revision that it shares with the server, on one link. */
export class Session {
  readonly link: Link;
  readonly client = new Client(CLIENT_INFO, { capabilities: CAPABILITIES });
  /** Hears, just before the client does, of a question that came on the stream of a request. */
  onquestion: (id: unknown, during: RequestId) => void = () => {};
  /** Why it takes no more requests. */
  fault: CompereError | undefined;

  readonly #lost = deferred<CompereError>();
  readonly lost = this.#lost.promise;
  #transport: Transport | undefined;
  #probe: Probe | undefined;

  constructor(link: Link) {
    this.link = link;
    for (const method of METHODS) this.client.acceptResultType(method, 'complete');
    link.onmessage = (message, during) => {
      if (!isObject(message) || this.#probe?.take(message)) return;
      if (message.method === 'elicitation/create' && during !== undefined)
        this.onquestion(message.id, during);
      this.#transport?.onmessage?.(tidy(message));
    };
    link.onlost = (fault, answersMayCome) => {
      this.lose(fault);
      if (!answersMayCome) void this.client.close();
    };
  }

  get modern(): boolean {
    return this.client.getProtocolEra() === 'modern';
  }

  async negotiate(legacy: boolean, clock: Clock, signal: AbortSignal): Promise<void> {
    const probe = (this.#probe = legacy ? undefined : new Probe(this.link, clock));
    const discovered = await probe?.wait(signal);
    try {
      await this.#connect(discovered, signal);
    } catch (error) {
      // A slow modern server refuses the old handshake, and answers the probe after all.
      const late = discovered ? undefined : await probe?.wait(signal);
      if (!late) throw error;
      await this.#connect(late, signal);
    }
  }

  /** Has no time limit but the signal. */
  async request(
    method: Method,
    params: JsonObject,
    options: RequestOptions & { signal: AbortSignal },
  ): Promise<JsonObject> {
    if (this.fault) throw undelivered(this.fault);
    try {
      const all = { ...options, timeout: NO_LIMIT, allowInputRequired: true };
      return await this.client.request({ method, params }, RAW, all);
    } catch (error) {
      throw this.#explain(error, options.signal);
    }
  }

  lose(fault: CompereError): void {
    this.fault ??= fault;
    this.#probe?.end();
    this.#lost.resolve(fault);
  }

  async close(): Promise<void> {
    this.lose(new CompereError('failed', 'The connection was closed.'));
    await this.client.close();
    await this.link.close();
  }

  async #connect(discover: DiscoverResult | undefined, signal: AbortSignal): Promise<void> {
    if (this.fault) throw this.fault;
    const { link } = this;
    // The client closes its transport when a handshake fails, but the link must outlive that.
    const transport: Transport = {
      hasPerRequestStream: link.kind === 'streamable-http',
      start: async () => {},
      send: (message, options) => link.send(message, options),
      setProtocolVersion: (version) => link.setProtocolVersion?.(version),
      close: async () => {
        if (this.#transport !== transport) return;
        this.#transport = undefined;
        transport.onclose?.();
      },
    };
    this.#transport = transport;
    const prior = discover && ({ kind: 'modern', discover } as const);
    await until(this.client.connect(transport, { prior, timeout: NO_LIMIT }), signal).catch((error) => {
      throw this.#explain(error, signal);
    });
  }

  #explain(error: unknown, signal: AbortSignal): unknown {
    if (signal.aborted) return signal.reason;
    if (error instanceof ProtocolError) return new RpcFault(error);
    if (error instanceof CompereError || !this.fault) return faultOf(error);
    // Never `Undelivered`: that was said of another request.
    return new CompereError(this.fault.code, this.fault.message, { remedy: this.fault.remedy });
  }
}

/** Mends answers that the client would drop or refuse for a missing or stray field. */
function tidy(message: JsonObject): JSONRPCMessage {
  if ('method' in message) return message as JSONRPCMessage;
  const { id, error } = message;
  if (error) {
    const { code, message: text = error, data } = isObject(error) ? error : ({} as JsonObject);
    const whole = { code: Number.isInteger(code) ? code : -32603, message: String(text), data };
    return { jsonrpc: '2.0', id, error: whole } as JSONRPCMessage;
  }
  const { _meta, ...result } = isObject(message.result) ? message.result : ({} as JsonObject);
  // An app may need what its server put here, but the client checks the protocol's own keys strictly.
  const meta = Object.entries(isObject(_meta) ? _meta : {}).filter(([key]) => !PROTOCOL_META.test(key));
  if (meta.length > 0) result._meta = Object.fromEntries(meta);
  result.resultType ??= 'complete';
  if ('protocolVersion' in result) {
    result.capabilities ??= {};
    result.instructions ??= undefined;
    const { name = '', version = '' } = isObject(result.serverInfo) ? result.serverInfo : {};
    result.serverInfo = { name: String(name ?? ''), version: String(version) };
  }
  return { jsonrpc: '2.0', id, result } as JSONRPCMessage;
}
