import { buffer } from 'node:stream/consumers';
import type { Clock } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import { atMost } from '../base/flow.ts';
import { AddressRefused, type Fetch, REDIRECTS } from '../base/http.ts';
import { isObject, type JsonObject, parseJson, quoteLongNumbers } from '../base/json.ts';
import { redact } from '../base/redaction.ts';
import type { WebhookEntry } from '../config/agent.ts';
import { secretsOf } from '../config/secrets.ts';
import type { Visitor } from '../config/visitor.ts';
import { METADATA_KEY } from '../config/webhooks.ts';
import { ServerFault } from './failures.ts';
import { unmarked } from './long-numbers.ts';
import { excerpt, networkFault, Undelivered } from './mcp/faults.ts';
import { policyOf, type ToolResult, type ToolSource } from './source.ts';

export interface WebhookContext {
  fetch: Fetch;
  /** The conversation's id, which the webhook is told. */
  conversation: string;
  /** The agent's name, which the webhook is told. */
  agent: string;
  visitor?: Pick<Visitor, 'id' | 'name'>;
  clock: Clock;
}

const LARGEST_REPLY = 10 * 1024 * 1024;
const MOST_REDIRECTS = 5;
const LONGEST_EXCERPT = 1000;
const MAY_HAVE_RUN = 'It is unknown whether the call took effect.';

/** One tool that is an HTTP POST in UNITH's format. A call is never sent again, since it may have run. */
export function webhookSource(entry: WebhookEntry, context: WebhookContext): ToolSource {
  const tools = [
    { name: entry.name, description: entry.description, inputSchema: entry.parameters, readOnly: false },
  ];
  const secrets = secretsOf(entry);
  return {
    name: 'webhook',
    identity: entry.url,
    policy: policyOf(entry),
    settled: Promise.resolve(),
    fault: undefined,
    instructions: undefined,
    tools: async () => tools,
    async call(_tool, args, { signal }) {
      const body = unmarked(JSON.stringify({ ...args, [METADATA_KEY]: metadata(context) }));
      try {
        return await resultOf(await post(entry, body, context.fetch, signal), new URL(entry.url));
      } catch (error) {
        signal.throwIfAborted();
        throw connectionFailure(error, new URL(entry.url));
      }
    },
    secrets: () => secrets,
    close: async () => {},
  };
}

/** UNITH's fields, so that a workflow that reads them finds them. Compere has no organisations. */
function metadata({ conversation, agent, visitor, clock }: WebhookContext): JsonObject {
  return {
    session_id: conversation,
    user_id: visitor?.id ?? conversation,
    username: visitor?.name ?? 'anonymous',
    org_id: 'compere',
    public_org_id: 'compere',
    head_id: agent,
    public_head_id: agent,
    timestamp: new Date(clock.now()).toISOString().replace(/\.\d+/, ''),
    request_metadata: { essential: { device_info: {} } },
  };
}

/** Follows redirects by hand, because `fetch` would carry every header but Authorization to another origin. */
async function post(entry: WebhookEntry, body: string, send: Fetch, signal: AbortSignal): Promise<Response> {
  let url = new URL(entry.url);
  let request: RequestInit = { method: 'POST', body };
  const headers = new Headers(entry.headers);
  if (!headers.has('content-type')) headers.set('content-type', 'application/json');
  let hasLeftOrigin = false;

  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const sent = send(url, { ...request, headers: hasLeftOrigin ? {} : headers, redirect: 'manual', signal });
    const response = await sent.catch((error) => {
      throw connectionFailure(error, url, redirects === 0);
    });
    const location = response.headers.get('location');
    if (!REDIRECTS.includes(response.status) || !location)
      return request.body ? response : unlessPage(response);
    await response.body?.cancel();

    const next = new URL(location, url);
    hasLeftOrigin ||= next.origin !== url.origin;
    // 302 and 303 point to the result of a call that has run, as Google Apps Script's do.
    if (response.status === 302 || response.status === 303) request = { method: 'GET' };
    if (!/^https?:$/.test(next.protocol) || (hasLeftOrigin && request.body)) {
      throw new ServerFault(
        'refused',
        `The webhook has moved to ${next.origin}, and the call was not sent there.`,
        {
          mayHaveRun: !request.body,
          remedy: "Put the new address in the webhook's url.",
        },
      );
    }
    url = next;
  }
  throw unknownOutcome(`The webhook redirected more than ${MOST_REDIRECTS} times.`);
}

