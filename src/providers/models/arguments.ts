import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, parseJson } from '../../base/json.ts';

const LONGEST_ARGUMENTS = 1_000_000;
const DEEPEST_ARGUMENTS = 100;

/** The arguments of one call as they are written. It notes where each top-level object ends. */
export class ArgumentText {
  text = '';
  readonly #ends: number[] = [];
  #depth = 0;
  #deepest = 0;
  #inString = false;
  #escaped = false;

  constructor(text = '') {
    this.append(text);
  }

  /** Whether it stands outside every bracket and string, so that an object now would be a new one. */
  get isBetweenObjects(): boolean {
    return this.#depth <= 0 && !this.#inString;
  }

  append(piece: string): void {
    if (this.text.length > LONGEST_ARGUMENTS) return;
    for (let at = 0; at < piece.length; at++) {
      const char = piece[at];
      if (this.#escaped) this.#escaped = false;
      else if (char === '"') this.#inString = !this.#inString;
      else if (this.#inString) this.#escaped = char === '\\';
      else if (char === '{' || char === '[') this.#deepest = Math.max(this.#deepest, ++this.#depth);
      else if ((char === '}' || char === ']') && --this.#depth === 0)
        this.#ends.push(this.text.length + at + 1);
    }
    this.text += piece;
  }

  /**
   * The one object that the text means, if there is no doubt. Servers send nothing for no arguments,
   * encode them twice, put `{}` before them, or send them again.
   */
  read(): JsonObject | undefined {
    if (this.text.length > LONGEST_ARGUMENTS || this.#deepest > DEEPEST_ARGUMENTS) return undefined;
    const whole = parseJson(this.text.trim() || '{}');
    if (typeof whole === 'string' && whole !== this.text) return new ArgumentText(whole).read();
    if (whole !== undefined) return isObject(whole) ? whole : whole === null ? {} : undefined;
    if (this.text.slice(this.#ends.at(-1) ?? 0).trim()) return undefined;
    const objects = this.#ends.map((end, at) => parseJson(this.text.slice(this.#ends[at - 1] ?? 0, end)));
    const last = objects.at(-1);
    const meant = isDeepStrictEqual(objects[0], {}) ? objects.slice(1) : objects;
    return isObject(last) && meant.every((object) => isDeepStrictEqual(object, last)) ? last : undefined;
  }
}
