import { onAbort } from '../../base/abort.ts';

const LONGEST_BODY = 4 * 2 ** 20;

/** A stream's chunks. An abort ends the wait for the next, whether or not the stream heeds it. */
export async function* chunksOf<T>(stream: ReadableStream<T> | null, signal: AbortSignal): AsyncGenerator<T> {
  if (!stream) return;
  const reader = stream.getReader();
  // A stream that has failed already rejects its cancellation too.
  onAbort(signal, () => void reader.cancel().catch(() => {}));
  for (;;) {
    const chunk = await reader.read();
    signal.throwIfAborted();
    if (chunk.done) return;
    yield chunk.value;
  }
}

/** A body as text. Of one that is too long, only the start. */
export async function bodyOf({ body }: Response, signal: AbortSignal): Promise<string> {
  let text = '';
  for await (const piece of chunksOf(body?.pipeThrough(new TextDecoderStream()) ?? null, signal)) {
    text += piece;
    if (text.length > LONGEST_BODY) break;
  }
  return text;
}
