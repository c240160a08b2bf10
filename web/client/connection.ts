import { decodeSpeech, type SpeechFrame } from '../../src/protocol/audio.ts';
import type { Command } from '../../src/protocol/commands.ts';
import { CLOSE, LoggedEvent, PROTOCOL, ServerEvent } from '../../src/protocol/events.ts';
import { Receipt } from '../../src/protocol/receipts.ts';
import { Outbox } from './outbox.ts';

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
/** While something is under way, a socket that has been quiet this long is asked for a sign of life. */
const QUIET_MS = 1500;
/** One that has been asked, or sent a command, and still says nothing for this long is taken for dead. */
const ANSWER_MS = 3000;
const FAILURES_UNTIL_BLOCKED = 3;
/** Four seconds of sound. Past that it would be heard too late to be of use. */
const MAX_UNSENT_BYTES = 128_000;

interface Listener {
  event(event: ServerEvent): void;
  /** What was logged before this connection, all at once. */
  replay(events: LoggedEvent[]): void;
  speech(frame: SpeechFrame): void;
  status(status: ConnectionStatus): void;
  /** Whether the server is expected to be saying something. */
  isBusy?(): boolean;
  /** How far a reply had been played, if one was sounding when the connection was lost. */
  played?(): { reply: number; samples: number } | undefined;
}

/** A conversation's socket, which comes back after a fault and resumes from the last event that it saw. */
export class Connection {
  /** It is undefined until a conversation has been started. */
  link: string | undefined;
  readonly #listener: Listener;
  readonly #outbox: Outbox;
  #watchdog: ReturnType<typeof setTimeout> | undefined;
  /** Whether the server is taking commands. It takes none until its terms are accepted. */
  #isTaking = false;
  /** Aborting it ends one attempt: its socket, its status check and its wait. */
  #attempt = new AbortController();
  #greeted: WebSocket | undefined;
  #seq = 0;
  #replayed: LoggedEvent[] = [];
  #failures = 0;

  constructor(link: string | undefined, listener: Listener, outbox = new Outbox([], () => {})) {
    this.link = link;
    this.#listener = listener;
    this.#outbox = outbox;
  }

  open(): void {
    if (!this.link) return;
    this.close();
    const { signal } = (this.#attempt = new AbortController());
    const played = this.#listener.played?.();
    const place = `after=${this.#seq}${played ? `&played=${played.reply}-${played.samples}` : ''}`;
    const socket = new WebSocket(`${this.link.replace(/^http/, 'ws')}/socket?${place}&batched`, PROTOCOL);
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('message', ({ data }) => this.#receive(socket, data), { signal });
    socket.addEventListener('close', ({ code }) => this.#recover(code, signal), { signal });
    signal.addEventListener('abort', () => socket.close());
    after(PATIENCE_MS, signal, () => this.#greeted || socket.close());
  }

  close(): void {
    this.#attempt.abort();
    clearTimeout(this.#watchdog);
    this.#greeted = undefined;
  }

  /** Sends on every connection until the server has it. False if too much is waiting already. */
  deliver(command: Command): boolean {
    const receipt = this.#outbox.add(command);
    if (receipt === undefined) return false;
    this.send({ ...command, receipt });
    if (this.#outbox.all.length === 1) this.#watch();
    return true;
  }

  /** Sends now or never: for what would be wrong if it came late. */
  send(command: Command & { receipt?: string }): void {
    if (this.#isTaking) this.#greeted?.send(JSON.stringify(command));
  }

  acceptTerms(): void {
    if (!this.#greeted || this.#isTaking) return;
    this.#greeted.send(JSON.stringify({ type: 'accept_terms' } satisfies Command));
    this.#begin();
  }

  sendSound(samples: Int16Array<ArrayBuffer>): void {
    if (this.#isTaking && this.#greeted && this.#greeted.bufferedAmount < MAX_UNSENT_BYTES)
      this.#greeted.send(samples);
  }

  /** A network that has gone silent closes no socket, so it is found by asking. */
  #watch(): void {
    clearTimeout(this.#watchdog);
    if (!this.#greeted || !this.#isTaking) return;
    const awaitAnswer = () => {
      this.#watchdog = setTimeout(() => {
        this.#listener.status('reconnecting');
        this.open();
      }, ANSWER_MS);
    };
    if (this.#outbox.all.length > 0) return awaitAnswer();
    this.#watchdog = setTimeout(() => {
      if (!this.#listener.isBusy?.()) return this.#watch();
      this.send({ type: 'ping' });
      awaitAnswer();
    }, QUIET_MS);
  }

  /** What the listener sends when it hears that the connection is open goes before any turn that is waiting. */
  #begin(): void {
    this.#isTaking = true;
    this.#listener.status('open');
    for (const [receipt, command] of this.#outbox.all) this.send({ ...command, receipt });
    this.#watch();
  }

  #receive(socket: WebSocket, data: string | ArrayBuffer): void {
    if (typeof data === 'string') this.#read(socket, JSON.parse(data));
    else this.#listener.speech(decodeSpeech(new Uint8Array(data)));
    // On a slow line a receipt may be queued behind sound, so anything at all is a sign of life.
    this.#watch();
  }

  #read(socket: WebSocket, message: unknown): void {
    if (Array.isArray(message)) return this.#collect(message);
    if (this.#replayed.length > 0) this.#listener.replay(this.#replayed.splice(0));
    const receipt = Receipt.safeParse(message).data?.receipt;
    if (receipt) this.#outbox.remove(receipt);
    // A newer server may send events that this client does not know.
    const { data: event } = ServerEvent.safeParse(message);
    if (!event) return;
    if ('seq' in event) {
      if (event.seq <= this.#seq) return;
      this.#seq = event.seq;
    }
    if (event.type === 'hello') {
      this.#greeted = socket;
      this.#isTaking = false;
      this.#failures = 0;
    }
    this.#listener.event(event);
    if (event.type === 'hello' && !event.terms) this.#begin();
  }

  /** A replay comes in batches, and is held until it is whole, so that no page draws the steps of the past. */
  #collect(batch: unknown[]): void {
    for (const message of batch) {
      const { data: event } = LoggedEvent.safeParse(message);
      if (!event || event.seq <= this.#seq) continue;
      this.#seq = event.seq;
      this.#replayed.push(event);
    }
  }

  async #recover(code: number, signal: AbortSignal): Promise<void> {
    const wasOpen = this.#greeted !== undefined;
    this.#greeted = undefined;
    clearTimeout(this.#watchdog);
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
    const response = await fetch(`${this.link}/status`, { cache: 'no-store', signal }).catch(() => {});
    if (response?.status === 404) return 'ended';
    return response?.ok && this.#failures >= FAILURES_UNTIL_BLOCKED ? 'blocked' : 'reconnecting';
  }
}

function after(ms: number, signal: AbortSignal, action: () => void): void {
  const timer = setTimeout(action, ms);
  signal.addEventListener('abort', () => clearTimeout(timer));
}
