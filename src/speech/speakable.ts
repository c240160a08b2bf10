import { stageDirectionLength } from './stage-directions.ts';
import type { Reading, TextReader } from './text-reader.ts';
import { opensArguments, opensObject, skipBracketed, skipTag, takeUrl } from './unspoken.ts';

const ALPHANUMERIC = /[\p{L}\p{N}\p{M}]/u;
const EMOJI = /(?![©®™‼⁉★☆☐☒])[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]/u;
/** In a table or after a number, these are no decoration. */
const MEANINGFUL_EMOJI = new Map(Object.entries({ '✅': '✓', '✔': '✓', '❌': '✗', '✖': '×', '⭐': '★' }));
/** Controls, lone surrogates and the parts of emoji sequences. Joiners stay, since some scripts spell with them. */
const INVISIBLE = /[\p{Cc}\p{Cs}\u00ad\u200b\ufeff\u{e0020}-\u{e007f}]|\ufe0e|\ufe0f|\u20e3/u;
const ENTITIES = new Map(
  Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'", nbsp: ' ', mdash: '—' }),
);

/**
 * Reads written text and passes on only what a person would read aloud, each piece with its offset.
 * White space comes out as one space, or as one line break where a line or block ends.
 */
export class Speakable {
  readonly #input: TextReader;
  readonly #output: (text: string, offset: number) => void;
  /** The last character passed on. */
  #last = '\n';
  #inSentence = false;
  #inTableRow = false;
  #inEmphasis = false;
  #highestItem = 0;

  constructor(input: TextReader, output: (text: string, offset: number) => void) {
    this.#input = input;
    this.#output = output;
  }

