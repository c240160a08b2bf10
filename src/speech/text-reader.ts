/** Work that pauses, by yielding, whenever it needs text that has not arrived yet. */
export type Reading<Result = void> = Generator<void, Result, void>;

/**
 * Lets a parser read streamed text as if it were all there. The parser sees characters and never
 * chunks, so its result cannot depend on the chunking, and it waits only for what it looks at.
 */
export class TextReader {
  #text = '';
  #cursor = 0;
  #dropped = 0;
  #ended = false;

  /** How many characters lie behind the cursor. */
  get offset(): number {
    return this.#dropped + this.#cursor;
  }

  append(text: string): void {
    this.#text = this.#text.slice(this.#cursor) + text;
    this.#dropped += this.#cursor;
    this.#cursor = 0;
  }

  end(): void {
    this.#ended = true;
  }

  /** Text that has been looked at already, counted from the cursor. */
  seen(from: number, to: number): string {
    return this.#text.slice(this.#cursor + Math.max(from, 0), this.#cursor + to);
  }

  take(length: number): string {
    const taken = this.seen(0, length);
    this.#cursor += taken.length;
    return taken;
  }

  /** The UTF-16 unit this far ahead, or '' past the end. */
  *peek(ahead = 0): Reading<string> {
    while (this.#cursor + ahead >= this.#text.length && !this.#ended) yield;
    return this.#text.charAt(this.#cursor + ahead);
  }

  /** As `peek`, but with both halves of a surrogate pair. */
  *codePoint(ahead = 0): Reading<string> {
    const unit = yield* this.peek(ahead);
    if (unit < '\ud800' || unit > '\udbff') return unit;
    const low = yield* this.peek(ahead + 1);
    return low >= '\udc00' && low <= '\udfff' ? unit + low : unit;
  }

  /** Where the run of characters that match `kind` ends. The limit keeps every look-ahead bounded. */
  *runEnd(kind: RegExp, from = 0, limit = 100): Reading<number> {
    let end = from;
    while (end < from + limit) {
      const char = yield* this.peek(end);
      if (!char || !kind.test(char)) break;
      end++;
    }
    return end;
  }

  /** Whether `literal`, given in lower case, comes next in either case. */
  *has(literal: string, from = 0): Reading<boolean> {
    for (let at = 0; at < literal.length; at++) {
      if ((yield* this.peek(from + at)).toLowerCase() !== literal[at]) return false;
    }
    return true;
  }

  /** Moves past the next `literal`, or to the end. */
  *skipPast(literal: string): Reading {
    while (!(yield* this.has(literal))) if (!this.take(1)) return;
    this.take(literal.length);
  }
}
