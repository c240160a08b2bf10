import { setMaxListeners } from 'node:events';
import { deferred, until } from '../base/abort.ts';
import { type Clock, type Ms, sleep } from '../base/clock.ts';
import { CompereError, explain, type Warn } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import type { Hearing, Pcm } from '../hearing/types.ts';
import { Context } from '../history/context.ts';
import type { Fact } from '../history/facts.ts';
import { Ledger } from '../history/ledger.ts';
import { Log } from '../history/log.ts';
import { toEvent } from '../history/transcript.ts';
import type { Phrasebook } from '../language/phrasebook.ts';
import { type Command, hasWords } from '../protocol/commands.ts';
import type { EndReason, Role } from '../protocol/events.ts';
import type { Face } from '../protocol/faces.ts';
import type { Offer } from '../reasoning/engine.ts';
import { Playout } from '../speech/playout.ts';
import type { Recordings } from '../speech/recordings.ts';
import type { Blob, Lease } from '../store/conversations.ts';
import type { Store } from '../store/store.ts';
import type { Listing } from '../tools/catalogue.ts';
import { createToolkit, type Toolkit } from '../tools/toolkit.ts';
import { Acknowledger } from './acknowledger.ts';
import { Audience, type Client } from './audience.ts';
import { obey } from './commands.ts';
import { Expectations } from './expectations.ts';
import { Greeting } from './greeting.ts';
import { IdleWatch } from './idle.ts';
import type { Mind, Workspace } from './mind.ts';
import { QuestionDesk } from './questions/desk.ts';
import { Sequel } from './sequel.ts';
import { Turns } from './turns.ts';

/** How long after the start a reply will wait for servers that are still connecting. */
const CONNECTING_GRACE: Ms = 3000;
/** Time for a client that has just connected to say that it has sound. */
const SOUND_GRACE: Ms = 400;

export interface ConversationOptions {
  agent: Pick<Agent, 'greeting' | 'suggestions' | 'vocabulary' | 'idleMinutes'>;
  face: Face;
  role: Role;
  lease: Lease;
  store: Store;
  clock: Clock;
  mind(workspace: Workspace): Mind;
  /** The conversation closes these when it ends. */
  listings: readonly Listing[];
  /** Whether there is a page, on which an app can appear. */
  hasStage?: boolean;
  hearing?: Hearing;
  voice?: Recordings;
  book: Phrasebook;
  warn: Warn;
  /** Whether its client can come back to it under another owner. */
  isMovable?: boolean;
  /** Gets each new fact. */
  onFact?(fact: Fact): void;
}

/** A conversation that has `moved` is not over: this owner has let go of it. */
export type Ending = EndReason | 'moved';

/** A client's hold on a conversation. It goes dead when another client takes its place. */
export interface Connection {
  command(command: Command): void;
  /** Obeys once however often the receipt comes, and resolves to whether that is now stored. */
  deliver(command: Command, receipt: string): Promise<boolean>;
  hear(samples: Pcm): void;
  leave(): void;
}

/** One person talking with one agent. It owns the root of the abort tree, and outlives any connection. */
export class Conversation {
  readonly tools: Toolkit;
  readonly #options: ConversationOptions;
  readonly #control = new AbortController();
  readonly #ended = deferred<Ending>();
  readonly #context = new Context();
  readonly #ledger = new Ledger();
  readonly #audience = new Audience();
  readonly #log: Log;
  readonly #playout: Playout;
  readonly #desk: QuestionDesk;
  readonly #mind: Mind;
  readonly #idle: IdleWatch;
  readonly #connected: Promise<unknown>;
  readonly #turns: Turns;
  readonly #sequel: Sequel;
  readonly #expectations: Expectations;
  #greeting: Greeting | undefined;

