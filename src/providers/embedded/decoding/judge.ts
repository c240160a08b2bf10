import type { Check } from '../prompt/checks.ts';
import { type Turn, user } from '../prompt/turns.ts';
import type { Decoder } from '../runtime/decoder.ts';
import { Continuation } from './continuation.ts';

/** A long case loses its start, so that this much of the context is left for the answer. */
const ANSWER_TOKENS = 300;

/** Puts checks to the model. */
export class Judge {
  readonly #decoder: Decoder;
  readonly #signal: AbortSignal;

  constructor(decoder: Decoder, signal: AbortSignal) {
    this.#decoder = decoder;
    this.#signal = signal;
  }

  /** Reads the check's examples, unless they are saved already. A tokenizer may leave room for only some of them. */
  async prepare({ head }: Pick<Check<never>, 'head'>): Promise<{ head: Turn[]; taken: number }> {
    const tokens = this.#decoder.render([...head, user('Hi')]);
    if (tokens.length > this.#decoder.contextSize - ANSWER_TOKENS && head.length > 3)
      return this.prepare({ head: head.toSpliced(1, 2) });
    await this.#decoder.remember(tokens, this.#signal);
    return { head, taken: tokens.length };
  }

  async begin<Case>(check: Check<Case>, one: Case): Promise<Continuation> {
    const decoder = this.#decoder;
    const { head, taken } = await this.prepare(check);
    const whole = check.textOf(one);
    const tokens = decoder.tokenize(whole);
    const room = Math.max(decoder.contextSize - taken - ANSWER_TOKENS, 1);
    const text = tokens.length > room ? decoder.spell(tokens.slice(-room), []) : whole;
    return new Continuation(decoder, decoder.render([...head, user(text)]), this.#signal);
  }

  /** The probability that the model gives this answer rather than another of the check's. */
  async chance<Case>(check: Check<Case>, one: Case, answer = 'yes'): Promise<number> {
    const reply = await this.begin(check, one);
    let total = 0;
    for (const other of check.answers) total += await reply.chanceOf(other);
    return (await reply.chanceOf(answer)) / total;
  }
}
