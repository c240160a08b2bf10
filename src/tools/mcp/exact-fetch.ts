import type { Fetch } from '../../base/http.ts';
import { quoteLongNumbers } from '../../base/json.ts';
import { unmarked } from '../long-numbers.ts';

/** The client library writes and parses JSON itself, so long numbers are mended on either side of it. */
export function withExactNumbers(fetch: Fetch): Fetch {
  return async (input, init) => {
    const sent = typeof init?.body === 'string' ? { ...init, body: unmarked(init.body) } : init;
    const response = await fetch(input, sent);
    if (!response.ok || !response.body) return response;
    return new Response(response.body.pipeThrough(quotingLines()), response);
  };
}

/** No string or number of JSON spans two lines, so a body and a stream of events can both be read by the line. */
function quotingLines(): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new TextDecoder();
  let unfinished = '';
  const quoted = (lines: string) =>
    Buffer.from(
      lines.replace(/[^\r\n]+/g, (line) => (line.startsWith('id:') ? line : quoteLongNumbers(line))),
    );
  return new TransformStream({
    transform(bytes, controller) {
      const text = decoder.decode(bytes, { stream: true });
      const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
      if (end > 0) controller.enqueue(quoted(unfinished + text.slice(0, end)));
      unfinished = end > 0 ? text.slice(end) : unfinished + text;
    },
    flush: (controller) => controller.enqueue(quoted(unfinished)),
  });
}