  /** Goes on from whatever the lease's log holds. */
  static async open(options: ConversationOptions): Promise<Conversation> {
    const conversation = new Conversation(options);
    await conversation.#begin().catch(async (error) => {
      await conversation.#fail();
      throw error;
    });
    return conversation;
  }

  private constructor(options: ConversationOptions) {
    const { agent, store, lease, clock, voice, book } = options;
    const { send, sendSpeech } = this.#audience;
    this.#options = options;
    // Each call under way listens to it.
    setMaxListeners(0, this.#control.signal);
    this.#sequel = new Sequel(this, book);
    this.#expectations = new Expectations({
      ...agent,
      names: () => this.#mind.names?.() ?? [],
      asking: () => this.#desk.asking,
    });
    this.#log = new Log({
      store: store.conversations,
      lease,
      clock,
      folds: [this.#context, this.#ledger, this.#sequel, this.#expectations],
      onAppended: (fact) => {
        // An app that polls must not keep a conversation alive.
        if (fact.type === 'reply_ended' || fact.type === 'question_asked') this.#idle.touch();
        this.#turns.follow(fact);
        options.onFact?.(fact);
      },
      onStored: (entry) => {
        const event = toEvent(entry);
        if (event) send(event);
      },
      onFailure: (error) => {
        const hasMoved = options.isMovable && error instanceof CompereError && error.code === 'refused';
        if (!hasMoved && !this.isOver) this.#report(error);
        void this.#fail();
      },
    });
    this.#playout = new Playout({
      voice,
      clock,
      send: (event) => {
        this.#expectations.overhear(event);
        send(event);
      },
      sendSpeech,
      onAudible: (audible) => this.#turns.send({ type: 'audible', audible }),
      onError: (error) => this.#report(error),
    });
    this.#desk = new QuestionDesk({ log: this.#log, book, send, say: (text) => this.say(text) });
    const shared = { log: this.#log, ledger: this.#ledger, signal: this.#control.signal };
    this.#mind = options.mind({ ...shared, context: this.#context, tools: () => this.tools });
    this.tools = createToolkit({
      ...options,
      ...shared,
      listings: [...options.listings, ...this.#mind.listings],
      budget: this.#mind.resultBudget,
      grants: store.grants,
      ask: this.#desk.ask,
      onProgress: (call, progress) => send({ type: 'progress', call, ...progress }),
    });
    this.#turns = new Turns({
      ...options,
      ...shared,
      mind: this.#mind,
      gate: this.tools.gate,
      playout: this.#playout,
      desk: this.#desk,
      context: this.#context,
      acknowledger: new Acknowledger(book.lines.acknowledgements, voice),
      send,
      offer: () => this.#offer(),
      expect: () => this.#expectations.next(),
      mayAsk: (tool) => this.tools.catalogue.find(tool)?.source.policy.approval !== 'never',
      onVoice: () => void this.#preloadModel().catch(() => {}),
      onError: (error) => this.#report(error),
    });
    this.#idle = new IdleWatch({
      clock,
      limit: (agent.idleMinutes ?? Number.POSITIVE_INFINITY) * 60_000,
      isBusy: () => !this.#turns.awaited,
      onWarning: (endsIn) => send({ type: 'idle', endsIn }),
      onIdle: () => void this.end('idle'),
    });
    const grace = sleep(clock, CONNECTING_GRACE, this.#control.signal).catch(() => {});
    this.#connected = Promise.race([this.tools.catalogue.settled(), grace]);
  }

  get face(): Face {
    return this.#options.face;
  }

  get id(): string {
    return this.#options.lease.conversation;
  }

  /** Resolves once it has ended and let go of everything. */
  get ended(): Promise<Ending> {
    return this.#ended.promise;
  }

  /** Whether it has ended or moved, or is about to. */
  get isOver(): boolean {
    return this.#control.signal.aborted;
  }

  /** Whether letting go of it now would lose the outcome of a call. */
  get isCalling(): boolean {
    return this.#ledger.isCalling;
  }

  get soundHandled(): Ms {
    return this.#turns.soundHandled;
  }

  /** The tools, once every server has connected or failed. */
  async ready(): Promise<Offer> {
    await until(this.tools.catalogue.settled(), this.#control.signal);
    return this.tools.catalogue.offer();
  }

  /** Does now what the first turn would otherwise wait for. A failure comes up again, and is reported, then. */
  async warmUp(): Promise<void> {
    const { agent, voice, book } = this.#options;
    const lines = [agent.greeting ?? '', ...book.lines.acknowledgements];
    await Promise.allSettled([voice?.record(lines, this.#control.signal)]);
    await Promise.allSettled([this.#preloadModel()]);
    // A slow server holds nobody up, and has its tools read when it comes.
    this.ready()
      .then(() => this.#preloadModel())
      .catch(() => {});
  }

  /** `after` is the last sequence number that the client has seen. Only what `allows` passes is obeyed. */
  connect(client: Client, after: number, allows = (_command: Command) => true): Connection {
    const { agent, face, role, clock } = this.#options;
    const { suggestions } = agent;
    const leave = () => {
      this.#playout.clientLeft();
      this.#turns.microphoneLost();
    };
    const hello = { type: 'hello', face, role, suggestions, replayTo: this.#log.storedSeq } as const;
    this.#audience.leave('replaced');
    leave();
    this.#playout.clientJoined();
    this.#audience.seat(client, hello, this.#log, after).catch((error) => {
      this.#report(error);
      if (this.#audience.has(client)) this.#audience.leave('moved');
    });
    this.#audience.send(this.#turns.stateEvent());
    const controls = {
      role,
      turns: this.#turns,
      desk: this.#desk,
      gate: this.tools.gate,
      playout: this.#playout,
      idle: this.#idle,
      greeting: this.#greeting,
      log: this.#log,
      ledger: this.#ledger,
      end: () => void this.end('left'),
    };
    const carryOut = (command: Command) => {
      const fault = command.type === 'engine' && role === 'operator' && this.#mind.faultOf?.(command.engine);
      return fault ? this.#report(fault) : obey(command, controls);
    };
    const isLive = () => this.#audience.has(client) && !this.isOver;
    if (this.#sequel.unfinished) clock.after(SOUND_GRACE, () => isLive() && this.#sequel.begin());
    return {
      command: (command) => isLive() && allows(command) && carryOut(command),
      deliver: async (command, receipt) => {
        if (!isLive()) return false;
        if (!this.#ledger.hasReceipt(receipt)) {
          if (!allows(command)) return false;
          if (hasWords(command)) this.#log.append({ type: 'received', receipt });
          else this.#ledger.apply({ type: 'received', receipt });
          carryOut(command);
        }
        const [{ status }] = await Promise.allSettled([this.#log.stored()]);
        return status === 'fulfilled';
      },
      hear: (samples) => isLive() && this.#turns.hear(samples),
      leave: () => {
        if (!isLive()) return;
        this.#audience.leave();
        leave();
      },
    };
  }

  /** Has the presenter say a fixed text. */
  say(text: string): void {
    this.#turns.send({ type: 'say', text });
  }

  /** Tells the model something at its next reply, which is at once if `urgent`. It can never answer a question. */
  note(topic: string, text: string, urgent = false): void {
    if (!this.isOver) this.#log.append({ type: 'noted', topic, text, urgent });
  }

  /** Resolves when nothing more will happen, or be sent, until the person speaks. */
  async waiting(): Promise<'turn' | 'answer' | 'ended'> {
    const { signal } = this.#control;
    try {
      for (;;) {
        await until(this.#log.stored(), signal);
        const { awaited } = this.#turns;
        if (!awaited) await until(this.#turns.changed(), signal);
        else if (this.#log.isStored) return awaited;
      }
    } catch {
      await this.ended;
      return 'ended';
    }
  }

  blob(id: string): Promise<Blob | undefined> {
    return this.#log.blob(id);
  }

  /** Safe to call again. Calls under way are cancelled, and their outcomes logged. */
  end(reason: EndReason): Promise<void> {
    return this.#stop(reason);
  }

  /** Leaves it for another owner, who closes what is open as after a crash. Resolves once the log is stored. */
  async release(): Promise<void> {
    if (!this.isOver) this.#log.close();
    void this.#stop('moved');
    await Promise.allSettled([this.#log.stored()]);
  }

  #fail(): Promise<void> {
    return this.#options.isMovable ? this.release() : this.end('failed');
  }

  async #stop(ending: Ending): Promise<void> {
    if (!this.isOver) {
      this.#idle.stop();
      this.#turns.close();
      this.#control.abort();
      await this.tools.gate.drained();
      if (ending !== 'moved') this.#log.append({ type: 'ended', reason: ending });
      await Promise.allSettled([this.#log.stored()]);
      this.#audience.leave(ending === 'moved' ? 'moved' : 'ended');
      await Promise.allSettled([this.tools.catalogue.close()]);
      this.#ended.resolve(ending);
    }
    await this.ended;
  }

  async #begin(): Promise<void> {
    const { agent, voice, isMovable } = this.#options;
    await this.#log.replay();
    // Its last owner had ended it, and had yet to say so to anyone else.
    if (isMovable && this.#ledger.ending) {
      this.#log.close();
      return this.#stop(this.#ledger.ending);
    }
    if (isMovable) this.#sequel.unfinished = this.#ledger.unfinished;
    for (const fact of this.#ledger.looseEnds()) this.#log.append(fact);
    const isNew = this.#ledger.lastReply === 0 && !this.#context.hasUserTurn;
    if (isNew && voice && agent.greeting)
      this.#greeting = new Greeting(agent.greeting, this.#log, this.#context);
    this.#turns.begin();
  }

  async #preloadModel(): Promise<void> {
    await this.#mind.engine().preload(await this.#offer(), this.#context.messages(), this.#control.signal);
  }

  async #offer(): Promise<Offer> {
    await this.#connected;
    const offer = await this.tools.catalogue.offer();
    this.#expectations.learn(offer);
    return offer;
  }

  /** A visitor is spared the details, which may name the operator's hosts and accounts. */
  #report(error: unknown): void {
    const { role, warn } = this.#options;
    const message = role === 'operator' ? explain(error) : 'Something went wrong. Please try again.';
    if (role !== 'operator' || !this.#audience.isPresent) warn(explain(error));
    this.#audience.send({ type: 'notice', level: 'error', message });
  }
}
