import { type Command, MAX_SAID_LENGTH, MAX_TEXT_LENGTH } from '../../src/protocol/commands.ts';
import type { ServerEvent } from '../../src/protocol/events.ts';
import type { Answer } from '../../src/protocol/questions.ts';
import type { Shape } from '../../src/protocol/shapes.ts';
import { openMicrophone } from '../audio/microphone.ts';
import { Speaker } from '../audio/speaker.ts';
import { Connection, type ConnectionStatus } from './connection.ts';
import { Events, type OperationHandler } from './events.ts';
import { EMPTY_VIEW, fold, type Happening, isClosed, isListening, type View } from './view.ts';

/** People let go of a button a moment before their last sound has ended. */
const RELEASE_MS = 200;

/**
 * One conversation, with its sound and microphone but no user interface. Call `send`, `answer`,
 * `startMicrophone` and `setMuted` straight from a click or key press: that is what lets a browser play sound.
 */
export class CompereClient {
  /** The conversation's link, without a query or a closing slash. */
  readonly link: string;
  /** Whether `start` was told that the agent is a kiosk's, whose conversations are not to be remembered. */
  readonly isKiosk: boolean;
  readonly #connection: Connection;
  readonly #listeners = new Set<(view: View) => void>();
  readonly #events = new Events();
  readonly #closed = new AbortController();
  #view = EMPTY_VIEW;
  #releasing: ReturnType<typeof setTimeout> | undefined;
  #speaker: Speaker | undefined;
  #microphone: AbortController | undefined;
  #audible = false;
  /** What the server was last told on this connection. */
  #soundOn = false;

