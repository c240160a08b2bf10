import { CompereError } from '../../base/errors.ts';
import type { Fetch } from '../../base/http.ts';

export const LARGEST_MESSAGE = 64 * 2 ** 20;

export function tooLarge(): CompereError {
  return new CompereError('failed', 'The server sent a message of more than 64 MiB.');
}

/** Fails a body, or one event of a stream, that grows past the limit. */
export function withSizeLimit(fetch: Fetch): Fetch {
  return async (input, init) => {
    const response = await fetch(input, init);
    const { body, headers } = response;
    const stated = headers.has('content-encoding') ? null : headers.get('content-length');
    if (!body || (stated !== null && Number(stated) <= LARGEST_MESSAGE)) return response;
    const isStream = headers.get('content-type')?.startsWith('text/event-stream');
    const reader = body.getReader();
    let size = 0;
    const counted = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { value } = await reader.read();
        if (!value) return controller.close();
        size = isStream && endsAnEvent(value) ? 0 : size + value.length;
        if (size <= LARGEST_MESSAGE) return controller.enqueue(value);
        await reader.cancel();
        throw tooLarge();
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return new Response(counted, response);
  };
}

function endsAnEvent({ buffer, byteOffset, byteLength }: Uint8Array): boolean {
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  return bytes.includes('\n\n') || bytes.includes('\n\r\n');
}
