import { randomBytes } from 'node:crypto';
import { branch, DONE, deferred, until } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { explain } from '../base/errors.ts';
import type { Context } from '../history/context.ts';
import type { FactOf } from '../history/facts.ts';
import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import type { Phrasebook } from '../language/phrasebook.ts';
import type { LiveEvent, Role } from '../protocol/events.ts';
import type { Offer, ReplyEvent } from '../reasoning/engine.ts';
import type { CallPart, CallResult, ReasoningPart, TextPart } from '../reasoning/model.ts';
import { textToTalk } from '../reasoning/text-to-talk.ts';
import { type Phrase, PhraseSplitter } from '../speech/phrases.ts';
import type { Playout } from '../speech/playout.ts';
import type { Track } from '../speech/track.ts';
import type { Toolkit } from '../tools/toolkit.ts';
import type { Cause } from '../turn/state.ts';
import { failureLine } from './failure-line.ts';
import type { Reasoner } from './reasoner.ts';
import { ReplyMeasures, type Waste } from './reply-measures.ts';
import type { ResumedReply } from './resumed-reply.ts';
import type { Setup } from './setup.ts';
import { unbackedClaims } from './unbacked-claims.ts';

/** A model that writes more than this in one reply has run away. */
const LONGEST_REPLY = 200_000;
const LONGEST_SPOKEN_CAUSE = 200;

export interface ReplyParts {
  setup: Setup;
  /** Without one, the presenter says back what it is given. */
  reasoner: Reasoner | undefined;
  resumed: ResumedReply;
  offer(): Promise<Offer>;
  tools: Toolkit;
  playout: Playout;
  log: Log;
  context: Context;
  ledger: Ledger;
  book: Phrasebook;
  role: Role;
  send(event: LiveEvent): void;
  /** Shared by a conversation's replies: dropped drafts add to it, and the next reply logs it. */
  waste: Waste;
  clock: Clock;
  signal: AbortSignal;
  onError(error: unknown): void;
  /** A committed reply has begun a call, and has said nothing that would fill the wait. */
  onSilentCall(tool: string, modelWait: Ms): void;
  onFinished(reply: number): void;
  /** Resolves once the person is not speaking. What they go on to say may change the request. */
  personSilent(): Promise<void>;
}

/**
 * One answer, from the model's first token to its last sample. It starts as a draft: the model
 * writes and the voice prepares, but nothing is heard, logged or called before `commit`.
 */
export class Reply {
  readonly #id: number;
  readonly #parts: ReplyParts;
  readonly #control: AbortController;
  readonly #commit = deferred();
  readonly #track: Track;
  readonly #splitter = new PhraseSplitter();
  readonly #measures: ReplyMeasures;
  /** A draft is given the same time as is later logged, so that its prompt stays valid. */
  readonly #time: string;
  /** A person has taken over, so this only logs the visitor's turn. */
  readonly #isSilent: boolean;
  #cause: Cause | undefined;
  #step = 0;
  #written = '';
  /** The same by round, since the words before a call and after it may have no space between them. */
  readonly #runs: string[] = [];
  #unlogged: (TextPart | ReasoningPart)[] = [];
  /** What to say if the model adds nothing, so that a failure is never met with silence. */
  #fallback: string | undefined;
  #error: string | undefined;

  /** `text` is what the person is taken to have said, until the commit puts it in the log. */
  constructor(id: number, text: string | undefined, parts: ReplyParts) {
    this.#id = id;
    this.#parts = parts;
    this.#control = branch(parts.signal);
    this.#track = parts.playout.open(id, this.#control.signal, this.#commit.promise);
    this.#measures = new ReplyMeasures(parts.clock, parts.waste);
    this.#time = parts.setup.timeAt(parts.clock.now());
    this.#isSilent = parts.setup.person?.state === 'present';
    this.#fallback = this.#isSilent ? undefined : parts.book.lines.noAnswer;
    this.#run(text).catch((error) => this.#abandon(error));
  }

  commit(cause: Cause): void {
    this.#cause = cause;
    this.#measures.reached('commit');
    this.#parts.log.append(
      cause.type === 'news'
        ? { type: 'news_raised' }
        : { type: 'user_said', text: cause.text, via: cause.type, time: this.#time },
    );
    this.#commit.resolve();
  }

