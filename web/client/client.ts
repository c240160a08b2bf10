import { type Command, MAX_TEXT_LENGTH } from '../../src/protocol/commands.ts';
import type { Answer } from '../../src/protocol/questions.ts';
import { openMicrophone } from '../audio/microphone.ts';
import type { Shape } from '../audio/shapes.ts';
import { Speaker } from '../audio/speaker.ts';
import { Connection, type ConnectionStatus } from './connection.ts';
import { EMPTY_VIEW, fold, type Happening, isClosed, type View } from './view.ts';

/**
 * One conversation, with its sound and microphone but no user interface. Call `send`, `answer`,
 * `startMicrophone` and `setMuted` straight from a click or key press: that is what lets a browser play sound.
 */
export class CompereClient {
  /** The conversation's link, without a query or a closing slash. */
  readonly link: string;
  readonly #connection: Connection;
  readonly #listeners = new Set<(view: View) => void>();
  #view = EMPTY_VIEW;
  #speaker: Speaker | undefined;
  #microphone: AbortController | undefined;
  #audible = false;
  /** What the server was last told on this connection. */
  #soundOn = false;

  constructor(link: string) {
    const { origin, pathname } = new URL(link);
    this.link = origin + pathname.replace(/\/$/, '');
    this.#connection = new Connection(this.link, {
      status: (status) => this.#connectionChanged(status),
      speech: (frame) => this.#soundOn && this.#speaker?.player.enqueue(frame),
      event: (event) => {
        if (event.type === 'hush') this.#speaker?.player.hush(event.reply);
        this.#apply(event);
      },
    });
    this.#connection.open();
  }

  get view(): View {
    return this.#view;
  }

  /** Calls back with each new view. Returns the way to stop. */
  subscribe(listener: (view: View) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The mouth shapes around this instant, for a face to read on each of its frames. */
  shapes(): Shape[] {
    return this.#speaker?.player.shapes() ?? [];
  }

  /** Takes a typed turn, even before there is a connection. False if it was not taken. */
  send(typed: string): boolean {
    const text = typed.trim();
    if (text.length > MAX_TEXT_LENGTH) {
      this.#warn(`A message can have up to ${MAX_TEXT_LENGTH.toLocaleString('en')} characters.`);
      return false;
    }
    if (!text || !this.#deliver({ type: 'text', text })) return false;
    this.#apply({ type: 'typed', text });
    return true;
  }

  answer(id: string, answer: Answer): void {
    this.#deliver({ type: 'answer', id, answer });
  }

  interrupt(): void {
    this.#connection.send({ type: 'interrupt' });
  }

  cancel(call: string): void {
    this.#deliver({ type: 'cancel', call });
  }

  /** Listens until `stopMicrophone`. A fault becomes a notice. */
  async startMicrophone(): Promise<void> {
    if (this.#microphone || isClosed(this.#view)) return;
    const { signal } = (this.#microphone = new AbortController());
    const fail = (message: string) => {
      if (signal.aborted) return;
      this.stopMicrophone();
      this.#warn(message);
    };
    const listener = {
      frame: (samples: Int16Array<ArrayBuffer>) => this.#connection.sendSound(samples),
      lost: () => fail('The microphone was disconnected.'),
    };
    this.#apply({ type: 'microphone', state: 'opening' });
    await openMicrophone(this.#unlock(), listener, signal).then(
      () => this.#apply({ type: 'microphone', state: 'on' }),
      (error: Error) => fail(error.message),
    );
  }

  stopMicrophone(): void {
    if (!this.#microphone) return;
    this.#microphone.abort();
    this.#microphone = undefined;
    this.#connection.send({ type: 'microphone_off' });
    this.#apply({ type: 'microphone', state: 'off' });
  }

  /** While muted, replies come as captions alone. */
  setMuted(muted: boolean): void {
    this.#apply({ type: 'mute', muted });
    if (muted) this.#tellSound();
    else this.#unlock();
  }

  /** Gets sound ready ahead of the first message. Call it from any click or key press. */
  enableSound(): void {
    if (!isClosed(this.#view)) this.#unlock();
  }

  /** Puts an earlier call's displays back on the screen. */
  showResult(call: string): void {
    this.#apply({ type: 'show', call });
  }

  hideResult(call: string): void {
    this.#apply({ type: 'hide', call });
  }

  dismissNotice(message: string): void {
    this.#apply({ type: 'dismiss', message });
  }

  /** Takes the conversation back after it was opened elsewhere. */
  reconnect(): void {
    this.#connectionChanged('connecting');
    this.#connection.open();
  }

  /** Lets go of the socket and the devices. The conversation goes on, for another client to join. */
  close(): void {
    this.stopMicrophone();
    this.#connection.close();
    this.#speaker?.close();
    this.#speaker = undefined;
    this.#listeners.clear();
  }

  #unlock(): AudioContext {
    this.#speaker ??= new Speaker(
      (position) => {
        this.#connection.send({ type: 'played', reply: position.reply, samples: position.samples });
        this.#apply({ type: 'position', ...position });
      },
      (audible) => {
        this.#audible = audible;
        this.#tellSound();
      },
    );
    this.#speaker.player.adjust(this.#view.playback);
    return this.#speaker.unlock();
  }

  #tellSound(): void {
    const on = this.#audible && !this.#view.muted;
    if (on === this.#soundOn) return;
    this.#soundOn = on;
    this.#connection.send({ type: 'sound', on });
    if (on) return;
    this.#speaker?.player.clear();
    this.#apply({ type: 'silenced' });
  }

  #deliver(command: Command): boolean {
    if (isClosed(this.#view)) return false;
    this.#unlock();
    const taken = this.#connection.deliver(command);
    if (!taken) this.#warn('Too many messages are waiting. Try again when the connection is back.');
    return taken;
  }

  #connectionChanged(status: ConnectionStatus): void {
    this.#speaker?.player.clear();
    this.#apply({ type: 'connection', status });
    if (isClosed(this.#view)) this.stopMicrophone();
    this.#soundOn = false;
    this.#tellSound();
  }

  #warn(message: string): void {
    this.#apply({ type: 'notice', level: 'warning', message });
  }

  #apply(happening: Happening): void {
    const view = fold(this.#view, happening);
    if (view === this.#view) return;
    this.#view = view;
    this.#speaker?.player.adjust(view.playback);
    for (const listener of this.#listeners) listener(view);
  }
}
