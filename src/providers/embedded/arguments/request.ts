import type { Evidence } from '../evidence/evidence.ts';
import { type Mention, mentionsIn } from '../evidence/mentions.ts';
import { spokenWords, Vocabulary } from '../evidence/words.ts';
import { choicesIn, fieldsOf } from '../grammar/shape.ts';
import { type ListedTool, requiredOf } from '../prompt/tool-list.ts';

/** These only send a value to the model for a second look: "No, a latte" does ask for one. */
const MAY_REFUSE =
  /\b(?:no|not|dont|doesnt|never|without|hold|skip|leave|minus|except|instead|rather|forget|remove|cancel|free|allergic|cant|hate)\b/;
/** The most words before a value that can bear on it. */
const REACH = 6;
/** Words that only say that something is wanted, such as all before the "a" of "Could you fetch me a". */
const ASKING = { words: 'want like get give make need bring take order', opening: /^(?:[a-z]+ ){1,5}?an? / };
const JOINING = new Set(['and', 'plus', 'also']);
const INQUIRY = /^\W*(?:what|which|how|do|does|is|are)\b/i;

/** What the user asked of one call: the listed values that they named, and their other words. */
export class Request {
  /** The request with dots for the listed values. */
  readonly otherWords: string;
  /** Whether those words say more than that something is wanted. */
  readonly saysMore: boolean;
  /** Whether it names several things, and one of them has had no call yet. */
  readonly isNextItem: boolean;
  readonly #words: string[];
  /** From here on, the words ask for the call. Before, they may only have asked what is on offer. */
  readonly #askingAt: number;
  readonly #all: Mention[];
  #unused: Mention[];

  constructor(tool: ListedTool, { request, latest, steps, isAnswer }: Evidence) {
    const choices = fieldsOf(tool.shape).flatMap(({ name, shape }) =>
      choicesIn(shape).map((value) => ({ field: name, value })),
    );
    const words = spokenWords(request);
    const mentions = mentionsIn(request, choices);
    const made = steps.filter(({ acted, tool: name }) => acted && name === tool.name).length;
    const latestAt = words.length - spokenWords(latest).length;
    const starts = [
      0,
      ...itemStarts(
        words,
        mentions.filter(({ field, from }) => field === requiredOf(tool)[0] && from >= latestAt),
      ),
    ];
    const [start = words.length, end = words.length] = starts.slice(made);
    this.#words = words;
    this.#askingAt = isAnswer && !INQUIRY.test(request) ? 0 : latestAt;
    this.#all = mentions;
    this.#unused = mentions.filter(({ from }) => start <= from && from < end);
    this.isNextItem = made > 0 && made < starts.length;
    const isNamed = (at: number) => mentions.some(({ from, to }) => from <= at && at < to);
    this.otherWords = words
      .flatMap((word, at) =>
        starts.length > 1 && (at < start || at >= end) ? [] : isNamed(at) ? '...' : word,
      )
      .filter((word, at, all) => word !== '...' || all[at - 1] !== word)
      .join(' ');
    this.saysMore = !new Vocabulary([ASKING.words, tool.label]).holds(
      this.otherWords.replace(ASKING.opening, ''),
    );
  }

  namesAny(field: string): boolean {
    return this.#all.some((mention) => mention.field === field);
  }

  /** Those that no field or call has used yet. */
  mentionsOf(field: string): Mention[] {
    return this.#unused.filter((mention) => mention.field === field);
  }

  /** The words that named a value serve no other field. */
  use(field: string, value: unknown): void {
    const used = this.mentionsOf(field).find((mention) => mention.value === value);
    this.#unused = this.#unused.filter(({ from }) => from !== used?.from);
  }

  /** Whether it is part of the asking, is to the letter, and could be meant for no other field. */
  isPlain({ isExact, field, from }: Mention): boolean {
    return (
      isExact &&
      from >= this.#askingAt &&
      !this.#unused.some((other) => other.field !== field && other.from === from)
    );
  }

  /** The words around a mention, if they may be refusing it. */
  doubtfulWords(mention: Mention): string | undefined {
    const end = this.#words[mention.to] === 'free' ? mention.to + 1 : mention.to;
    const start = Math.max(this.#startOf(mention), mention.from - REACH);
    const around = [...this.#words.slice(start, mention.from), ...this.#words.slice(mention.to, end)];
    return MAY_REFUSE.test(around.join(' ')) ? this.#words.slice(start, end).join(' ') : undefined;
  }

  /** A word such as "no" reaches as far as the next value, or further through "or". */
  #startOf({ from }: Mention): number {
    const before = this.#all.findLast(({ to }) => to <= from);
    if (!before) return 0;
    if (/^n?or$/.test(this.#words[before.to] ?? '')) return this.#startOf(before);
    return this.#words[before.to] === 'free' ? before.to + 1 : before.to;
  }
}

/** Where each later item begins. "A latte and a small mocha" takes two calls, and only the second is small. */
function itemStarts(words: readonly string[], heads: readonly Mention[]): number[] {
  return heads.slice(1).flatMap(({ from }, before) => {
    const joint = words.findLastIndex(
      (word, at) => JOINING.has(word) && at < from && at >= (heads[before]?.to ?? 0),
    );
    return joint < 0 ? [] : joint;
  });
}