  /** Logs at once, so that the next reply's history already ends at the last word heard. */
  abort(): void {
    if (this.#control.signal.aborted) return;
    if (this.#cause) this.#end('interrupted', this.#track.heard(this.#written));
    else this.#measures.drop(this.#written);
    this.#control.abort(DONE);
  }

  async #run(text: string | undefined): Promise<void> {
    const { reasoner, resumed, offer, tools, context, ledger, book, playout, onError } = this.#parts;
    const { signal } = this.#control;
    const request = {
      messages: () =>
        this.#cause
          ? context.messages()
          : context.preview(text === undefined ? text : { text, time: this.#time }),
      tools: { offer, start: (call: CallPart) => this.#start(call) },
    };
    reasoner?.compactor.beforeReply();
    let outcome: 'complete' | 'failed' = 'complete';
    try {
      const engine = (text === undefined && resumed.engine) || (reasoner?.engine() ?? textToTalk);
      for await (const event of this.#isSilent ? [] : engine.reply(request, signal)) {
        signal.throwIfAborted();
        if (event.type !== 'round_end') this.#take(event);
        else {
          await this.#pauseWriting();
          this.#step++;
        }
        if (this.#written.length > LONGEST_REPLY) break;
      }
    } catch (error) {
      await this.#pauseWriting();
      outcome = 'failed';
      this.#error = explain(error);
      this.#fallback = failureLine(ledger, tools.catalogue, book);
      onError(error);
    }
    await this.#pauseWriting();
    if (this.#fallback) {
      const { length } = this.#written;
      this.#say([{ text: this.#fallback, from: length, to: length }]);
    }
    reasoner?.compactor.afterReply();
    await playout.finish(this.#track);
    signal.throwIfAborted();
    // A reply whose end reached nobody is not complete.
    if (this.#track.isCut && outcome === 'complete') {
      const heard = this.#track.heard(this.#written);
      this.#end('interrupted', heard);
      resumed.noteUnheard(this.#written.slice(heard));
    } else this.#end(outcome);
    this.#finish();
  }

  #finish(): void {
    this.#control.abort(DONE);
    this.#parts.onFinished(this.#id);
  }

  /** An abort has been logged already. Any other error is a fault of ours, and must not leave the turn hanging. */
  #abandon(error: unknown): void {
    if (this.#control.signal.aborted) return;
    this.#error = explain(error);
    this.#parts.onError(error);
    // Only a committed reply is in the log, so a draft waits to be either committed or dropped.
    this.#onCommit(() => {
      this.#parts.log.append({ type: 'reply_ended', reply: this.#id, outcome: 'failed', error: this.#error });
      this.#finish();
    });
  }

  #take(event: Exclude<ReplyEvent, { type: 'round_end' }>): void {
    if (event.type === 'usage') return this.#measures.count(event);
    if (event.type === 'annotation') {
      return this.#onCommit(() => this.#parts.log.append({ ...event, type: 'annotated', reply: this.#id }));
    }
    this.#measures.reached('token');
    if (event.type === 'calling') return this.#expectSilence(event.tool);
    const last = this.#unlogged.at(-1);
    if (event.type === 'text' && last?.type === 'text') {
      last.text += event.text;
      last.opaque = event.opaque ?? last.opaque;
    } else this.#unlogged.push({ ...event });
    if (event.type === 'text') {
      this.#written += event.text;
      this.#say(this.#splitter.push(event.text));
    }
  }

  async #start({
    id,
    tool,
    arguments: args,
    fault,
    opaque,
  }: CallPart): Promise<{ result: Promise<CallResult> }> {
    const { tools, ledger, book, role } = this.#parts;
    this.#measures.reached('token');
    this.#expectSilence(tool);
    await this.#pauseWriting();
    await until(this.#parts.personSilent(), this.#control.signal);
    this.#control.signal.throwIfAborted();
    // Some servers give every call the same id.
    const call = id && !ledger.hasCall(id) ? id : `call_${randomBytes(9).toString('hex')}`;
    const by = { reply: this.#id, step: this.#step, opaque };
    this.#fallback = undefined;
    const result = tools.gate
      .call({ call, tool, arguments: args, fault, by })
      .then(({ ok, text, failure }) => {
        const { toolFailed, outcomeUnknown } = book.lines;
        if (!ok && role === 'operator' && text.length <= LONGEST_SPOKEN_CAUSE)
          this.#fallback = `${toolFailed} ${text}`;
        else if (!ok) this.#fallback = failure === 'unknown' ? outcomeUnknown : toolFailed;
        return { id: call, tool, ok, text };
      });
    return { result };
  }

  #expectSilence(tool: string): void {
    this.#onCommit(
      () => this.#written.trim() === '' && this.#parts.onSilentCall(tool, this.#measures.modelWait),
    );
  }

  #onCommit(action: () => unknown): void {
    void this.#commit.promise.then(() => this.#control.signal.aborted || action());
  }

  /** Says and logs all that is written. A draft waits here. */
  async #pauseWriting(): Promise<void> {
    const { signal } = this.#control;
    signal.throwIfAborted();
    this.#say(this.#splitter.flush());
    await until(this.#commit.promise, signal);
    signal.throwIfAborted();
    this.#logWritten();
  }

  #say(phrases: Phrase[]): void {
    for (const phrase of phrases) {
      this.#fallback = undefined;
      this.#measures.reached('phrase');
      this.#parts.playout.say(this.#track, phrase, () => this.#measures.reached('sound'));
    }
  }

  #logWritten(): void {
    for (const part of this.#unlogged.splice(0)) {
      if (part.type === 'text') this.#runs.push(part.text);
      this.#parts.log.append({ type: 'model_wrote', reply: this.#id, step: this.#step, part });
    }
  }

  #end(outcome: FactOf<'reply_ended'>['outcome'], heard?: number): void {
    this.#logWritten();
    const { log, ledger, book, role, send } = this.#parts;
    const measures = this.#cause && this.#measures.report(this.#cause);
    const unbacked = unbackedClaims(this.#runs.join('\n'), ledger.evidence.calls, book);
    for (const sentence of role === 'operator' ? unbacked : []) {
      send({
        type: 'notice',
        level: 'warning',
        message: `No successful call backs this claim: “${sentence}”`,
      });
    }
    log.append({
      type: 'reply_ended',
      reply: this.#id,
      outcome,
      heard,
      error: this.#error,
      unbacked_claims: unbacked.length > 0 ? unbacked : undefined,
      ...measures,
    });
  }
}
