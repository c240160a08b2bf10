import type { Ms } from '../../base/clock.ts';
import { CompereError, type ErrorCode } from '../../base/errors.ts';
import { isObject, parseJson } from '../../base/json.ts';
import type { RemoteModelChoice } from '../../config/agent.ts';

/** What a provider said went wrong, whether by status, in its stream, or by not answering. */
export interface Fault {
  status: number | undefined;
  /** For people. It may still hold the key. */
  message: string;
  /** All that was said, codes included, to match against. */
  detail: string;
  /** The network's error code, if the fault was there. */
  network: string | undefined;
  retryAfter: Ms | undefined;
}

const LONGEST_QUOTE = 300;
const LONGEST_DETAIL = 4000;
const CONTEXT_TOO_LONG =
  /context[ _](length|window|size)|(prompt|input) is too long|input token count|too many (input )?tokens[^,]|reduce the length/i;

export function readFault(error: unknown): Fault {
  const fields = isObject(error) ? error : { message: String(error) };
  const body = typeof fields.responseBody === 'string' ? fields.responseBody : '';
  const headers = isObject(fields.responseHeaders) ? fields.responseHeaders : {};
  const status = [fields.statusCode, fields.code].find((code) => typeof code === 'number' && code >= 400);
  const message = messageIn(parseJson(body)) ?? messageIn(fields) ?? body;
  const retryAfter = Number(headers['retry-after-ms']) || Number(headers['retry-after']) * 1000;
  return {
    status: typeof status === 'number' ? status : undefined,
    message,
    detail: `${fields.type ?? ''} ${fields.code ?? ''} ${message} ${body}`.slice(0, LONGEST_DETAIL),
    network: networkCode(error),
    retryAfter: retryAfter || undefined,
  };
}

function messageIn(said: unknown): string | undefined {
  if (Array.isArray(said)) return messageIn(said[0]);
  if (isObject(said)) return messageIn(said.error) ?? messageIn(said.message) ?? messageIn(said.detail);
  return typeof said === 'string' && said ? said : undefined;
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
    remedy: 'Start a new conversation, offer fewer tools, or use a model with a larger context.',
  },
  {
    applies: ({ status, detail }) =>
      status === 404 || /model_not_found|model identifier is invalid/i.test(detail),
    code: 'refused',
    cause: 'was not found',
    remedy: "Check the model's name and the server's address.",
  },
  {
    // Groq reports a call that its model garbled as a bad request, but another try may succeed.
    applies: ({ status = 500, detail }) => status < 500 && status !== 408 && !/tool_use_failed/.test(detail),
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
  const said = quote(fault, choice) || `HTTP ${fault.status}`;
  return new CompereError(code, `${name ?? 'The model server'} ${cause}: "${said}".`, {
    remedy: isOllama && fault.status === 404 ? `Run \`ollama pull ${choice.name}\`.` : remedy,
    retryable,
  });
}

/** The provider's own words, short and without secrets. */
export function quote({ message }: Fault, { apiKey, aws }: RemoteModelChoice): string {
  let text = message;
  for (const secret of [apiKey, aws?.accessKeyId, aws?.secretAccessKey, aws?.sessionToken]) {
    if (secret) text = text.replaceAll(secret, '[key]');
  }
  // OpenAI quotes both ends of a wrong key, with stars between.
  return text
    .slice(0, LONGEST_QUOTE)
    .replace(/\S*\*{4,}\S*/g, '[key]')
    .replace(/\s+/g, ' ')
    .replace(/[. ]+$/, '');
}
