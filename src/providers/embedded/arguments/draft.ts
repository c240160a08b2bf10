import { type JsonObject, parseJson } from '../../../base/json.ts';
import type { Written } from '../decoding/constrained.ts';
import type { Continuation } from '../decoding/continuation.ts';
import { jsonPattern, spacedJson } from '../grammar/json.ts';
import { END, either, literal, type Pattern } from '../grammar/pattern.ts';
import type { Field, Shape } from '../grammar/shape.ts';

/** The most tokens in one call's arguments. */
export const ARGUMENT_TOKENS = 384;

export class TooLong extends Error {}

export interface Proposal {
  value: unknown;
  choices: Written['choices'];
}

/** A call that the model is writing, and what it would write next. */
export class Draft {
  /** Every field so far, with null for one that has no value. */
  readonly written: JsonObject = {};
  readonly #start: Continuation;

  constructor(start: Continuation) {
    this.#start = start;
  }

  chanceOfNull(field: Field): Promise<number> {
    return this.#upTo(field).chanceOf(' null');
  }

  async pick(field: Field, options: readonly unknown[]): Promise<unknown> {
    if (options.length === 1) return options[0];
    // A closing quote joins the comma that follows it in one token.
    const textOf = (value: unknown) => ` ${spacedJson(value).replace(/"$/, '')}`;
    const end = typeof options[0] === 'string' ? '",' : ',';
    return (await this.#upTo(field).likeliest({ options, textOf, end }))?.option;
  }

  async propose(field: Field): Promise<Proposal> {
    const ending = either(literal(',', END), literal('}', END));
    const { text, choices } = await this.#write(
      this.#upTo(field),
      literal(' ', jsonPattern(field.shape, ending)),
    );
    return { value: parseJson(text.slice(0, -1)), choices };
  }

  /** For arguments that are no plain list of fields. */
  async proposeWhole(shape: Shape): Promise<Proposal> {
    const { text, choices } = await this.#write(this.#start, jsonPattern(shape, END));
    return { value: parseJson(text), choices };
  }

  async #write(from: Continuation, pattern: Pattern): Promise<Written> {
    const written = await from.within(pattern, ARGUMENT_TOKENS - (from.length - this.#start.length));
    if (!written) throw new TooLong();
    return written;
  }

  /** The call, up to this field's colon. */
  #upTo({ name }: Field): Continuation {
    return this.#start.after(spacedJson({ ...this.written, [name]: 0 }).slice(0, -' 0}'.length));
  }
}
