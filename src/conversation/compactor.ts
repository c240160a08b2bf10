import { branch } from '../base/abort.ts';
import { explain, type Warn } from '../base/errors.ts';
import type { Context } from '../history/context.ts';
import type { Log } from '../history/log.ts';
import { type BudgetedModel, pruned } from '../reasoning/budget.ts';
import { remember } from '../reasoning/memory.ts';
import { tokensOf } from '../reasoning/tokens.ts';

/** Shares of the budget, or of the room that the instruction and tools leave in it. */
const FULL = 0.75;
const KEPT_WHOLE = 0.25;
const MEMORY = 0.2;
const ONE_PASS = 0.6;
const LARGEST_MEMORY = 3000;
/** Replies to let by after a failure, so that a model that cannot summarise is not asked each turn. */
const REST = 5;

export interface CompactorOptions {
  model: BudgetedModel;
  /** Whether the model serves one request at a time, so that a summary would hold up a reply. */
  isSerial: boolean;
  context: Context;
  log: Log;
  signal: AbortSignal;
  warn: Warn;
}

/** Makes room in the model's context, between replies. It only appends facts: the originals stay in the log. */
export class Compactor {
  readonly #options: CompactorOptions;
  #running: AbortController | undefined;
  #resting = 0;

  constructor(options: CompactorOptions) {
    this.#options = options;
  }

  afterReply(): void {
    const { model, context, log, signal, warn } = this.#options;
    const room = model.budget - model.overhead;
    const size = tokensOf(context.messages());
    if (this.#running || this.#resting-- > 0 || size + model.overhead <= FULL * model.budget || room <= 0)
      return;

    const { turns, messages } = context.oldTurns({ keep: 0, most: Number.POSITIVE_INFINITY });
    if (messages.length === 0) return;
    const saved = tokensOf(messages) - tokensOf(messages.map(pruned));
    if (saved > 0) log.append({ type: 'pruned', turns });
    // Pruning changes the prompt's start and so spoils caches. It must buy more than a turn or two.
    if (size - saved <= 2 * KEPT_WHOLE * room && size - saved + model.overhead <= FULL * model.budget) return;

    const running = (this.#running = branch(signal));
    this.#summarise(room, running.signal)
      .catch((error) => {
        if (running.signal.aborted) return;
        this.#resting = REST;
        warn(`Older turns could not be summarised, and will be left out as needed. ${explain(error)}`);
      })
      .finally(() => {
        running.abort();
        this.#running = undefined;
      });
  }

  beforeReply(): void {
    if (this.#options.isSerial) this.#running?.abort();
  }

  async #summarise(room: number, signal: AbortSignal): Promise<void> {
    const { model, context, log } = this.#options;
    const { turns, messages } = context.oldTurns({ keep: KEPT_WHOLE * room, most: ONE_PASS * model.budget });
    const request = { memory: context.memory, messages, room: Math.min(MEMORY * room, LARGEST_MEMORY) };
    const memory = await remember(model, request, signal);
    signal.throwIfAborted();
    log.append({ type: 'summarised', turns, ...memory });
  }
}
