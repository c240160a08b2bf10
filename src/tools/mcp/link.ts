import type { JSONRPCMessage, RequestId, TransportSendOptions } from '@modelcontextprotocol/client';
import type { Clock } from '../../base/clock.ts';
import type { CompereError, Warn } from '../../base/errors.ts';
import type { Fetch } from '../../base/http.ts';

export type LinkKind = 'stdio' | 'sse' | 'streamable-http';

/** Carries messages to and from one server. Unlike the client's transports, it says why it failed. */
export interface Link {
  readonly kind: LinkKind;
  /** `during` is the `relatedRequestId` of the request on whose stream the message came, if one is known. */
  onmessage: (message: unknown, during?: RequestId) => void;
  /** The link takes no new requests. If `answersMayCome`, those already sent will settle by themselves. */
  onlost: (fault: CompereError, answersMayCome: boolean) => void;
  /** Rejects with `Undelivered` if the server cannot have acted on the message. */
  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void>;
  setProtocolVersion?(version: string): void;
  close(): Promise<void>;
}

export interface LinkServices {
  /** Adds the entry's credentials. */
  fetch: Fetch;
  clock: Clock;
  warn: Warn;
}
