import { setMaxListeners } from 'node:events';
import { deferred, until } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { CompereError, type Warn } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import type { Hearing } from '../hearing/types.ts';
import { Context } from '../history/context.ts';
import type { Fact } from '../history/facts.ts';
import { Ledger } from '../history/ledger.ts';
import { Log, type LogStore } from '../history/log.ts';
import { phrasebookFor } from '../language/index.ts';
import type { EndReason, Role } from '../protocol/events.ts';
import type { Face } from '../protocol/faces.ts';
import type { Offer } from '../reasoning/engine.ts';
import type { Model } from '../reasoning/model.ts';
import type { Library } from '../retrieval/library.ts';
import { Playout } from '../speech/playout.ts';
import type { Recordings } from '../speech/recordings.ts';
import type { Blob, Lease } from '../store/conversations.ts';
import type { Grants } from '../store/grants.ts';
import type { Listing } from '../tools/catalogue.ts';
import { pageTool } from '../tools/page/source.ts';
import { Toolkit } from '../tools/toolkit.ts';
import { Acknowledger } from './acknowledger.ts';
import { type Client, ClientSlot } from './client-slot.ts';
import { type ClientPlace, Connection, type Controls } from './connection.ts';
import { endingTool } from './ending-tool.ts';
import { Expectations } from './expectations.ts';
import { Greeting } from './greeting.ts';
import { Handover } from './handover.ts';
import { helloFor } from './hello.ts';
import { HostPage } from './host-page.ts';
import { IdleWatch } from './idle.ts';
import type { Meter } from './meter.ts';
import { QuestionDesk } from './questions/desk.ts';
import { budgetedFor, Reasoner } from './reasoner.ts';
import { ResumedReply } from './resumed-reply.ts';
import { Setup } from './setup.ts';
import { TurnMachine } from './turn-machine.ts';
import { TurnRunner } from './turn-runner.ts';

/** Time for a client that has just connected to say that it has sound. */
const SOUND_GRACE: Ms = 400;

export interface ConversationOptions {
  /** With the visitor's values filled in. */
  agent: Agent;
  face: Face;
  role: Role;
  /** Whether there is a page, on which an app can appear. */
  hasScreen: boolean;
  /** Whether its client can come back to it under another owner. If not, it ends when its log cannot be written. */
  resumes: boolean;
  lease: Lease;
  store: LogStore;
  grants: Grants;
  clock: Clock;
  warn: Warn;
  /** Without a model, the presenter says back what it is given. */
  model?: Model;
  hearing?: Hearing;
  voice?: Recordings;
  library?: Library;
  /** Opens an agent's servers and webhooks. The conversation closes them when it no longer needs them. */
  toolsOf(agent: Agent): Listing[];
  meter?: Meter;
  /** What the model is told of the visitor's earlier conversations. */
  recalled?: string;
  /** Gets each new fact. */
  onFact?(fact: Fact): void;
}

/** A conversation that has `moved` is not over: this owner has let go of it. */
export type Ending = EndReason | 'moved';