  constructor(link: string, { isKiosk = false } = {}) {
    this.isKiosk = isKiosk;
    const { origin, pathname } = new URL(link);
    this.link = origin + pathname.replace(/\/$/, '');
    this.#connection = new Connection(this.link, {
      status: (status) => this.#connectionChanged(status),
      speech: (frame) => this.#soundOn && this.#speaker?.player.enqueue(frame),
      event: (event) => {
        if (event.type === 'hush') this.#speaker?.player.hush(event.reply);
        if (event.type === 'refused') console.error(`Compere: ${event.message}`);
        this.#apply(event);
        this.#events.emit(event);
      },
    });
    this.#connection.open();
  }

  /** Aborts on `close`. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  get view(): View {
    return this.#view;
  }

  /** Calls back with each new view. Returns the way to stop. */
  subscribe(listener: (view: View) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Calls back with each new event of a type, or of any for `*`. Returns the way to stop. */
  on<Type extends ServerEvent['type'] | '*'>(
    type: Type,
    listener: (event: Type extends '*' ? ServerEvent : Extract<ServerEvent, { type: Type }>) => void,
  ): () => void {
    return this.#events.on(type, listener as (event: ServerEvent) => void);
  }

  /** Handles a display operation of your own, when a tool returns `{"operation": name, ...data}`. */
  register(name: string, handler: OperationHandler): () => void {
    return this.#events.register(name, handler);
  }

  /** The mouth shapes around this instant, for a face to read on each of its frames. */
  shapes(): Shape[] {
    return this.#speaker?.player.shapes() ?? [];
  }

  /** Takes a typed turn, even before there is a connection. False if it was not taken. */
  send(typed: string): boolean {
    const text = typed.trim();
    if (!this.#fits(text, MAX_TEXT_LENGTH) || !this.#deliver({ type: 'text', text })) return false;
    this.#apply({ type: 'typed', text });
    return true;
  }

  /** Has the presenter say these words, if the agent has `page_say`. The model is not told. False if they were not taken. */
  say(words: string): boolean {
    const text = words.trim();
    return this.#fits(text, MAX_SAID_LENGTH) && this.#deliver({ type: 'say', text });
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

  /** Tells the model that what a call put on the screen would not load. */
  reportFailedDisplay(call: string): void {
    this.#connection.deliver({ type: 'display_failed', call });
  }

  /** Puts off the idle time-out. */
  keepAlive(): void {
    this.#connection.deliver({ type: 'keep_alive' });
  }

  /** Ends the conversation for good. */
  end(): void {
    this.#connection.deliver({ type: 'end' });
  }

  /** Listens until `stopMicrophone`. A fault becomes a notice. */
  async startMicrophone(): Promise<void> {
    if (this.#microphone || isClosed(this.#view)) return;
    const { signal } = (this.#microphone = new AbortController());
    const fail = (message: string) => {
      if (signal.aborted) return;
      this.#closeMicrophone(true);
      this.#warn(message);
    };
    const listener = {
      frame: (samples: Int16Array<ArrayBuffer>) =>
        isListening(this.#view) && this.#connection.sendSound(samples),
      lost: () => fail('The microphone was disconnected.'),
    };
    this.#apply({ type: 'microphone', state: 'opening' });
    await openMicrophone(this.#unlock(), listener, signal).then(
      () => this.#apply({ type: 'microphone', state: 'on' }),
      (error: Error) => fail(error.message),
    );
  }

  stopMicrophone(): void {
    this.#closeMicrophone(false);
  }

  #closeMicrophone(isLost: boolean): void {
    if (!this.#microphone) return;
    this.#microphone.abort();
    this.#microphone = undefined;
    this.#apply({ type: 'microphone', state: 'off' }, isLost);
  }

  /** For push-to-talk, `held` and `released` follow the button. The device stays open between turns. */
  setTalk(talk: View['talk']): void {
    clearTimeout(this.#releasing);
    const apply = () => this.#apply({ type: 'talk', talk });
    if (talk === 'released' && this.#view.talk === 'held') this.#releasing = setTimeout(apply, RELEASE_MS);
    else apply();
    if (talk === 'held') void this.startMicrophone();
  }

  /** Say when your page plays other sound. Nothing is heard meanwhile, so it is never taken for speech. */
  setMediaSounding(sounding: boolean): void {
    this.#apply({ type: 'media', sounding });
  }

  /** While muted, replies come as captions alone. */
  setMuted(muted: boolean): void {
    this.#apply({ type: 'mute', muted });
    if (muted) this.#tellSound();
    else this.#unlock();
  }

  /** While the page is out of sight it neither listens nor sounds. */
  setAway(away: boolean): void {
    if (away) this.stopMicrophone();
    this.#apply({ type: 'away', away });
    this.#tellSound();
  }

  /** Gets sound ready ahead of the first message. Call it from any click or key press. */
  enableSound(): void {
    if (!isClosed(this.#view) && !this.closed.aborted) this.#unlock();
  }

  /** Turns sound on with no click or key press, if the browser allows that. */
  offerSound(): void {
    this.#openSpeaker().offer();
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
    this.#closed.abort();
  }

  #unlock(): AudioContext {
    return this.#openSpeaker().unlock();
  }

  #openSpeaker(): Speaker {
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
    return this.#speaker;
  }

  #tellSound(): void {
    const on = this.#audible && !this.#view.muted && !this.#view.away;
    if (on === this.#soundOn) return;
    this.#soundOn = on;
    this.#connection.send({ type: 'sound', on });
    if (on) return;
    this.#speaker?.player.clear();
    this.#apply({ type: 'silenced' });
  }

  #fits(text: string, limit: number): boolean {
    if (text.length > limit) this.#warn(`A message can have up to ${limit.toLocaleString('en')} characters.`);
    return text.length > 0 && text.length <= limit;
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

  /** `cuts` says that if this stops the listening, the person had not chosen to stop. */
  #apply(happening: Happening, cuts = happening.type === 'away' || happening.type === 'media'): void {
    const view = fold(this.#view, happening);
    if (view === this.#view) return;
    const [before, now] = [listening(this.#view), listening(view)];
    if (before && before !== now) this.#connection.send({ type: 'microphone_off', cut: cuts || undefined });
    if (now === 'held' && before !== now) this.#connection.send({ type: 'microphone_held' });
    this.#view = view;
    this.#speaker?.player.adjust(view.playback);
    for (const listener of this.#listeners) listener(view);
  }
}

function listening(view: View): View['talk'] | undefined {
  return isListening(view) ? view.talk : undefined;
}
