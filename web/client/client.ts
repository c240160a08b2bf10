import * as z from 'zod/mini';
import type { SpeechFrame } from '../../src/protocol/audio.ts';
import { Command, MAX_SAID_LENGTH, MAX_TEXT_LENGTH } from '../../src/protocol/commands.ts';
import type { Preview, ServerEvent } from '../../src/protocol/events.ts';
import { Answer, type FieldValues } from '../../src/protocol/questions.ts';
import type { Shape } from '../../src/protocol/shapes.ts';
import { openMicrophone } from '../audio/microphone.ts';
import { Connection, type ConnectionStatus } from './connection.ts';
import { Events } from './events.ts';
import { Outbox } from './outbox.ts';
import { type Journal, type OperationHandler, PageActions, type ToolHandler } from './page-actions.ts';
import { withContext } from './page-context.ts';
import { PageLink } from './page-link.ts';
import { Sound } from './sound.ts';
import { type Memory, pageMemory, tabMemory } from './tab-memory.ts';
import { EMPTY_VIEW, fold, type Happening, isClosed, isListening, type View } from './view.ts';

/** People let go of a button a moment before their last sound has ended. */
const RELEASE_MS = 200;
const ANSWER_SHAPES =
  "answer(id, answer) takes a question's id, and { choice: 'once' | 'conversation' | 'always' | 'deny' } for an approval " +
  "or { action: 'accept' | 'decline' | 'cancel', content?: { name: value } } for a form or a link.";
const RETRY_MS = 5000;

/** What lasts through a reload or a change of page. */
const Kept = z.partial(
  z.object({ muted: z.boolean(), draft: z.string(), unsent: z.array(z.tuple([z.string(), Command])) }),
);

export interface ClientOptions {
  /** Whether the agent is a kiosk's, whose conversations are not to be remembered. */
  isKiosk?: boolean;
  /** Where the draft, unsent turns and mute are kept. By default, in this tab. */
  memory?: Memory<unknown>;
  /** Whether the host page is another document, which speaks for itself through `page`. */
  isFramed?: boolean;
  /** For a conversation that is started only when it is first needed. `begin` gives its link. */
  later?: { preview: Preview; begin(): Promise<string> };
}

/**
 * One conversation, with its sound and microphone but no user interface. Call `send`, `answer`,
 * `startMicrophone` and `setMuted` straight from a click or key press: that is what lets a browser play sound.
 */
