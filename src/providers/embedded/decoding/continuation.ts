import type { Pattern } from '../grammar/pattern.ts';
import type { Decoder } from '../runtime/decoder.ts';
import type { Token } from '../runtime/llama-types.ts';
import { type Written, writeWithin } from './constrained.ts';
import { type Options, type Ranked, ranked, UNLIKELY } from './ranking.ts';
import { writeSentences } from './speech.ts';

/** A prompt and the start of a reply, and the ways to ask the model what comes next. */
export class Continuation {
  readonly #decoder: Decoder;
  readonly #before: readonly Token[];
  readonly #signal: AbortSignal;

  constructor(decoder: Decoder, before: readonly Token[], signal: AbortSignal) {
    this.#decoder = decoder;
    this.#before = before;
    this.#signal = signal;
  }

  get length(): number {
    return this.#before.length;
  }

  after(text: string): Continuation {
    return new Continuation(this.#decoder, [...this.#before, ...this.#decoder.tokenize(text)], this.#signal);
  }

  /** The probability that the next token is the first of `word`. */
  async chanceOf(word: string): Promise<number> {
    const odds = await this.#decoder.predict(this.#before, this.#signal);
    return odds.get(this.#decoder.tokenize(word)[0] ?? -1) ?? UNLIKELY;
  }

  ranked<T>(options: Options<T>): AsyncGenerator<Ranked<T>> {
    return ranked(this.#decoder, this.#before, options, this.#signal);
  }

  async likeliest<T>(options: Options<T>): Promise<Ranked<T> | undefined> {
    for await (const best of this.ranked(options)) return best;
    return undefined;
  }

  within(pattern: Pattern, most: number): Promise<Written | undefined> {
    return writeWithin(this.#decoder, { before: this.#before, pattern, most }, this.#signal);
  }

  /** The rest of the line, or as much of it as `most` tokens hold. */
  async line(most: number): Promise<string> {
    const written: Token[] = [];
    const text = () => this.#decoder.spell(written, this.#before);
    while (written.length < most && !text().includes('\n')) {
      const [token] = (await this.#decoder.predict([...this.#before, ...written], this.#signal)).keys();
      if (token === undefined || this.#decoder.endsReply(token)) break;
      written.push(token);
    }
    return text().replace(/\n.*/s, '').trim();
  }

  sentences(most: number): AsyncGenerator<string> {
    return writeSentences(this.#decoder, { before: this.#before, most }, this.#signal);
  }
}
