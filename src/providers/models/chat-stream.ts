import type { Fetch } from '../../base/http.ts';

/** An event whose delta is text and no more: what comes before the text, the text as JSON, and the rest. */
const TEXT_EVENT =
  /^(data: ?\{[^{]*\{[^{]*"delta": ?\{(?:"role": ?"assistant", ?)?"content": ?")([^"\\]*(?:\\.[^"\\]*)*)("\}.*)$/;
const FINISH_REASON = /"finish_reason":\s*"\w/;
const DONE = /^data: ?\[DONE\]/m;
const STOP = 'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\n';

/**
 * Readies a Chat Completions stream for the SDK, which spends its time by the event, and which cannot tell
 * a stream that was cut off from one that ends in `[DONE]` without a finish reason.
 */
export function withTidyChatStream(fetch: Fetch): Fetch {
  return async (input, init) => {
    const response = await fetch(input, init);
    return response.ok && response.body ? new Response(tidied(response.body), response) : response;
  };
}

/** It works in Latin-1, where a character is a byte, so the UTF-8 within passes untouched. */
function tidied(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  let partialLine = '';
  let hasReason = false;
  return new ReadableStream({
    async pull(controller) {
      const { value } = await reader.read();
      const arrived = value ? Buffer.from(value).toString('latin1') : '\n\n';
      const end = arrived.lastIndexOf('\n') + 1;
      const lines = end > 0 ? partialLine + arrived.slice(0, end) : '';
      partialLine = end > 0 ? arrived.slice(end) : partialLine + arrived;
      hasReason ||= FINISH_REASON.test(lines);
      const ended = hasReason ? lines : lines.replace(DONE, `${STOP}$&`);
      // An event that the stream ends in the middle of is left unfinished, for the SDK to drop.
      if (value || DONE.test(lines)) controller.enqueue(Buffer.from(joinTexts(ended), 'latin1'));
      if (!value) controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

/** Makes one event of neighbours that differ only in their text. They came together, so none waits. */
function joinTexts(lines: string): string {
  const events: { before: string; text?: string; after?: string }[] = [];
  for (const event of lines.split('\n\n')) {
    const [, before = event, text, after] = TEXT_EVENT.exec(event) ?? [];
    const last = events.at(-1);
    if (text !== undefined && last?.before === before && last.after === after) last.text += text;
    else events.push({ before, text, after });
  }
  return events.map(({ before, text = '', after = '' }) => before + text + after).join('\n\n');
}
