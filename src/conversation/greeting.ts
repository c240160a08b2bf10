import type { Context } from '../history/context.ts';
import type { Log } from '../history/log.ts';

/** The presenter's first words. They are in the transcript from the start, and wait for a client with sound. */
export class Greeting {
  readonly #context: Context;
  #unspoken: string | undefined;

  constructor(text: string, log: Log, context: Context) {
    log.append({ type: 'model_wrote', reply: 1, step: 0, part: { type: 'text', text } });
    log.append({ type: 'reply_ended', reply: 1, outcome: 'complete' });
    this.#context = context;
    this.#unspoken = text;
  }

  /** The text, once, and not after the person has spoken. */
  take(): string | undefined {
    const text = this.#context.hasUserTurn ? undefined : this.#unspoken;
    this.#unspoken = undefined;
    return text;
  }
}
