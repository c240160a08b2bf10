import { createParser } from 'eventsource-parser';
import { until } from '../../../base/abort.ts';
import type { Fetch } from '../../../base/http.ts';
import { type JsonObject, parseJson } from '../../../base/json.ts';
import { refusalIn, tooMuch } from '../failures.ts';
import { chunksOf } from '../streams.ts';
import type { Wire } from '../types.ts';
import { ChatReply, DONE } from './reply.ts';
import { chatRequest } from './request.ts';

/** A reply of 100,000 tokens takes about half of this. */
const MOST_MEGABYTES = 64;

interface Server {
  url: string;
  headers: Record<string, string>;
  fetch: Fetch;
  /** Added to the body of every request. */
  fields?: JsonObject;
}

/**
 * Speaks Chat Completions. The AI SDK is not used for it, since that holds every call back until the
 * stream ends, and drops the calls that it cannot place.
 */
export function chatWire(model: string, { url, headers, fetch, fields }: Server): Wire {
  return async function* (request, signal) {
    const body = JSON.stringify({ ...chatRequest(model, request), ...fields });
    const init = {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body,
      signal,
    };
    const response = await until(fetch(url, init), signal);
    if (!response.ok) throw await refusalIn(response, signal);
    const reply = new ChatReply(new Set(request.tools.map(({ name }) => name)));
    for await (const events of eventsOf(response, signal)) yield reply.take(events);
    yield reply.end();
  };
}

/** The data of the events that arrive together. */
async function* eventsOf({ body }: Response, signal: AbortSignal): AsyncGenerator<string[]> {
  const events: string[] = [];
  const parser = createParser({
    onEvent: ({ data }) => data.trim() && events.push(data.trim()),
    // Older llama.cpp servers send an error in a field of that name, and then end as if all were well.
    onError: ({ field, value }) => field === 'error' && events.push(`{"error":${value}}`),
  });
  const decoder = new TextDecoder();
  let received = 0;
  /** All of the body, for as long as it has held no event. */
  let plain: string | undefined = '';
  for await (const bytes of chunksOf(body, signal)) {
    if ((received += bytes.length) > MOST_MEGABYTES * 2 ** 20) throw tooMuch(`${MOST_MEGABYTES} MB`);
    const text = decoder.decode(bytes, { stream: true });
    parser.feed(text);
    plain = plain === undefined || events.length > 0 ? undefined : plain + text;
    if (events.length > 0) yield events.splice(0);
  }
  // LM Studio answers a wrong path with 200 and an error, and some servers do not stream.
  if (plain && /^\s*[{<]/.test(plain)) return yield [plain];
  // The last event may lack its blank line, or have been cut short.
  parser.feed('\n\n');
  yield events.filter((data) => data === DONE || parseJson(data));
}
