import type { Socket } from '../../../assets/types.ts';
import { branch } from '../../../base/abort.ts';
import { type Ms, sleep } from '../../../base/clock.ts';
import type { CompereError } from '../../../base/errors.ts';
import { parseJson } from '../../../base/json.ts';
import type { SpeechServer } from './server.ts';

/** The waits before each new try. After the last, nothing is tried until the socket is needed. */
const RETRY_DELAYS: Ms[] = [0, 250, 1000];
/** A connection that lasted this long starts the list again. */
const SOUND_AFTER: Ms = 5000;

interface Keeper {
  /** Sent whenever nothing else has been for a while. */
  keepAlive?: { every: Ms; message: string };
  /** Called for each new connection. What was sent while there was none is lost. */
  onOpen(): void;
  /** Throwing drops the connection. */
  onMessage(message: unknown): void;
  onLoss(error: CompereError, willRetry: boolean): void;
}

/** A WebSocket that is opened ahead of need, and opened again when it drops, until `signal` aborts. */
export class KeptSocket {
  readonly #server: SpeechServer;
  readonly #keeper: Keeper;
  readonly #signal: AbortSignal;
  #isKept = false;
  #attempt: AbortController | undefined;
  #socket: Socket | undefined;
  #lastSentAt: Ms = 0;

  constructor(server: SpeechServer, keeper: Keeper, signal: AbortSignal) {
    this.#server = server;
    this.#keeper = keeper;
    this.#signal = signal;
    this.wake();
  }

  get isOpen(): boolean {
    return this.#socket !== undefined;
  }

  send(data: string | Uint8Array): void {
    this.#lastSentAt = this.#server.clock.now();
    this.#socket?.send(data);
  }

  /** Tries again, if it had given up. */
  wake(): void {
    if (this.#isKept) return;
    this.#isKept = true;
    // It rejects only on abort.
    this.#keep().catch(() => {});
  }

  /** Replaces a connection that has stopped answering. */
  redial(): void {
    if (this.isOpen) this.#attempt?.abort(this.#server.failure('stopped answering', 'timeout', true));
  }

  async #keep(): Promise<void> {
    const { clock } = this.#server;
    for (let delays = [...RETRY_DELAYS]; ; ) {
      const { error, lasted } = await this.#hold();
      this.#signal.throwIfAborted();
      if (lasted >= SOUND_AFTER) delays = [...RETRY_DELAYS];
      const delay = error.retryable ? delays.shift() : undefined;
      this.#isKept = delay !== undefined;
      this.#keeper.onLoss(error, this.#isKept);
      if (delay === undefined) return;
      if (delay > 0) await sleep(clock, delay, this.#signal);
    }
  }

  /** One connection, from its opening to its loss. */
  async #hold(): Promise<{ error: CompereError; lasted: Ms }> {
    const { clock } = this.#server;
    const attempt = (this.#attempt = branch(this.#signal));
    let openedAt: Ms | undefined;
    let cause: unknown;
    try {
      this.#socket = await this.#server.connect(attempt.signal);
      this.#lastSentAt = openedAt = clock.now();
      this.#keepAlive(attempt.signal).catch(() => {});
      this.#keeper.onOpen();
      for await (const text of this.#socket.messages) this.#keeper.onMessage(parseJson(text));
    } catch (error) {
      cause = error;
    }
    this.#socket = undefined;
    attempt.abort();
    return { error: this.#server.unreachable(cause), lasted: clock.now() - (openedAt ?? clock.now()) };
  }

  async #keepAlive(signal: AbortSignal): Promise<void> {
    const { clock } = this.#server;
    const { keepAlive } = this.#keeper;
    while (keepAlive) {
      const left = this.#lastSentAt + keepAlive.every - clock.now();
      if (left > 0) await sleep(clock, left, signal);
      else this.send(keepAlive.message);
    }
  }
}
