import { deferred } from '../base/abort.ts';
import type { Ms } from '../base/clock.ts';
import { type HearingEvent, Listener } from '../hearing/listener.ts';
import type { Expectation, Hearing, Pcm, Recognizer } from '../hearing/types.ts';
import type { Fact } from '../history/facts.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import type { LiveEvent } from '../protocol/events.ts';
import { type Cause, type Effect, type Input, initialState, type TurnState } from '../turn/state.ts';
import { readTranscript } from '../turn/transcripts.ts';
import { awaited, type TurnView, view } from '../turn/view.ts';
import type { Acknowledger } from './acknowledger.ts';
import { sayAside } from './aside.ts';
import type { Meter } from './meter.ts';
import type { QuestionDesk } from './questions/desk.ts';
import { Reply, type ReplyParts } from './reply.ts';
import type { TurnMachine } from './turn-machine.ts';

/** In a reply of many steps, how soon the presenter may again say that it is working. */
const STILL_WORKING: Ms = 6000;

type Shared = 'playout' | 'book' | 'clock' | 'signal' | 'send' | 'onError';

export interface TurnRunnerOptions extends Pick<ReplyParts, Shared> {
  machine: TurnMachine;
  /** What only replies use. */
  reply: Omit<ReplyParts, Shared | 'waste' | 'onSilentCall' | 'onFinished' | 'personSilent'>;
  acknowledger: Acknowledger;
  desk: QuestionDesk;
  hearing: Hearing | undefined;
  meter: Meter | undefined;
  /** What the person is likely to say next. Asked when an utterance begins. */
  expect(): Expectation;
}

/** Joins the turn machine to the world: it feeds in what happens, and carries out what is decided. */
export class TurnRunner {
  readonly #options: TurnRunnerOptions;
  readonly #parts: ReplyParts;
  readonly #machine: TurnMachine;
  /** Replies and asides under way. */
  readonly #speaking = new Map<number, { abort(): void; commit?(cause: Cause): void }>();
  #listener: Listener | undefined;
  #view: TurnView = view(initialState());
  #changed = deferred();
  /** A wait on a tool that nothing yet fills, and the last one that was filled. */
  #silence: { reply: number | undefined; tool: string; modelWait: Ms } | undefined;
  #acknowledged: { reply: number; at: Ms } | undefined;

