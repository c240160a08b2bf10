import { branch } from '../../base/abort.ts';
import type { Clock, Ms } from '../../base/clock.ts';
import { CompereError, explain, type Warn } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import type { Model, ModelEvent, Part, Prompt } from '../../reasoning/model.ts';

const USUAL_PATIENCE: Ms = 5000;
const FIRST_REST: Ms = 30_000;
const LONGEST_REST: Ms = 300_000;

interface FallbackContext {
  warn: Warn;
  clock: Clock;
  /** How long to wait for the primary's first output. A local model that must load needs longer. */
  patience?: Ms;
}

/** A model that answers with `fallback` when `primary` fails or stalls before its first output. */
export function withFallback(primary: Model, fallback: Model, context: FallbackContext): Model {
  return new ModelPair(primary, fallback, context);
}

class ModelPair implements Model {
  readonly name: string;
  readonly resultBudget: number;
  readonly #primary: Model;
  readonly #fallback: Model;
  readonly #context: FallbackContext;
  #restsUntil: Ms = Number.NEGATIVE_INFINITY;
  #nextRest = FIRST_REST;

  constructor(primary: Model, fallback: Model, context: FallbackContext) {
    this.name = primary.name;
    // Either may have to read what the other asked for.
    this.resultBudget = Math.min(primary.resultBudget, fallback.resultBudget);
    this.#primary = primary;
    this.#fallback = fallback;
    this.#context = context;
  }

  async preload(prompt: Prompt, signal: AbortSignal): Promise<void> {
    const model = this.#isResting ? this.#fallback : this.#primary;
    await model.preload?.(readableBy(model, prompt), signal);
  }

  async *generate(prompt: Prompt, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const [first, second] = this.#isResting
      ? [this.#fallback, this.#primary]
      : [this.#primary, this.#fallback];
    let hasOutput = false;
    try {
      const events = first === this.#primary ? this.#impatiently(prompt, signal) : ask(first, prompt, signal);
      for await (const event of events) {
        hasOutput ||= event.type !== 'usage';
        yield event;
      }
      if (first === this.#primary) this.#nextRest = FIRST_REST;
    } catch (error) {
      signal.throwIfAborted();
      if (hasOutput) throw error;
      this.#changeOver(first, second, error);
      try {
        yield* ask(second, prompt, signal);
      } catch (secondError) {
        // With both failing, there is no reason to prefer the fallback.
        if (!signal.aborted) this.#restsUntil = Number.NEGATIVE_INFINITY;
        throw secondError;
      }
    }
  }

  get #isResting(): boolean {
    return this.#context.clock.now() < this.#restsUntil;
  }

  async *#impatiently(prompt: Prompt, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const attempt = branch(signal);
    const { clock, patience = USUAL_PATIENCE } = this.#context;
    const cancel = clock.after(patience, () => {
      const message = `${this.name} said nothing for ${patience / 1000} seconds.`;
      attempt.abort(new CompereError('timeout', message));
    });
    try {
      for await (const event of ask(this.#primary, prompt, attempt.signal)) {
        if (event.type !== 'usage') cancel();
        yield event;
      }
    } finally {
      cancel();
      attempt.abort('ended');
    }
  }

  #changeOver(failed: Model, next: Model, error: unknown): void {
    if (failed === this.#fallback) this.#restsUntil = Number.NEGATIVE_INFINITY;
    // Conversations that fail together earn it one rest and one warning.
    else if (this.#isResting) return;
    else {
      this.#restsUntil = this.#context.clock.now() + this.#nextRest;
      this.#nextRest = Math.min(2 * this.#nextRest, LONGEST_REST);
    }
    this.#context.warn(`${explain(error)} ${next.name} answers instead, for now.`);
  }
}

/** Opaque fields are marked with their maker, since two models of one provider cannot read each other's. */
async function* ask(model: Model, prompt: Prompt, signal: AbortSignal): AsyncGenerator<ModelEvent> {
  for await (const event of model.generate(readableBy(model, prompt), signal)) {
    yield 'opaque' in event && event.opaque
      ? { ...event, opaque: { ...event.opaque, madeBy: { model: model.name } } }
      : event;
  }
}

function readableBy({ name }: Model, prompt: Prompt): Prompt {
  const own = (part: Part): Part[] => {
    const { madeBy, ...fields } = part.opaque ?? {};
    if (!isObject(madeBy)) return [part];
    if (madeBy.model === name) return [{ ...part, opaque: fields }];
    return part.type === 'reasoning' ? [] : [{ ...part, opaque: undefined }];
  };
  const messages = prompt.messages.map((message) =>
    message.role === 'assistant' ? { ...message, parts: message.parts.flatMap(own) } : message,
  );
  return { ...prompt, messages };
}