export class CompereClient {
  readonly isKiosk: boolean;
  readonly page = new PageLink((command) => this.#connection.send(command));
  readonly #firstLink: string;
  readonly #connection: Connection;
  readonly #outbox: Outbox;
  readonly #memory: Memory<unknown>;
  readonly #actions: PageActions;
  /** Set until a conversation that starts late has been asked for. */
  #begin: (() => Promise<string>) | undefined;
  #acceptedTerms: string | undefined;
  readonly #sound = new Sound({
    view: () => this.#view,
    send: (command) => this.#connection.send(command),
    apply: (happening) => this.#apply(happening),
  });
  readonly #listeners = new Set<(view: View) => void>();
  readonly #events = new Events();
  readonly #closed = new AbortController();
  #view = EMPTY_VIEW;
  #releasing: ReturnType<typeof setTimeout> | undefined;
  #microphone: AbortController | undefined;

  constructor(link: string, { isKiosk = false, isFramed = false, memory, later }: ClientOptions = {}) {
    const { origin, pathname } = new URL(link);
    this.isKiosk = isKiosk;
    this.#firstLink = origin + pathname.replace(/\/$/, '');
    this.#begin = later?.begin;
    this.#memory = memory ?? tabMemory(`kept:${this.#firstLink}`);
    const { muted = false, draft = '', unsent = [] } = Kept.safeParse(this.#memory.get()).data ?? {};
    this.#view = { ...EMPTY_VIEW, muted, draft };
    this.#outbox = new Outbox(unsent, () => this.#showWaiting());
    const listener = {
      status: (status: ConnectionStatus) => this.#connectionChanged(status),
      speech: (frame: SpeechFrame) => this.#sound.play(frame),
      event: (event: ServerEvent) => this.#receive(event),
      replay: (events: ServerEvent[]) => {
        this.#apply({ type: 'several', events });
        for (const event of events) this.#events.emit(event);
      },
      isBusy: () => this.#view.phase !== 'idle' || isListening(this.#view),
      played: () => this.#sound.played,
    };
    this.#connection = new Connection(later ? undefined : this.#firstLink, listener, this.#outbox);

    const journal = isKiosk ? pageMemory<Journal>() : tabMemory<Journal>(`journal:${origin}`);
    this.#actions = new PageActions(() => journal);
    if (!isFramed) {
      this.page.setTab(this.#actions.tab);
      this.on('page_call', (call) => void this.#actions.run(call).then((result) => this.page.answer(result)));
    }
    if (later) this.#showPreview(later.preview);
    this.#showWaiting();
    this.#connection.open();
    if (unsent.length > 0) this.#beginIfNeeded();
  }

  /** The conversation's link, without a query or a closing slash. Until one has been started, the agent's. */
  get link(): string {
    return this.#connection.link ?? this.#firstLink;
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
    return this.#actions.add('operation', name, handler);
  }

  /** Runs one of the agent's `page_tools` here. Its result, or its error, goes to the model. */
  handle(name: string, handler: ToolHandler): () => void {
    return this.#actions.add('tool', name, (args) => handler(args));
  }

  /** Tells the model something about this page, with no turn. It replaces the text of that name, or with none, removes it. */
  setContext(name: string, text?: string | null): void {
    this.page.setTexts(withContext(this.page.texts, name, text));
  }

  /** The visitor agrees to `view.session.terms`. Until then nothing is sent. */
  acceptTerms(): void {
    this.#acceptedTerms = this.#view.session?.terms;
    this.#apply({ type: 'terms_accepted' });
    this.#sound.unlock();
    this.#connection.acceptTerms();
    this.#beginIfNeeded();
  }

  setDraft(text: string): void {
    this.#apply({ type: 'draft', text });
  }

  /** The mouth shapes around this instant, for a face to read on each of its frames. */
  shapes(): Shape[] {
    return this.#sound.shapes();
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

  /** Throws if the answer has none of the shapes that a question takes. */
  answer(id: string, answer: Answer): void {
    if (typeof id !== 'string' || !Answer.safeParse(answer).success) throw new TypeError(ANSWER_SHAPES);
    this.#deliver({ type: 'answer', id, answer });
  }

  /** Gives the open form some of its values, so that the rest can be given in words. */
  fill(id: string, values: FieldValues): void {
    this.#connection.send(Command.parse({ type: 'fill', id, values }));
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
    for (const [receipt] of this.#outbox.all) this.#outbox.remove(receipt);
    this.setDraft('');
    this.#actions.forget();
    // This arrives even if the socket is down, or the page is closing.
    if (this.#connection.link)
      void fetch(`${this.link}/end`, { method: 'POST', keepalive: true }).catch(() => {});
  }

  /** Listens until `stopMicrophone`. A fault becomes a notice. */
  async startMicrophone(): Promise<void> {
    if (this.#microphone || isClosed(this.#view) || this.#view.session?.terms) return;
    const { signal } = (this.#microphone = new AbortController());
    const fail = (message: string) => {
      if (signal.aborted) return;
      this.#closeMicrophone(true);
      this.warn(message);
    };
    const listener = {
      frame: (samples: Int16Array<ArrayBuffer>) =>
        isListening(this.#view) && this.#connection.sendSound(samples),
      lost: () => fail('The microphone was disconnected.'),
    };
    this.#apply({ type: 'microphone', state: 'opening' });
    this.#beginIfNeeded();
    await openMicrophone(this.#sound.unlock(), listener, signal).then(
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
    if (muted) this.#sound.report();
    else this.#sound.unlock();
  }

  /** While the page is out of sight it neither listens nor sounds. */
  setAway(away: boolean): void {
    if (away) this.stopMicrophone();
    this.#apply({ type: 'away', away });
    this.#sound.report();
  }

  /** Gets sound ready ahead of the first message. Call it from any click or key press. */
  enableSound(): void {
    if (!isClosed(this.#view) && !this.closed.aborted) this.#sound.unlock();
  }

  /** Turns sound on with no click or key press, if the browser allows that. */
  offerSound(): void {
    this.#sound.offer();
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
    this.#sound.close();
    this.#listeners.clear();
    this.#closed.abort();
  }

  #showPreview({ hello, greeting }: Preview): void {
    this.#apply(hello);
    this.#apply({ type: 'connection', status: 'open' });
    if (greeting) this.#apply({ type: 'phrase', reply: 0, phrase: 0, text: greeting, voiced: false });
  }

  #beginIfNeeded(): void {
    const begin = this.#begin;
    if (!begin || this.#view.session?.terms || this.closed.aborted) return;
    this.#begin = undefined;
    this.#apply({ type: 'connection', status: 'connecting' });
    begin().then(
      (link) => {
        this.#connection.link = link;
        if (this.closed.aborted) return this.end();
        for (const { message } of this.#view.notices) this.dismissNotice(message);
        this.#connection.open();
      },
      ({ message }: Error) => {
        this.warn(message);
        this.#begin = begin;
        setTimeout(() => this.#beginIfNeeded(), RETRY_MS);
      },
    );
  }

  #receive(event: ServerEvent): void {
    this.#sound.follow(event);
    if (event.type === 'refused') console.error(`Compere: ${event.message}`);
    // What the visitor says next may be about what the page has only just shown.
    if (event.type === 'state' && event.phase === 'listening') this.page.flush();
    const isAccepted =
      event.type === 'hello' && event.terms !== undefined && event.terms === this.#acceptedTerms;
    this.#apply(isAccepted ? { ...event, terms: undefined } : event);
    if (isAccepted) this.#connection.acceptTerms();
    this.#events.emit(event);
  }

  #showWaiting(): void {
    const texts = this.#outbox.all.flatMap(([, command]) => (command.type === 'text' ? command.text : []));
    this.#apply({ type: 'waiting', texts });
  }

  #keep(): void {
    const { muted, draft } = this.#view;
    const unsent = this.#outbox.all.filter(([, { type }]) => type === 'text');
    this.#memory.set(muted || draft || unsent.length > 0 ? { muted, draft, unsent } : undefined);
  }

  #fits(text: string, limit: number): boolean {
    if (text.length > limit) this.warn(`A message can have up to ${limit.toLocaleString('en')} characters.`);
    return text.length > 0 && text.length <= limit;
  }

  #deliver(command: Command): boolean {
    if (isClosed(this.#view)) return false;
    this.#sound.unlock();
    this.page.flush();
    const taken = this.#connection.deliver(command);
    this.#beginIfNeeded();
    if (!taken) this.warn('Too many messages are waiting. Try again when the connection is back.');
    return taken;
  }

  #connectionChanged(status: ConnectionStatus): void {
    this.#sound.reset();
    this.#apply({ type: 'connection', status });
    if (isClosed(this.#view)) this.stopMicrophone();
    this.#sound.report();
    if (status !== 'open') return;
    this.#connection.send({
      type: 'time_zone',
      zone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? '',
    });
    this.page.introduce();
  }

  /** Shows the visitor a notice. */
  warn(message: string): void {
    this.#apply({ type: 'notice', level: 'warning', message });
  }

  /** `cuts` says that if this stops the listening, the person had not chosen to stop. */
  #apply(happening: Happening, cuts = happening.type === 'away' || happening.type === 'media'): void {
    const view = fold(this.#view, happening);
    if (view === this.#view) return;
    const [before, now] = [listening(this.#view), listening(view)];
    if (before && before !== now) this.#connection.send({ type: 'microphone_off', cut: cuts || undefined });
    if (now === 'held' && before !== now) this.#connection.send({ type: 'microphone_held' });
    const mustKeep = (['muted', 'draft', 'waiting'] as const).some((key) => view[key] !== this.#view[key]);
    this.#view = view;
    if (mustKeep) this.#keep();
    this.#sound.adjust();
    for (const listener of this.#listeners) listener(view);
  }
}

function listening(view: View): View['talk'] | undefined {
  return isListening(view) ? view.talk : undefined;
}
