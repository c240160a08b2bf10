import type { LanguageModelV3CallOptions } from '@ai-sdk/provider';
import { branch, onAbort, until } from '../../base/abort.ts';
import { type Ms, sleep } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';
import type { RemoteModelChoice } from '../../config/agent.ts';
import type { Model, ModelEvent, Prompt } from '../../reasoning/model.ts';
import { Catalogue, type ShownTools } from './catalogue.ts';
import { describeFailure, type Fault, quote, readFault } from './failures.ts';
import { toMessages } from './messages.ts';
import { Round } from './round.ts';
import type { Connection, ModelContext, Quirks } from './types.ts';
import { Watchdog } from './watchdog.ts';

/** Someone is waiting in silence, so retries are few and soon. */
const RETRY_DELAYS: Ms[] = [250, 750];
const LONGEST_RETRY_AFTER: Ms = 2000;
const MOST_CONCESSIONS = 8;

/** The one adapter for every remote provider. */
export class RemoteModel implements Model {
  readonly name: string;
  readonly resultBudget: number;
  readonly #choice: RemoteModelChoice;
  readonly #connection: Connection;
  readonly #context: ModelContext;
  readonly #catalogue: Catalogue;
  /** These change when the provider rejects a setting that we can do without. */
  readonly #quirks: Quirks;
  #cap: { tokens: number; option?: string } | undefined;
  #revision = 0;

  constructor(choice: RemoteModelChoice, connection: Connection, context: ModelContext) {
    this.name = `${choice.provider}/${connection.model.modelId}`;
    this.resultBudget = connection.quirks.resultBudget;
    this.#choice = choice;
    this.#connection = connection;
    this.#context = context;
    this.#quirks = { ...connection.quirks };
    this.#catalogue = new Catalogue(this.name, this.#quirks, context.warn);
    if (choice.maxTokens) this.#cap = { tokens: Math.max(choice.maxTokens, this.#quirks.lowestCap) };
  }

  async *generate(prompt: Prompt, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const delays = [...RETRY_DELAYS];
    for (let concessions = 0; ; ) {
      signal.throwIfAborted();
      const canCall = prompt.toolChoice === 'auto' || this.#quirks.canForbidCalls;
      const tools = this.#catalogue.show(canCall ? prompt.tools : []);
      const revision = this.#revision;
      let hasOutput = false;
      try {
        for await (const event of this.#attempt(prompt, tools, signal)) {
          hasOutput ||= event.type !== 'usage';
          yield event;
        }
        return;
      } catch (error) {
        signal.throwIfAborted();
        const fault = readFault(error);
        const source = { choice: this.#choice, baseUrl: this.#connection.baseUrl, name: this.name };
        const failure = error instanceof CompereError ? error : describeFailure(fault, source);
        if (hasOutput) throw failure;
        if ((fault.status === 400 || fault.status === 422) && concessions++ < MOST_CONCESSIONS) {
          if (this.#concede(fault, tools)) this.#revision++;
          // A request made at the same time may have made the concession already.
          if (this.#revision !== revision) continue;
        }
        const delay = failure.retryable ? delays.shift() : undefined;
        if (delay === undefined || (fault.retryAfter ?? 0) > LONGEST_RETRY_AFTER) throw failure;
        await sleep(this.#context.clock, fault.retryAfter ?? delay, signal);
      }
    }
  }

  async *#attempt(prompt: Prompt, tools: ShownTools, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const request = branch(signal);
    const { patience } = this.#quirks;
    const watchdog = new Watchdog(this.#context.clock, patience, (waited) => {
      const message = `${this.name} sent nothing for ${waited / 1000} seconds.`;
      request.abort(new CompereError('timeout', message, { remedy: 'Try again, or choose a faster model.' }));
    });
    const round = new Round(this.name, prompt, tools, this.#quirks);
    try {
      const started = this.#connection.model.doStream(this.#request(prompt, tools, request.signal));
      const reader = (await until(Promise.resolve(started), request.signal)).stream.getReader();
      // A stream that has failed already rejects its cancellation too.
      onAbort(request.signal, () => void reader.cancel().catch(() => {}));
      for (;;) {
        const { done, value } = await reader.read();
        request.signal.throwIfAborted();
        if (done) break;
        watchdog.heard();
        for (const event of round.take(value)) {
          watchdog.rest();
          yield event;
          watchdog.heard();
        }
      }
      yield* round.end();
    } catch (error) {
      throw request.signal.aborted ? request.signal.reason : error;
    } finally {
      watchdog.stop();
      request.abort(REQUEST_OVER);
    }
  }

  #request(prompt: Prompt, tools: ShownTools, abortSignal: AbortSignal): LanguageModelV3CallOptions {
    const { namespace, options, leastThinking, chatCompletions } = this.#quirks;
    const cap = this.#cap;
    return {
      abortSignal,
      prompt: toMessages(prompt, tools, this.#quirks),
      ...(tools.size > 0 && {
        tools: [...tools.values()].map(({ declaration }) => declaration),
        toolChoice: { type: prompt.toolChoice },
      }),
      ...(cap && !cap.option && { maxOutputTokens: cap.tokens }),
      providerOptions: {
        [namespace]: { ...options, ...leastThinking, ...(cap?.option && { [cap.option]: cap.tokens }) },
      },
      includeRawChunks: chatCompletions,
    };
  }

  /** Gives up, for good, what a refusal complains of. New models outrun any table of their settings. */
  #concede(fault: Fault, tools: ShownTools): boolean {
    const { detail } = fault;
    const quirks = this.#quirks;
    const said = quote(fault, this.#choice);
    const refused = refusedTool(detail, tools);
    if (refused) {
      this.#catalogue.leaveOut(refused.original, `the provider refused it ("${said}")`);
    } else if (quirks.leastThinking && /think|reasoning|effort|chat_template_kwargs/i.test(detail)) {
      quirks.leastThinking = undefined;
      this.#context.warn(
        `Thinking could not be turned down for ${this.name}, so it may answer slowly ("${said}").`,
      );
    } else if (quirks.cachePoint && /cach(e|ing)/i.test(detail)) {
      quirks.cachePoint = undefined;
    } else if (this.#cap && !this.#cap.option && quirks.otherCapOption && USE_OTHER_CAP.test(detail)) {
      this.#cap = { ...this.#cap, option: quirks.otherCapOption };
    } else if (this.#cap && CAP_TOO_HIGH.test(detail)) {
      // The model's own limit is lower than the cap, so that limit is the cap.
      this.#cap = undefined;
    } else return false;
    return true;
  }
}

const REQUEST_OVER = new DOMException('The request is over.', 'AbortError');
const USE_OTHER_CAP = /use .max_completion_tokens/i;
const CAP_TOO_HIGH =
  /max(imum)?[_ ]?(output|completion)?[_ ]?tokens.{0,80}(too large|less than|at most|exceeds|above|maximum|range|>)/i;

/** Providers point to a tool that they refuse by its place in the list, or by its name. */
function refusedTool(detail: string, tools: ShownTools) {
  const place = /function_?declarations\[(\d+)\]/i.exec(detail) ?? /\btools[.[](\d+)/.exec(detail);
  const name = /schema for (?:function|tool) \W{1,2}([\w-]+)/i.exec(detail);
  return place ? [...tools.values()][Number(place[1])] : tools.get(name?.[1] ?? '');
}