/** One person talking with one agent. It owns the root of the abort tree, and outlives any connection. */
export class Conversation {
  readonly tools: Toolkit;
  readonly handover: Handover;
  readonly #options: ConversationOptions;
  readonly #control = new AbortController();
  readonly #ended = deferred<Ending>();
  readonly #context: Context;
  readonly #controls: Controls;
  readonly #reasoner: Reasoner | undefined;
  readonly #resumed: ResumedReply;
  readonly #endingTool: Listing;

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
    const { agent, role, hasScreen, store, grants, lease, clock, warn, hearing, voice, library, meter } =
      options;
    const { signal } = this.#control;
    // Each call under way listens to it.
    setMaxListeners(0, signal);
    const book = phrasebookFor(agent.language);
    const context = (this.#context = new Context(options.recalled));
    const ledger = new Ledger();
    const setup = new Setup(role === 'operator' ? { ...agent, terms: undefined } : agent);
    const expectations = new Expectations(agent);
    const slot = new ClientSlot(role, warn);
    const { send, sendSpeech, report } = slot;
    const machine = new TurnMachine(clock);
    const say = (text: string) => machine.send({ type: 'say', text });
    const log = new Log({
      ...{ store, lease, clock },
      folds: [context, ledger, setup, expectations],
      onStored: slot.sendEntry,
      onFailure: (error) => this.#onLogFailure(error),
    });
    const playout = new Playout({
      ...{ voice, clock, sendSpeech },
      send(event) {
        expectations.overhear(event);
        send(event);
      },
      onAudible: (audible) => machine.send({ type: 'audible', audible }),
      onSpeech: (length) => meter?.countSpeech(length),
      onError: report,
    });
    const desk = new QuestionDesk({ log, book, send, say });
    const model = options.model && budgetedFor(agent, meter?.counting(options.model) ?? options.model);
    const tools = new Toolkit({
      ...{ role, hasScreen, log, ledger, grants, clock, signal, warn },
      budget: model?.resultBudget ?? 0,
      ask: desk.ask,
      onProgress: (call, progress) => send({ type: 'progress', call, ...progress }),
    });
    const reasoner =
      model && new Reasoner({ setup, model, library, tools, log, context, ledger, signal, warn });
    const resumed = new ResumedReply(log, book, say);
    const offer = async () => expectations.learn(await tools.offer());
    const turns = new TurnRunner({
      ...{ machine, playout, desk, hearing, meter, book, clock, signal, send },
      reply: { setup, reasoner, resumed, offer, tools, log, context, ledger, role },
      acknowledger: new Acknowledger(book.lines.acknowledgements, voice),
      expect: () => expectations.next(desk.asking, reasoner?.names),
      onError: report,
    });
    const idle = new IdleWatch({
      clock,
      limit: (agent.idleMinutes ?? Number.POSITIVE_INFINITY) * 60_000,
      isBusy: () => !turns.awaited || setup.person !== undefined,
      onWarning: (endsIn) => send({ type: 'idle', endsIn }),
      onIdle: () => void this.end('idle'),
    });
    log.onAppend((fact) => {
      // An app that polls must not keep a conversation alive.
      if (['reply_ended', 'question_asked', 'person_changed'].includes(fact.type)) idle.touch();
      turns.follow(fact);
      meter?.countFact(fact);
      options.onFact?.(fact);
    });

    this.#options = options;
    this.tools = tools;
    const hush = () => {
      turns.send({ type: 'stop_pressed' });
      for (const { call, started } of ledger.runningCalls()) if (!started) tools.gate.cancel(call);
      desk.withdraw();
    };
    this.handover = new Handover({ setup, log, book, clock, signal, say, hush });
    this.#reasoner = reasoner;
    this.#resumed = resumed;
    this.#endingTool = endingTool(setup, log, () => void this.end('left'));
    this.#controls = {
      ...{ role, setup, slot, turns, desk, playout, idle, log, ledger, meter, signal },
      gate: tools.gate,
      greeting: new Greeting(log),
      page: new HostPage({ log, context, clock, signal, send }),
      end: () => void this.end('left'),
    };
  }

  get id(): string {
    return this.#options.lease.conversation;
  }

  get face(): Face {
    return this.#options.face;
  }

  /** The agent as this conversation now has it. */
  get agent(): Agent {
    return this.#controls.setup.agent;
  }

  /** Resolves once it has ended and let go of everything. */
  get ended(): Promise<Ending> {
    return this.#ended.promise;
  }

  /** Whether it has ended or moved, or is about to. */
  get isOver(): boolean {
    return this.#control.signal.aborted;
  }

  /** Whether the visitor is speaking, or is being answered. */
  get isBusy(): boolean {
    return !this.#controls.turns.awaited;
  }

  /** Whether letting go of it now would lose the outcome of a call. */
  get isCalling(): boolean {
    return this.#controls.ledger.isCalling;
  }

  /** The tools, once every server has connected or failed. */
  async ready(): Promise<Offer> {
    await until(this.tools.catalogue.settled(), this.#control.signal);
    return this.tools.catalogue.offer();
  }

  /** Does now what the first turn would otherwise wait for. A failure comes up again, and is reported, then. */
  async warmUp(): Promise<void> {
    const { agent, voice } = this.#options;
    const { turns, signal } = this.#controls;
    // Recordings are shared, and kept after the visitor has gone.
    const greeting = agent.isPersonal ? [] : [agent.greeting ?? ''];
    const lines = [...greeting, ...phrasebookFor(agent.language).lines.acknowledgements];
    await Promise.allSettled([voice?.record(lines, signal)]);
    await turns.preloadModel();
    // A slow server holds nobody up, and has its tools read when it comes.
    this.ready().then(
      () => turns.preloadModel(),
      () => {},
    );
  }

  connect(client: Client, place: ClientPlace): Connection {
    const { face, role, clock } = this.#options;
    const { setup, log } = this.#controls;
    const hello = { ...helloFor(setup.agent, face), role, replayTo: log.storedSeq, terms: setup.terms };
    const connection = new Connection(client, hello, place, this.#controls);
    const wasListening = place.played !== undefined;
    if (this.#resumed.unfinished || wasListening)
      clock.after(SOUND_GRACE, () => connection.isLive && this.#resumed.begin(wasListening));
    return connection;
  }

  /** The operator has changed the agent. What it may no longer use is gone at once. */
  follow(agent: Agent): void {
    if (this.isOver) return;
    const { setup, log } = this.#controls;
    setup.follow(agent);
    this.#useTools();
    log.append({ type: 'setup_changed', revision: agent.revision });
  }

  /** Has the presenter say the operator's words. */
  say(text: string): void {
    if (!this.isOver) this.#controls.log.append({ type: 'announced', text, by: 'operator' });
  }

  /** Resolves when nothing more will happen, or be sent, until the person speaks. */
  async waiting(): Promise<'turn' | 'answer' | 'ended'> {
    const { log, turns, signal } = this.#controls;
    try {
      for (;;) {
        await until(log.stored(), signal);
        const { awaited } = turns;
        if (!awaited) await until(turns.changed(), signal);
        else if (log.isStored) return awaited;
      }
    } catch {
      await this.ended;
      return 'ended';
    }
  }

  blob(id: string): Promise<Blob | undefined> {
    return this.#controls.log.blob(id);
  }

  /** Safe to call again. Calls under way are cancelled, and their outcomes logged. */
  end(reason: EndReason): Promise<void> {
    return this.#stop(reason);
  }

  /** Leaves it for another owner, who closes what is open as after a crash. Resolves once the log is stored. */
  async release(): Promise<void> {
    const { log } = this.#controls;
    if (!this.isOver) log.close();
    void this.#stop('moved');
    await Promise.allSettled([log.stored()]);
  }

  async #begin(): Promise<void> {
    const { agent, voice, resumes } = this.#options;
    const { log, ledger, greeting, turns } = this.#controls;
    this.#useTools();
    await log.replay();
    // Its last owner had ended it, and had yet to say so to anyone else.
    if (resumes && ledger.ending) {
      log.close();
      return this.#stop(ledger.ending);
    }
    if (resumes) this.#resumed.unfinished = ledger.unfinished;
    for (const fact of ledger.looseEnds()) log.append(fact);
    const isNew = ledger.lastReply === 0 && !this.#context.hasUserTurn;
    if (isNew && voice && agent.greeting) greeting.write(agent.greeting);
    turns.begin();
    this.handover.watch();
  }

  #useTools(): void {
    const { toolsOf, hasScreen } = this.#options;
    const calls = hasScreen ? this.#controls.page.calls : undefined;
    const inPage = (this.agent.pageTools ?? []).map((entry) => pageTool(entry, calls));
    this.tools.use([
      ...toolsOf(this.agent),
      ...inPage,
      ...(this.#reasoner?.update() ?? []),
      this.#endingTool,
      this.handover.tool,
    ]);
  }

  #onLogFailure(error: unknown): void {
    const hasMoved = this.#options.resumes && error instanceof CompereError && error.code === 'refused';
    if (!hasMoved && !this.isOver) this.#controls.slot.report(error);
    void this.#fail();
  }

  #fail(): Promise<void> {
    return this.#options.resumes ? this.release() : this.end('failed');
  }

  async #stop(ending: Ending): Promise<void> {
    const { idle, turns, log, slot } = this.#controls;
    if (!this.isOver) {
      idle.stop();
      turns.close();
      this.#control.abort();
      await this.tools.gate.drained();
      if (ending !== 'moved') log.append({ type: 'ended', reason: ending });
      await Promise.allSettled([log.stored()]);
      slot.detach(ending === 'moved' ? 'moved' : 'ended');
      await Promise.allSettled([this.tools.catalogue.close()]);
      this.#ended.resolve(ending);
    }
    await this.ended;
  }
}
