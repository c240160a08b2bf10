import { CompereError, type ErrorCode } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import type { RemoteModelChoice } from '../../config/agent.ts';
import { messageIn, quote } from '../complaints.ts';
import { type Advice, isPassing } from '../retries.ts';
import { bodyOf } from './streams.ts';

/** What a provider said went wrong, whether by status, in its stream, or by not answering. */
export interface Fault extends Advice {
  status: number | undefined;
  /** For people. It may still hold the key. */
  message: string;
  /** All that was said, codes included, to match against. */
  detail: string;
  /** The network's error code, if the fault was there. */
  network: string | undefined;
}

const MOST_CALLS = 128;
const LONGEST_DETAIL = 4000;
const CONTEXT_TOO_LONG =
  /context[ _](length|window|size)|(prompt|input) is too long|input token count|too many (input )?tokens[^,]|reduce the length/i;

/** A response that is an error, in the shape that the SDK throws. */
export async function refusalIn(response: Response, signal: AbortSignal): Promise<object> {
  const responseHeaders = Object.fromEntries(response.headers);
  return { statusCode: response.status, responseHeaders, responseBody: await bodyOf(response, signal) };
}

export function tooMuch(limit: string): CompereError {
  return new CompereError('failed', `The model sent more than ${limit} in one reply.`, {
    remedy: 'Ask for less at a time, or set max_llm_tokens.',
  });
}

export function checkCallCount(count: number): void {
  if (count > MOST_CALLS) throw tooMuch(`${MOST_CALLS} calls`);
}

export function readFault(error: unknown): Fault {
  const fields = isObject(error) ? error : { message: error };
  const body = typeof fields.responseBody === 'string' ? fields.responseBody : '';
  const status = [fields.statusCode, fields.code].find((code) => typeof code === 'number' && code >= 400);
  const message = messageIn(body) ?? messageIn(fields) ?? '';
  const said = [fields.type, fields.code, message, body].filter((part) => typeof part === 'string');
  return {
    status: typeof status === 'number' ? status : undefined,
    message,
    detail: said.join(' ').slice(0, LONGEST_DETAIL),
    network: networkCode(error),
    headers: isObject(fields.responseHeaders) ? fields.responseHeaders : {},
    body,
  };
}

function networkCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (
    'code' in error &&
    /^(E[A-Z]+|EAI_\w+|ERR_(SSL|TLS)\w+|UND_ERR_\w+|\w*CERT\w*)$/.test(String(error.code))
  )
    return String(error.code);
  return (
    networkCode(error.cause) ?? (/fetch failed|^Cannot connect/.test(error.message) ? 'no answer' : undefined)
  );
}

export function isOverContext({ status, detail }: Fault): boolean {
  return status === 413 || CONTEXT_TOO_LONG.test(detail);
}

interface Diagnosis {
  applies(fault: Fault): boolean;
  code: ErrorCode;
  cause: string;
  remedy: string;
  retryable?: true;
}

/** The first that applies is the one given. */
const DIAGNOSES: Diagnosis[] = [
  {
    applies: ({ status, detail }) =>
      status === 401 || /api.key.(not.valid|invalid)|(invalid|incorrect).api.key/i.test(detail),
    code: 'unauthorized',
    cause: 'did not accept the key',
    remedy: 'Check the key in its variable, or api_key in the settings.',
  },
  {
    applies: ({ status }) => status === 403,
    code: 'unauthorized',
    cause: 'denied access',
    remedy: 'Check the key, and that its account may use this model.',
  },
  {
    applies: ({ status, detail }) => status === 402 || /insufficient_quota|credit balance/i.test(detail),
    code: 'refused',
    cause: 'says that the account is out of credit',
    remedy: 'Add credit to it, or choose another model.',
  },
  {
    // Groq and OpenAI call this a rate limit, but no wait makes room for it.
    applies: ({ detail }) => /request too large.*tokens per min/i.test(detail),
    code: 'refused',
    cause: 'allows this account fewer tokens in a minute than one request takes',
    remedy: 'Lower context_tokens or max_llm_tokens, offer fewer tools, or have the limit raised.',
  },
  {
    applies: ({ status, detail }) => status === 429 || /rate.limit|throttl|too many requests/i.test(detail),
    code: 'refused',
    cause: 'is over its rate limit',
    remedy: 'Wait a moment, or have the limit raised.',
    retryable: true,
  },
  {
    applies: isOverContext,
    code: 'refused',
    cause: 'found the conversation too long for its context',
    remedy: 'Start a new conversation, lower context_tokens, offer fewer tools, or use a larger context.',
  },
  {
    applies: ({ detail }) => /content_filter|invalid_prompt/.test(detail),
    code: 'refused',
    cause: 'was stopped by its content filter',
    remedy: 'Ask in another way.',
  },
  {
    applies: ({ detail }) => /no endpoints.*data policy/i.test(detail),
    code: 'refused',
    cause: 'is served only by providers that may keep or train on what is said',
    remedy: 'Choose another model.',
  },
  {
    applies: ({ status, detail }) =>
      status === 404 || /model_not_found|model identifier is invalid|unexpected endpoint/i.test(detail),
    code: 'refused',
    cause: 'was not found',
    remedy: "Check the model's name and the server's address.",
  },
  {
    // Groq reports a call that its model garbled as a bad request, but another try may succeed.
    applies: ({ status = 500, detail }) => !isPassing(status) && !/tool_use_failed/.test(detail),
    code: 'refused',
    cause: 'refused the request',
    remedy: 'Check the settings for this model, and that it can use tools.',
  },
];
const UNDIAGNOSED = {
  code: 'failed',
  cause: 'failed',
  remedy: "Try again, and check the provider's status or log if it goes on.",
  retryable: true,
} as const;

interface Source {
  choice: RemoteModelChoice;
  baseUrl: string;
  /** As `provider/name`, once that is known. */
  name?: string;
}

/** The original error is not kept as the cause, since a provider may have echoed the key in it. */
export function describeFailure(fault: Fault, { choice, baseUrl, name }: Source): CompereError {
  const isOllama = choice.provider === 'ollama';
  if (fault.network && !fault.status) {
    const start = isOllama ? 'Start it with `ollama serve`' : 'Check that it is running';
    const message = `The connection to the model server at ${new URL(baseUrl).origin} failed (${fault.network}).`;
    return new CompereError('unreachable', message, {
      remedy: `${start}, and check the address.`,
      retryable: true,
    });
  }
  const {
    code,
    cause,
    remedy,
    retryable = false,
  } = DIAGNOSES.find(({ applies }) => applies(fault)) ?? UNDIAGNOSED;
  const said = quote(fault.message, choice) || (fault.status ? `HTTP ${fault.status}` : 'no reason');
  return new CompereError(code, `${name ?? 'The model server'} ${cause}: "${said}".`, {
    remedy: isOllama && fault.status === 404 ? `Run \`ollama pull ${choice.name}\`.` : remedy,
    retryable,
  });
}
