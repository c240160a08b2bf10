import { decodeSpeech, type SpeechFrame } from '../../src/protocol/audio.ts';
import type { Command } from '../../src/protocol/commands.ts';
import { CLOSE, PROTOCOL, ServerEvent } from '../../src/protocol/events.ts';
import { Receipt } from '../../src/protocol/receipts.ts';

/**
 * `blocked`: the server answers over HTTP, but its socket will not open; the client keeps trying.
 * After `ended`, `replaced` (opened elsewhere) and `violation` it does not.
 */
export type ConnectionStatus = 'connecting' | 'open' | 'reconnecting' | 'blocked' | keyof typeof CLOSE;

const FINAL_STATUS = new Map<number, ConnectionStatus>([
  [CLOSE.ended, 'ended'],
  [CLOSE.replaced, 'replaced'],
  [CLOSE.violation, 'violation'],
]);

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;
const PATIENCE_MS = 10_000;
/** A socket that says nothing for this long after a delivery is taken for dead. */
const RECEIPT_MS = 3000;
const FAILURES_UNTIL_BLOCKED = 3;
const MAX_OUTBOX = 32;
/** Four seconds of sound. Past that it would be heard too late to be of use. */
const MAX_UNSENT_BYTES = 128_000;

interface Listener {
  event(event: ServerEvent): void;
  speech(frame: SpeechFrame): void;
  status(status: ConnectionStatus): void;
}

/** A conversation's socket, which comes back after a fault and resumes from the last event that it saw. */
export class Connection {
  readonly #link: string;
  readonly #listener: Listener;
  /** By receipt, what the server has not yet said that it has. */
  readonly #outbox = new Map<string, Command>();
  #receiptTimer: ReturnType<typeof setTimeout> | undefined;
  /** Aborting it ends one attempt: its socket, its status check and its wait. */
  #attempt = new AbortController();
  #greeted: WebSocket | undefined;
  #seq = 0;
  #failures = 0;

  constructor(link: string, listener: Listener) {
    this.#link = link;
    this.#listener = listener;
  }

  open(): void {
    this.close();
    const { signal } = (this.#attempt = new AbortController());
    const socket = new WebSocket(`${this.#link.replace(/^http/, 'ws')}/socket?after=${this.#seq}`, PROTOCOL);
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('message', ({ data }) => this.#receive(socket, data), { signal });
    socket.addEventListener('close', ({ code }) => this.#recover(code, signal), { signal });
    signal.addEventListener('abort', () => socket.close());
    after(PATIENCE_MS, signal, () => this.#greeted || socket.close());
  }

  close(): void {
    this.#attempt.abort();
    clearTimeout(this.#receiptTimer);
    this.#greeted = undefined;
  }

  /** Sends on every connection until the server has it. False if too much is waiting already. */
  deliver(command: Command): boolean {
    if (this.#outbox.size >= MAX_OUTBOX) return false;
    const receipt = crypto.getRandomValues(new Uint32Array(2)).join('-');
    this.#outbox.set(receipt, command);
    this.#greeted?.send(JSON.stringify({ ...command, receipt }));
    if (this.#outbox.size === 1) this.#awaitReceipts();
    return true;
  }

  /** Sends now or never: for what would be wrong if it came late. */
  send(command: Command): void {
    this.#greeted?.send(JSON.stringify(command));
  }

  sendSound(samples: Int16Array<ArrayBuffer>): void {
    if (this.#greeted && this.#greeted.bufferedAmount < MAX_UNSENT_BYTES) this.#greeted.send(samples);
  }

  #awaitReceipts(): void {
    clearTimeout(this.#receiptTimer);
    if (!this.#greeted || this.#outbox.size === 0) return;
    this.#receiptTimer = setTimeout(() => {
      this.#listener.status('reconnecting');
      this.open();
    }, RECEIPT_MS);
  }

  #receive(socket: WebSocket, data: string | ArrayBuffer): void {
    if (typeof data === 'string') this.#read(socket, JSON.parse(data));
    else this.#listener.speech(decodeSpeech(new Uint8Array(data)));
    // On a slow line a receipt may be queued behind sound, so anything at all is a sign of life.
    this.#awaitReceipts();
  }

  #read(socket: WebSocket, message: unknown): void {
    const receipt = Receipt.safeParse(message).data?.receipt;
    if (receipt) this.#outbox.delete(receipt);
    // A newer server may send events that this client does not know.
    const { data: event } = ServerEvent.safeParse(message);
    if (!event) return;
    if ('seq' in event) {
      if (event.seq <= this.#seq) return;
      this.#seq = event.seq;
    }
    this.#listener.event(event);
    if (event.type === 'hello') {
      this.#greeted = socket;
      this.#failures = 0;
      // It goes before any turn that is waiting, so that "tomorrow" is the visitor's.
      this.send({ type: 'time_zone', zone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? '' });
      this.#listener.status('open');
      for (const [receipt, command] of this.#outbox) socket.send(JSON.stringify({ ...command, receipt }));
    }
  }

  async #recover(code: number, signal: AbortSignal): Promise<void> {
    const wasOpen = this.#greeted !== undefined;
    this.#greeted = undefined;
    clearTimeout(this.#receiptTimer);
    const status = FINAL_STATUS.get(code) ?? (wasOpen ? 'reconnecting' : await this.#diagnose());
    if (signal.aborted) return;
    this.#listener.status(status);
    if (status !== 'reconnecting' && status !== 'blocked') return;
    const wait = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    after(wait * (0.5 + Math.random() / 2), signal, () => this.open());
    addEventListener('online', () => this.open(), { signal });
  }

  /** A browser hides why a socket failed to open, so ask over HTTP. */
  async #diagnose(): Promise<ConnectionStatus> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(`${this.#link}/status`, { cache: 'no-store', signal }).catch(() => {});
    if (response?.status === 404) return 'ended';
    return response?.ok && this.#failures >= FAILURES_UNTIL_BLOCKED ? 'blocked' : 'reconnecting';
  }
}

function after(ms: number, signal: AbortSignal, action: () => void): void {
  const timer = setTimeout(action, ms);
  signal.addEventListener('abort', () => clearTimeout(timer));
}
