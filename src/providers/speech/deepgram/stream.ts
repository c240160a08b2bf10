import { z } from 'zod';
import { onAbort } from '../../../base/abort.ts';
import type { Ms } from '../../../base/clock.ts';
import type { Dictation, Pcm } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { KeptSocket } from '../remote/kept-socket.ts';
import type { SpeechServer } from '../remote/server.ts';
import { type Result, Utterance } from './utterance.ts';

/** Deepgram hangs up after ten seconds of nothing. */
const KEEP_ALIVE = { every: 4000, message: JSON.stringify({ type: 'KeepAlive' }) };
const FINALIZE = JSON.stringify({ type: 'Finalize' });
/** Deepgram does not promise to answer Finalize. After this, an interim result will do. */
const PATIENCE: Ms = 1500;
const LONGEST_WAIT: Ms = 6000;

const Word = z.object({
  word: z.string(),
  punctuated_word: z.string().optional(),
  start: z.number(),
  end: z.number(),
});

const Results = z.object({
  type: z.literal('Results'),
  start: z.number(),
  duration: z.number(),
  is_final: z.boolean().default(false),
  channel: z.object({
    alternatives: z.array(z.object({ transcript: z.string(), words: z.array(Word).default([]) })),
  }),
});

interface Waiter {
  check(): void;
  fail(error: unknown): void;
}

/** One microphone's connection. Only utterances are sent, so the silence between them costs nothing. */
export class DeepgramStream {
  readonly #server: SpeechServer;
  readonly #socket: KeptSocket;
  readonly #waiters = new Set<Waiter>();
  #utterance: Utterance | undefined;
  /** Samples sent on this connection, which are what Deepgram's times count. */
  #sent = 0;

  constructor(server: SpeechServer, signal: AbortSignal) {
    this.#server = server;
    this.#socket = new KeptSocket(
      server,
      {
        keepAlive: KEEP_ALIVE,
        onOpen: () => this.#catchUp(),
        onMessage: (message) => this.#take(message),
        onLoss: (error, willRetry) => {
          if (!willRetry) for (const waiter of this.#waiters) waiter.fail(error);
        },
      },
      signal,
    );
  }

  dictate(onWords: (text: string) => void): Dictation {
    const utterance = (this.#utterance = new Utterance(this.#sent, onWords));
    this.#socket.wake();
    return {
      push: (frame) => {
        if (this.#utterance !== utterance) return;
        utterance.add(frame);
        this.#send(frame.samples);
      },
      words: (signal) => this.#words(utterance, signal),
      end: () => {
        if (this.#utterance !== utterance) return;
        this.#utterance = undefined;
        // Closed off now, its audio cannot colour the next utterance.
        if (!utterance.isFinalTo(utterance.end)) this.#socket.send(FINALIZE);
      },
    };
  }

  async #words(utterance: Utterance, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    if (utterance.isFinalTo(utterance.voiceEnd)) return utterance.text;
    this.#socket.wake();
    this.#socket.send(FINALIZE);

    const { clock } = this.#server;
    const undo: (() => void)[] = [];
    let isOverdue = false;
    return new Promise<string>((resolve, fail) => {
      const check = () => {
        const { voiceEnd } = utterance;
        const isKnown = utterance.isFinalTo(voiceEnd) || (isOverdue && utterance.isGuessedTo(voiceEnd));
        if (isKnown) resolve(utterance.text);
        return isKnown;
      };
      const waiter = { check, fail };
      this.#waiters.add(waiter);
      undo.push(
        () => this.#waiters.delete(waiter),
        onAbort(signal, () => fail(signal.reason)),
        clock.after(PATIENCE, () => {
          isOverdue = true;
          if (!check()) this.#socket.redial();
        }),
        clock.after(LONGEST_WAIT, () => fail(this.#server.failure('sent no transcript', 'timeout', true))),
      );
    }).finally(() => {
      for (const step of undo) step();
    });
  }

  #catchUp(): void {
    this.#sent = 0;
    for (const samples of this.#utterance?.restart() ?? []) this.#send(samples);
    if (this.#waiters.size > 0) this.#socket.send(FINALIZE);
  }

  #send(samples: Pcm): void {
    // To Deepgram, an empty message ends the stream.
    if (samples.length === 0) return;
    this.#sent += samples.length;
    this.#socket.send(new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength));
  }

  #take(message: unknown): void {
    const { data } = Results.safeParse(message);
    if (data) this.#utterance?.take(toResult(data));
    for (const waiter of this.#waiters) waiter.check();
  }
}

function toResult({ start, duration, is_final, channel }: z.infer<typeof Results>): Result {
  const place = (seconds: number) => Math.round(seconds * MICROPHONE_RATE);
  const { transcript = '', words = [] } = channel.alternatives[0] ?? {};
  return {
    start: place(start),
    end: place(start + duration),
    isFinal: is_final,
    text: transcript.trim(),
    words: words.map((word) => ({
      text: word.punctuated_word ?? word.word,
      middle: place((word.start + word.end) / 2),
    })),
  };
}