  *read(): Reading {
    yield* this.#lineStart();
    for (let char: string; (char = yield* this.#input.codePoint()); ) {
      if (char === '\n') {
        this.#replace(1, '\n');
        yield* this.#lineStart();
      } else if (/\s/.test(char)) {
        const padsCell = this.#inTableRow && /[ |]/.test(yield* this.#input.peek(1));
        this.#replace(1, padsCell ? '' : ' ');
      } else if (/[a-z]/i.test(char)) yield* this.#word();
      else yield* this.#symbol(char);
    }
  }

  /** Skips what only lays a line out: indents, quotes, headings, bullets, rules and link definitions. */
  *#lineStart(): Reading {
    const input = this.#input;
    this.#inEmphasis = false;
    for (let length: number; (length = yield* this.#lineMarker()); ) input.take(length);
    const rule = yield* input.runEnd(/[-=_*|:+ \t\r]/, 0, 500);
    if (rule > 2 && /^\n?$/.test(yield* input.peek(rule))) input.take(rule);
    this.#inTableRow = (yield* input.peek()) === '|';
    if (this.#inTableRow) input.take(1);
  }

  *#lineMarker(): Reading<number> {
    const input = this.#input;
    const char = yield* input.peek();
    if (/[ \t•◦▪‣]/.test(char)) return 1;
    if (/[-*+>]/.test(char)) return /[ >]/.test(yield* input.peek(1)) ? 1 : 0;
    if (char === '[') {
      const end = yield* input.runEnd(/[\dx ]/, 1, 3);
      if (yield* input.has(']: ', end)) {
        return (yield* input.has('http', end + 3)) ? yield* input.runEnd(/\S/, end + 3, 2000) : end + 3;
      }
      return /^[x ]$/.test(input.seen(1, end)) && (yield* input.has('] ', end)) ? end + 2 : 0;
    }
    if (char === '#') {
      const end = yield* input.runEnd(/#/);
      return (yield* input.peek(end)) === ' ' ? end : 0;
    }
    const digits = yield* input.runEnd(/\d/, 0, 3);
    const item = Number(input.seen(0, digits));
    // Lists count up from one, so "42. That is the answer." keeps its number.
    if (item < 1 || item > this.#highestItem + 1) return 0;
    if (!(yield* input.has('. ', digits)) && !(yield* input.has(') ', digits))) return 0;
    this.#highestItem = Math.max(this.#highestItem, item);
    return digits + 2;
  }

  /** An ASCII word is held until its end, which shows whether it begins a URL or a call. */
  *#word(): Reading {
    const input = this.#input;
    const end = yield* input.runEnd(/[\w./-]/);
    if ((yield* input.has('://', end)) || (yield* input.has('www.'))) return yield* this.#url();
    if ((yield* input.has('mailto:')) || (yield* input.has('data:image/'))) return yield* this.#url();
    if ((yield* input.has('[args]', end)) || (yield* opensArguments(input, end))) {
      // A call may be run on to the end of a sentence, as in "One moment.dim({…})".
      const name = input.seen(0, end);
      const said = this.#inSentence || /^[A-Z]/.test(name) ? name.indexOf('.') + 1 : 0;
      this.#keep(said);
      input.take(end - said);
      return yield* skipBracketed(input);
    }
    // Underscores that no letter follows close an emphasis.
    const emphasis = input.seen(0, end).search(/_+(?![\w])/);
    this.#keep(emphasis < 0 ? end : emphasis);
  }

  /** The page shows the link itself. */
  *#url(): Reading {
    const { offset } = this.#input;
    const { said, at } = yield* takeUrl(this.#input);
    this.#pass(said, offset + at);
  }

  *#symbol(char: string): Reading {
    const input = this.#input;
    const direction = this.#inEmphasis ? 0 : yield* stageDirectionLength(input, this.#last, this.#inSentence);
    if (direction > 0) return this.#replace(direction, ' ');
    switch (char) {
      case '*':
      case '_':
        return yield* this.#emphasis(char);
      case '`':
      case '~':
        return yield* this.#code(char);
      case '[':
        return yield* this.#openingBracket();
      case ']':
        input.take(1);
        if (/[([]/.test(yield* input.peek())) yield* skipBracketed(input);
        return;
      case '{':
        return (yield* opensObject(input, 0)) ? yield* skipBracketed(input) : this.#keep(1);
      case '<': {
        if (yield* input.has('://', yield* input.runEnd(/[a-z]/, 1, 8))) {
          input.take(1);
          yield* this.#url();
          return this.#replace((yield* input.peek()) === '>' ? 1 : 0, '');
        }
        const gap = yield* skipTag(input);
        return gap === undefined ? this.#keep(1) : this.#replace(0, gap);
      }
      case '!': {
        const opensImage = !ALPHANUMERIC.test(this.#last) && (yield* input.has('!['));
        return this.#replace(1, opensImage ? '' : '!');
      }
      case '|': {
        if (!this.#inTableRow) return this.#keep(1);
        const endsRow = /^[\r\n]?$/.test(yield* input.peek(yield* input.runEnd(/ /, 1)));
        return this.#replace(1, endsRow ? '' : ', ');
      }
      case '&': {
        const end = yield* input.runEnd(/[#\w]/, 1, 6);
        const meaning = (yield* input.peek(end)) === ';' && ENTITIES.get(input.seen(1, end));
        return meaning ? this.#replace(end + 1, meaning) : this.#keep(1);
      }
      case '\\': {
        const next = yield* input.peek(1);
        if (/[()[\]]/.test(next)) return this.#replace(2, '');
        return /[*_#$%&.!|<>~`+-]/.test(next) ? this.#replace(2, next) : this.#keep(1);
      }
      case '\u200d':
        return this.#replace(1, ALPHANUMERIC.test(this.#last) ? char : '');
      default:
        if (MEANINGFUL_EMOJI.has(char) && (this.#inTableRow || /[\d★]/.test(this.#last))) {
          return this.#replace(1, MEANINGFUL_EMOJI.get(char) ?? '');
        }
        if (EMOJI.test(char)) return this.#replace(char.length, ' ');
        return this.#replace(char.length, INVISIBLE.test(char) ? '' : char);
    }
  }

  *#emphasis(mark: '*' | '_'): Reading {
    const end = yield* this.#input.runEnd(mark === '*' ? /\*/ : /_/);
    const around = this.#last + (yield* this.#input.peek(end));
    const isText =
      mark === '_'
        ? /^[\p{L}\p{N}]{2}$/u.test(around) && end === 1
        : /^\d\d$/.test(around) || (end === 1 && /^( {2}|[\w)][\w(])$/.test(around));
    if (isText || (mark === '*' && end === 1 && (yield* this.#isLoneStar(around)))) return this.#keep(end);
    this.#input.take(end);
    if (end % 2 === 1) this.#inEmphasis = !this.#inEmphasis;
  }

  /** As in "a 5* hotel", "press *." and "dial *67". */
  *#isLoneStar(around: string): Reading<boolean> {
    if (this.#inEmphasis || !/^(\d| [\d.,?]| $)/.test(around)) return false;
    if (!/^ \d/.test(around)) return true;
    return (yield* this.#input.peek(yield* this.#input.runEnd(/[^*\n]/, 1, 60))) !== '*';
  }

  /** Fenced code is skipped whole. Inline code and struck text only lose their marks. */
  *#code(mark: '`' | '~'): Reading {
    const length = yield* this.#input.runEnd(mark === '`' ? /`/ : /~/);
    if (mark === '~' && length === 1) return this.#keep(1);
    const fence = this.#input.take(length);
    if (length < 3) return;
    this.#replace(0, '\n');
    yield* this.#input.skipPast(fence);
  }

  /** A link's words are spoken as they come, without waiting to see that it is one. */
  *#openingBracket(): Reading {
    const input = this.#input;
    if (yield* opensObject(input, yield* input.runEnd(/\s/, 1))) return yield* skipBracketed(input);
    const end = yield* input.runEnd(/[\^\dA-Z_]/, 1, 12);
    const label = (yield* input.peek(end)) === ']' ? input.seen(1, end) : '';
    if (/^(\^\d+|TOOL_CALLS)$/.test(label)) input.take(end + 1);
    else this.#replace(1, /\w/.test(this.#last) ? ' ' : '');
  }

  #keep(length: number): void {
    this.#replace(length, this.#input.seen(0, length));
  }

  #replace(length: number, text: string): void {
    const { offset } = this.#input;
    this.#input.take(length);
    // What stands for longer markup is placed at that markup's end.
    this.#pass(text, offset + Math.max(length - text.length, 0));
  }

  #pass(text: string, offset: number): void {
    if (!text || (text === ' ' && /\s/.test(this.#last))) return;
    this.#last = text.slice(-1);
    if (this.#last !== ' ') this.#inSentence = /[^.!?:\n]/.test(this.#last);
    this.#output(text, offset);
  }
}