  constructor(options: TurnRunnerOptions) {
    const { machine, reply, playout, book, clock, signal, send, onError } = options;
    this.#options = options;
    this.#machine = machine;
    this.#parts = {
      ...reply,
      ...{ playout, book, clock, signal, send, onError },
      waste: { drafts: 0, output: 0 },
      personSilent: () => this.personSilent(),
      onSilentCall: (tool, modelWait) => {
        this.#silence = { reply: machine.state.reply?.id, tool, modelWait };
        // A call that may need approval is acknowledged only once it has started.
        if (reply.tools.catalogue.find(tool)?.source.policy.approval === 'never') this.#acknowledge();
      },
      onFinished: (id) => {
        this.#speaking.delete(id);
        this.send({ type: 'finished', reply: id });
      },
    };
  }

  /** Call once the log has been replayed. Until then, inputs are ignored. */
  begin(): void {
    this.#machine.open(initialState(this.#parts.ledger.lastReply), {
      run: (effect) => this.#run(effect),
      onSettled: (state) => this.#show(state),
    });
  }

  /** Lets the model read the start of its prompt before a reply is wanted. A failure comes up again in that reply. */
  async preloadModel(): Promise<void> {
    const { reasoner, offer, context, signal } = this.#parts;
    const preload = async () => {
      const tools = await offer();
      await reasoner?.engine().preload(tools, context.messages(), signal);
    };
    await preload().catch(() => {});
  }

  get awaited(): 'turn' | 'answer' | undefined {
    return awaited(this.#machine.state);
  }

  /** Resolves after the machine's next step. */
  changed(): Promise<void> {
    return this.#changed.promise;
  }

  /** Resolves once the person is not in the middle of saying something, which may change what they asked for. */
  async personSilent(): Promise<void> {
    while (this.#view.playback !== 'normal') await this.changed();
  }

  stateEvent(): LiveEvent {
    return { type: 'state', phase: this.#view.phase, playback: this.#view.playback };
  }

  send(input: Input): void {
    this.#machine.send(input);
  }

  /** The machine learns of jobs and questions from the log, so the two can never disagree. */
  follow(fact: Fact): void {
    switch (fact.type) {
      case 'tool_requested':
        return fact.by && this.send({ type: 'job_started', call: fact.call, reply: fact.by.reply });
      case 'tool_started':
        return this.#acknowledge();
      case 'tool_settled':
        if (fact.ok) this.#options.acknowledger.noteRun(fact.tool, fact.ms);
        return this.send({ type: 'job_settled', call: fact.call, cancelled: fact.cancelled });
      case 'announced':
        return this.send({ type: 'say', text: fact.text });
      case 'noted':
        return this.send({ type: 'noted', urgent: fact.urgent });
      case 'question_asked':
        return this.send({ type: 'question_changed', question: fact.id });
      case 'question_closed':
        return this.send({ type: 'question_changed', question: undefined });
    }
  }

  hear(samples: Pcm): void {
    this.#count(samples);
    this.#listen()?.push(samples);
  }

  microphoneHeld(): void {
    this.#listen()?.hold();
  }

  microphoneOff(): void {
    this.#listener?.flush();
  }

  /** The sound was cut off, so what was being said is not acted on. The next microphone starts afresh. */
  microphoneLost(): void {
    this.send({ type: 'voice_lost' });
    this.#listener?.close();
    this.#listener = undefined;
  }

  close(): void {
    this.#machine.close();
    this.#listener?.close();
    for (const speech of this.#speaking.values()) speech.abort();
  }

  /** The listener is made on first need, since it may open a connection. */
  #listen(): Listener | undefined {
    const { hearing, playout, clock, signal, onError, expect } = this.#options;
    return (this.#listener ??=
      hearing &&
      new Listener({
        ...hearing,
        recognizer: this.#counting(hearing.recognizer),
        clock,
        signal,
        onError,
        expect,
        mayEcho: () => playout.mayEcho,
        played: (from, to) => playout.playedSound.between(from, to),
        isReplying: () => this.#machine.state.reply !== undefined || playout.mayEcho,
        onEvent: (event) => this.#heard(event),
      }));
  }

  #counting(recognizer: Recognizer): Recognizer {
    return {
      listen: recognizer.listen?.bind(recognizer),
      transcribe: (clip, signal, expectation) => {
        this.#count(clip);
        return recognizer.transcribe(clip, signal, expectation);
      },
    };
  }

  #count(sound: Pcm): void {
    this.#options.meter?.countSound((1000 * sound.length) / MICROPHONE_RATE);
  }

  #heard(event: HearingEvent): void {
    const { playout, book } = this.#options;
    const { utterance, reply, question } = this.#machine.state;
    if (event.type === 'voice_started' && !utterance && !reply) void this.preloadModel();
    if (!('text' in event)) return this.send(event);
    const heard = readTranscript(
      event,
      {
        overheard: playout.overheard(event.since),
        lastSaid: playout.lastSaid,
        isBinding: question !== undefined,
      },
      book,
    );
    if (heard.kind === 'echo' && event.type === 'transcribed') this.#listener?.markAsEcho();
    this.send({ type: event.type, heard });
  }

  #acknowledge(): void {
    const { acknowledger, playout, clock } = this.#options;
    const { reply, audible, utterance, question } = this.#machine.state;
    const silence = this.#silence;
    if (!reply || silence?.reply !== reply.id) return;
    if (this.#acknowledged?.reply === reply.id && clock.now() < this.#acknowledged.at + STILL_WORKING) return;
    if (audible || utterance || question !== undefined || !playout.hasSound) return;
    const text = acknowledger.choose(silence.tool, silence.modelWait);
    if (!text) return;
    this.#acknowledged = { reply: reply.id, at: clock.now() };
    this.send({ type: 'say', text, givesWay: true });
  }

  #run(effect: Effect): void {
    switch (effect.type) {
      case 'draft':
        this.#speaking.set(effect.reply, new Reply(effect.reply, effect.text, this.#parts));
        return;
      case 'commit':
        return this.#speaking.get(effect.reply)?.commit?.(effect.cause);
      case 'speak':
        this.#speaking.set(effect.reply, sayAside(effect, this.#parts));
        return;
      case 'abort':
        this.#speaking.get(effect.reply)?.abort();
        this.#speaking.delete(effect.reply);
        return;
      case 'answer':
        return this.#options.desk.hear(effect.text);
      case 'withdraw_question':
        return this.#options.desk.withdraw();
      case 'forget_audio':
        return this.#listener?.forget(effect.wasTurn);
    }
  }

  #show(state: TurnState): void {
    const { playout, send } = this.#options;
    const before = this.#view;
    const { phase, playback, hearing = before.hearing ?? '' } = view(state);
    this.#view = { phase, playback, hearing };
    playout.setPlayback(playback);
    if (phase !== before.phase || playback !== before.playback) send(this.stateEvent());
    if (hearing !== before.hearing) send({ type: 'hearing', text: hearing });
    this.#changed.resolve();
    this.#changed = deferred();
  }
}