/** A redirect that ends at a web page is most often a sign-in form, whose 200 is no success. */
async function unlessPage(response: Response): Promise<Response> {
  if (response.ok && mediaTypeOf(response) !== 'text/html') return response;
  await response.body?.cancel();
  throw unknownOutcome(
    'The webhook redirected to a web page or an error, not a result.',
    'Check its url, and that it asks for no sign-in.',
  );
}

function mediaTypeOf(response: Response): string {
  return response.headers.get('content-type')?.split(';')[0]?.trim().toLowerCase() ?? '';
}

async function resultOf(response: Response, url: URL): Promise<ToolResult> {
  const bytes = await readBounded(response);
  const mediaType = mediaTypeOf(response);
  if (response.ok && /^(image|audio|video)\//.test(mediaType)) {
    return { ok: true, content: [{ type: 'binary', mediaType, data: bytes.toString('base64') }] };
  }
  const text = new TextDecoder().decode(bytes).trim();
  if (!response.ok) throw httpFailure(response, mediaType === 'text/html' ? '' : text, url);

  const reply = parseJson(quoteLongNumbers(text));
  // UNITH's reply is {"result": ...}. Anything beside it, such as an error or a status, must not be lost.
  const result = isObject(reply) && Object.keys(reply).join() === 'result' ? reply.result : reply;
  if (typeof result === 'string') return success(result);
  const whole = success(result === reply || typeof result === 'number' ? text : JSON.stringify(result));
  return typeof result === 'object' && result !== null
    ? { ...whole, structured: result, isPrivate: true }
    : whole;
}

function success(text: string): ToolResult {
  return {
    ok: true,
    content: [{ type: 'text', text: text || 'The webhook accepted the call and sent no reply.' }],
  };
}

function readBounded({ body }: Response): Promise<Buffer> {
  const tooMuch = () =>
    new ServerFault('failed', 'The webhook took the call, but its reply is larger than 10 MB.', {
      mayHaveRun: true,
      remedy: 'Have it send less, or a link.',
    });
  return buffer(atMost(LARGEST_REPLY, body, tooMuch));
}

function httpFailure({ status, statusText }: Response, text: string, url: URL): CompereError {
  // For many services the path is the only secret, and their errors quote it.
  const places = [url.host, url.pathname.slice(1), url.pathname.split('/').at(-1) ?? ''];
  const said = text && ` It said: ${excerpt(redact(text, places.filter(isHardToGuess)), LONGEST_EXCERPT)}`;
  const answer = `HTTP ${status} ${statusText}`.trim();
  if (status >= 500)
    return new ServerFault('failed', `The webhook failed (${answer}). ${MAY_HAVE_RUN}${said}`, {
      mayHaveRun: true,
    });
  if (status === 401 || status === 403) {
    return new ServerFault('unauthorized', `The webhook refused our credentials (${answer}).${said}`, {
      mayHaveRun: false,
      remedy: 'Check its api_key and headers.',
    });
  }
  // This is how a webhook says that a slot is taken or a date is wrong, which the model needs to know.
  return new CompereError('refused', `The webhook refused the call (${answer}).${said}`);
}

/** One plain word, such as "book", is as likely to be part of what the webhook has to say. */
function isHardToGuess(text: string): boolean {
  return !/^[a-z]{0,12}$/.test(text);
}

function unknownOutcome(problem: string, remedy?: string): ServerFault {
  return new ServerFault('failed', `${problem} ${MAY_HAVE_RUN}`, { mayHaveRun: true, remedy });
}

function connectionFailure(error: unknown, url: URL, isFirstRequest = false): CompereError {
  if (error instanceof CompereError && !(error instanceof AddressRefused)) return error;
  const fault = networkFault(error, url);
  const mayHaveRun = !isFirstRequest || !(fault instanceof Undelivered);
  const message = `${fault.message} ${mayHaveRun ? MAY_HAVE_RUN : 'The call was not sent.'}`;
  return new ServerFault(fault.code, message, { mayHaveRun, remedy: fault.remedy });
}
