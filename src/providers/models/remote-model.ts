import { onAbort } from '../../base/abort.ts';
import { CompereError, onceEach, type Warn } from '../../base/errors.ts';
import type { RemoteModelChoice } from '../../config/agent.ts';
import type { Model, ModelEvent, Prompt } from '../../reasoning/model.ts';
import { quote } from '../complaints.ts';
import { Retries } from '../retries.ts';
import { Catalogue, type ShownTools } from './catalogue.ts';
import { concede, refusedTool } from './concessions.ts';
import { describeFailure, type Fault, isOverContext, readFault } from './failures.ts';
import { toMessages } from './messages.ts';
import { Round } from './round.ts';
import type { Connection, ModelContext, Quirks, WireRequest } from './types.ts';
import { Watchdog } from './watchdog.ts';

const MOST_CONCESSIONS = 8;

interface Attempt {
  prompt: Prompt;
  tools: ShownTools;
  quirks: Quirks;
}

/** The one adapter for every remote provider. Any number of conversations may share it. */
export class RemoteModel implements Model {
  readonly name: string;
  readonly resultBudget: number;
  readonly #choice: RemoteModelChoice;
  readonly #connection: Connection;
  readonly #fetch: ModelContext['fetch'];
  readonly #clock: ModelContext['clock'];
  readonly #warn: Warn;
  readonly #catalogue: Catalogue;
  /** Replaced when the provider rejects a setting that we can do without. */
  #quirks: Quirks;

  constructor(choice: RemoteModelChoice, connection: Connection, { fetch, clock, warn }: ModelContext) {
    const { name, quirks } = connection;
    this.name = `${choice.provider}/${name}`;
    this.resultBudget = quirks.resultBudget;
    this.#choice = choice;
    this.#connection = connection;
    this.#fetch = fetch;
    this.#clock = clock;
    this.#warn = onceEach(warn);
    this.#catalogue = new Catalogue(this.name, quirks, this.#warn);
    const cap = choice.maxTokens ? Math.max(choice.maxTokens, quirks.lowestCap) : undefined;
    this.#quirks = { ...quirks, cap };
  }

  /** Has a connection and the provider's SDK ready. It makes no request. */
  async preload(): Promise<void> {
    this.#fetch.preconnect?.(this.#connection.baseUrl);
    await this.#connection.load?.();
  }

  async *generate(prompt: Prompt, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const retries = new Retries(this.#clock);
    let quirks = this.#quirks;
    const offered = prompt.toolChoice === 'auto' || quirks.canForbidCalls ? prompt.tools : [];
    for (let concessions = 0; ; ) {
      signal.throwIfAborted();
      const attempt = { prompt, tools: this.#catalogue.show(offered), quirks };
      let hasOutput = false;
      try {
        for await (const event of this.#stream(attempt, signal)) {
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
        const conceded = concessions++ < MOST_CONCESSIONS && this.#concede(attempt, fault);
        if (conceded) quirks = conceded;
        else await retries.wait(failure, fault, signal);
      }
    }
  }

  async *#stream(attempt: Attempt, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const { prompt, tools, quirks } = attempt;
    const request = new AbortController();
    const unlink = onAbort(signal, () => request.abort(signal.reason));
    let isRead = false;
    const watchdog = new Watchdog(this.#clock, quirks.patience, (waited) => {
      const message = `${this.name} sent nothing for ${waited / 1000} seconds.`;
      request.abort(new CompereError('timeout', message, { remedy: 'Try again, or choose a faster model.' }));
    });
    const round = new Round(this.name, prompt, tools, quirks.namespace);
    try {
      for await (const pieces of this.#connection.wire(wireRequest(attempt), request.signal)) {
        watchdog.heard();
        for (const event of round.take(pieces)) {
          watchdog.rest();
          yield event;
          request.signal.throwIfAborted();
          watchdog.heard();
        }
      }
      isRead = true;
      yield* round.end();
    } catch (error) {
      throw request.signal.aborted ? request.signal.reason : error;
    } finally {
      watchdog.stop();
      unlink();
      // Aborting costs CPU, so it is kept for a response that is still open.
      if (!isRead) request.abort();
    }
  }

  /** Gives up the tool or setting that a refusal complains of. Returns the settings to try again with. */
  #concede({ tools, quirks }: Attempt, fault: Fault): Quirks | undefined {
    if (fault.status !== 400 && fault.status !== 422) return undefined;
    const said = quote(fault.message, this.#choice);
    const refused = refusedTool(tools, fault.detail);
    if (refused) {
      this.#catalogue.leaveOut(refused.original, `the provider refused it ("${said}")`);
      return quirks;
    }
    const conceded = concede(quirks, fault.detail);
    // What one long conversation had no room for may still suit the others.
    if (!conceded || isOverContext(fault)) return conceded;
    if (conceded.leastThinking !== quirks.leastThinking) {
      this.#warn(`Thinking could not be turned down for ${this.name}, so it may answer slowly ("${said}").`);
    }
    this.#quirks = conceded;
    return conceded;
  }
}

function wireRequest({ prompt, tools, quirks }: Attempt): WireRequest {
  return {
    messages: toMessages(prompt, tools, quirks),
    tools: [...tools.values()].map(({ declaration }) => declaration),
    mayCall: prompt.toolChoice === 'auto',
    quirks,
  };
}
