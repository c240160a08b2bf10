import { deferred } from '../base/abort.ts';
import { Listener } from '../hearing/listener.ts';
import type { Detector, Pcm, Recognizer } from '../hearing/types.ts';
import type { Fact } from '../history/facts.ts';
import type { LiveEvent } from '../protocol/events.ts';
import { type Effect, type Input, initialState, type TurnState } from '../turn/state.ts';
import { awaited, type TurnView, view } from '../turn/view.ts';
import { sayAside } from './aside.ts';
import { Floor } from './floor.ts';
import type { QuestionDesk } from './questions/desk.ts';
import { Reply, type ReplyParts } from './reply.ts';

export interface Hearing {
  detector: Detector;
  recognizer: Recognizer;
}

export interface TurnsOptions extends Omit<ReplyParts, 'onFinished'> {
  hearing: Hearing | undefined;
  desk: QuestionDesk;
  send(event: LiveEvent): void;
}

/** Joins the turn machine to the world: it feeds in what happens, and carries out what is decided. */
export class Turns {
  readonly #options: TurnsOptions;
  readonly #parts: ReplyParts;
  readonly #floor: Floor;
  /** Replies and asides under way. */
  readonly #speaking = new Map<number, { abort(): void; commit?(): void }>();
  #listener: Listener | undefined;
  #view: TurnView = view(initialState());
  #changed = deferred();

  constructor(options: TurnsOptions) {
    this.#options = options;
    this.#parts = {
      ...options,
      onFinished: (reply) => {
        this.#speaking.delete(reply);
        this.send({ type: 'finished', reply });
      },
    };
    this.#floor = new Floor(initialState(options.ledger.lastReply), {
      clock: options.clock,
      run: (effect) => this.#run(effect),
      onSettled: (state) => this.#show(state),
    });
  }

  get awaited(): 'turn' | 'answer' | undefined {
    return awaited(this.#floor.state);
  }

  /** Resolves after the machine's next step. */
  changed(): Promise<void> {
    return this.#changed.promise;
  }

  stateEvent(): LiveEvent {
    return { type: 'state', phase: this.#view.phase, playback: this.#view.playback };
  }

  send(input: Input): void {
    this.#floor.send(input);
  }

  /** The machine learns of jobs and questions from the log, so the two can never disagree. */
  follow(fact: Fact): void {
    if (fact.type === 'tool_requested' && fact.by) {
      this.send({ type: 'job_started', call: fact.call, reply: fact.by.reply });
    } else if (fact.type === 'tool_settled') this.send({ type: 'job_settled', call: fact.call });
    else if (fact.type === 'question_asked') this.send({ type: 'question_changed', question: fact.id });
    else if (fact.type === 'question_closed') this.send({ type: 'question_changed', question: undefined });
  }

  hear(samples: Pcm): void {
    const { hearing, playout, clock, signal, onError } = this.#options;
    if (!hearing) return;
    this.#listener ??= new Listener({
      ...hearing,
      clock,
      signal,
      onError,
      onEvent: (event) =>
        this.send(
          event.type === 'transcribed' ? { ...event, overheard: playout.overheard(event.since) } : event,
        ),
    });
    this.#listener.push(samples);
  }

  microphoneOff(): void {
    this.#listener?.flush();
  }

  close(): void {
    this.#floor.close();
    this.#listener?.close();
    for (const speech of this.#speaking.values()) speech.abort();
  }

  #run(effect: Effect): void {
    switch (effect.type) {
      case 'draft':
        this.#speaking.set(effect.reply, new Reply(effect.reply, effect.cause, this.#parts));
        return;
      case 'commit':
        return this.#speaking.get(effect.reply)?.commit?.();
      case 'speak':
        this.#speaking.set(effect.reply, sayAside(effect.reply, effect.text, this.#parts));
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
        return this.#listener?.forget();
    }
  }

  #show(state: TurnState): void {
    const { playout, send } = this.#options;
    const before = this.#view;
    const { phase, playback, hearing = before.hearing ?? '' } = view(state);
    this.#view = { phase, playback, hearing };
    playout.setHeld(playback === 'held');
    if (phase !== before.phase || playback !== before.playback) send(this.stateEvent());
    if (hearing !== before.hearing) send({ type: 'hearing', text: hearing });
    this.#changed.resolve();
    this.#changed = deferred();
  }
}
