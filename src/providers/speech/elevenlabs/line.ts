import { z } from 'zod';
import { onAbort } from '../../../base/abort.ts';
import type { Ms } from '../../../base/clock.ts';
import type { CompereError } from '../../../base/errors.ts';
import { Channel } from '../../../base/flow.ts';
import { KeptSocket } from '../remote/kept-socket.ts';
import type { SpeechServer } from '../remote/server.ts';

/** ElevenLabs hangs up past five at once, and the keep-alive may count as one. */
const MOST_CONTEXTS = 4;
const KEEP_ALIVE = { every: 15_000, message: JSON.stringify({ text: '' }) };
/** A phrase that gets nothing for this long is tried on a new connection, once. */
const PATIENCE: Ms = 8000;
/** Eight minutes of speech, in base64. */
const MOST_CHARACTERS = 32 * 2 ** 20;

const Alignment = z.object({
  chars: z.array(z.string()).default([]),
  charStartTimesMs: z.array(z.number()).default([]),
  charDurationsMs: z.array(z.number()).default([]),
});
export type Alignment = z.infer<typeof Alignment>;

const Message = z.object({
  contextId: z.string().nullish(),
  audio: z.string().nullish(),
  alignment: Alignment.nullish().catch(undefined),
  normalizedAlignment: Alignment.nullish().catch(undefined),
  // ElevenLabs' own SDK spells this in both ways.
  isFinal: z.boolean().nullish(),
  is_final: z.boolean().nullish(),
  error: z.string().nullish(),
  message: z.string().nullish(),
});
export type Message = z.infer<typeof Message>;

/** One phrase. It keeps its place until ElevenLabs is done with it, even if nobody listens any more. */
interface Context {
  text: string;
  replies: Channel<Message>;
  received: number;
  isWanted: boolean;
  hasStalled?: boolean;
  stopWatching?(): void;
}

/** One multi-context socket, on which each phrase is a context of its own. */
export class Line {
  readonly #server: SpeechServer;
  readonly #socket: KeptSocket;
  readonly #contexts = new Map<string, Context>();
  #lastId = 0;

  constructor(server: SpeechServer, signal: AbortSignal) {
    this.#server = server;
    this.#socket = new KeptSocket(
      server,
      {
        keepAlive: KEEP_ALIVE,
        onOpen: () => {
          for (const [id, context] of this.#contexts) this.#ask(id, context);
        },
        onMessage: (message) => this.#take(message),
        onLoss: (error, willRetry) => this.#lose(error, willRetry),
      },
      signal,
    );
    onAbort(signal, () => this.#lose(signal.reason, false));
  }

  get hasRoom(): boolean {
    return this.#contexts.size < MOST_CONTEXTS;
  }

  async *say(text: string, signal: AbortSignal): AsyncGenerator<Message> {
    const id = `phrase-${++this.#lastId}`;
    const context: Context = { text, replies: new Channel(), received: 0, isWanted: true };
    this.#contexts.set(id, context);
    this.#watch(id, context);
    this.#socket.wake();
    this.#ask(id, context);
    const stop = onAbort(signal, () => context.replies.fail(signal.reason));
    try {
      yield* context.replies;
    } finally {
      stop();
      context.isWanted = false;
      context.replies.close();
      if (!this.#socket.isOpen) this.#end(id);
    }
  }

  /** A context that is closed while it flushes finishes first, and then says so. */
  #ask(context_id: string, { text }: Context): void {
    for (const step of [{ text: ' ' }, { text: `${text} `, flush: true }, { close_context: true }]) {
      this.#socket.send(JSON.stringify({ ...step, context_id }));
    }
  }

  #take(json: unknown): void {
    const { data: message } = Message.safeParse(json);
    if (message?.error) throw this.#complaint(message.error, message.message ?? '');
    const id = message?.contextId ?? '';
    const context = this.#contexts.get(id);
    if (!message || !context) return;
    context.received += message.audio?.length ?? 0;
    if (context.received > MOST_CHARACTERS) throw this.#server.failure('sent far too much sound');
    context.replies.push(message);
    if (message.isFinal || message.is_final) this.#end(id);
    else this.#watch(id, context);
  }

  #complaint(error: string, detail: string): CompereError {
    const code = /auth|api_key/.test(error) ? 'unauthorized' : 'failed';
    return this.#server.failure(`said ${error}: ${detail}`, code, /timeout|max_active/.test(error));
  }

  #watch(id: string, context: Context): void {
    context.stopWatching?.();
    context.stopWatching = this.#server.clock.after(PATIENCE, () => {
      if (context.hasStalled) return this.#end(id, this.#server.failure('sent no sound', 'timeout', true));
      context.hasStalled = true;
      this.#watch(id, context);
      this.#socket.redial();
    });
  }

  /** A phrase that has begun to sound cannot be asked for again. */
  #lose(error: unknown, willRetry: boolean): void {
    for (const [id, { received, isWanted }] of this.#contexts) {
      if (!willRetry || received > 0 || !isWanted) this.#end(id, error);
    }
  }

  #end(id: string, error?: unknown): void {
    const context = this.#contexts.get(id);
    this.#contexts.delete(id);
    context?.stopWatching?.();
    if (error) context?.replies.fail(error);
    else context?.replies.close();
  }
}
