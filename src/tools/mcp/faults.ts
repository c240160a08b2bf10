import { CompereError, messageOf } from '../../base/errors.ts';
import { AddressRefused } from '../../base/http.ts';
import { isObject, parseJson } from '../../base/json.ts';

/** The server is known not to have acted on the request, so a new connection may send it again. */
export class Undelivered extends CompereError {}

/** The server answered with an HTTP error. Its code is `refused` if the request was turned away. */
export class HttpFault extends CompereError {}

/** The server answered with a JSON-RPC error. */
export class RpcFault extends CompereError {
  readonly rpcCode: number;
  readonly data: unknown;

  constructor(error: { code: number; message: string; data?: unknown }) {
    super('failed', `The server reported an error: ${excerpt(error.message, 2000)}`);
    this.rpcCode = error.code;
    this.data = error.data;
  }
}

export function faultOf(error: unknown): CompereError {
  return error instanceof CompereError ? error : new CompereError('failed', excerpt(messageOf(error)));
}

export function isTimeout(error: unknown): boolean {
  return error instanceof CompereError && error.code === 'timeout';
}

export function undelivered(fault: CompereError): Undelivered {
  return new Undelivered(fault.code, fault.message, { remedy: fault.remedy });
}

/** Outside text on one line and of bounded length. It is cut between words, so no secret is halved. */
export function excerpt(text: string, length = 300): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length <= length ? line : `${line.slice(0, line.lastIndexOf(' ', length) + 1)}…`;
}

/** How servers say, with status 400, that they turned a request away unread. */
const STRANGER =
  /session[ _-]?id|(no valid|invalid|unknown|missing) session|session (not found|expired)|not initiali[sz]ed/i;
export const METHOD_NOT_FOUND = -32601;

export function statusFault(status: number, body: string, inSession: boolean): CompereError {
  const answer = parseJson(body);
  const error = isObject(answer) && isObject(answer.error) ? answer.error : {};
  const words = typeof error.message === 'string' ? error.message : body.replace(/^\s*<.*/s, '');
  if (error.code === METHOD_NOT_FOUND) return new RpcFault({ code: METHOD_NOT_FOUND, message: words });
  const message = `The server answered with HTTP ${status}${words ? `: ${excerpt(words)}` : '.'}`;
  if (inSession && (status === 404 || (status === 400 && STRANGER.test(body)))) {
    return new Undelivered('failed', `The session was lost. ${message}`);
  }
  return new HttpFault(status < 500 && status !== 408 ? 'refused' : 'failed', message);
}

/** Failures that come before any byte of a request is sent. */
const BEFORE_SENDING: [code: RegExp, what: string][] = [
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'its host name was not found'],
  [/CERT|^UNABLE_TO_VERIFY/, 'its TLS certificate is not trusted'],
  [/^ERR_SSL_WRONG_VERSION_NUMBER$/, 'it does not speak TLS'],
];

/** Names the cause of a failed fetch. */
export function networkFault(error: unknown, url: string | URL): CompereError {
  if (error instanceof AddressRefused) return undelivered(error);
  if (error instanceof CompereError) return error;
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  const { code, syscall } = isObject(cause) ? cause : {};
  const { host } = new URL(url);
  if (code === 'ECONNREFUSED') {
    return new Undelivered('refused', `The server at ${host} refused the connection.`, {
      remedy: 'Check that it is running.',
    });
  }
  const known = BEFORE_SENDING.find(([pattern]) => pattern.test(String(code)));
  // A host with several addresses fails with one error for each.
  if (known || syscall === 'connect' || cause instanceof AggregateError) {
    return new Undelivered('unreachable', `The server at ${host} is unreachable: ${known?.[1] ?? code}.`);
  }
  if (error instanceof Error && error.name === 'TimeoutError') {
    return new CompereError('timeout', `The request to ${host} timed out.`);
  }
  return new CompereError('unreachable', `The connection to ${host} broke: ${excerpt(messageOf(cause))}.`);
}
