import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { JsonObject } from '../../../base/json.ts';
import { ArgumentText } from '../arguments.ts';
import { checkCallCount } from '../failures.ts';
import type { Piece, WrittenCall } from '../types.ts';

const LONGEST_NAME = 256;
/** Each reading takes in all the text so far, so a call that keeps on seeming whole waits for the end. */
const MOST_EARLY_READINGS = 16;

export const CallDelta = z.object({
  index: z.catch(z.nullish(z.number()), undefined),
  id: z.catch(z.nullish(z.string()), undefined),
  function: z.nullish(z.object({ name: z.nullish(z.string()), arguments: z.optional(z.unknown()) })),
  extra_content: z.optional(z.unknown()),
});
type CallDelta = z.infer<typeof CallDelta>;

interface Draft {
  index: number | undefined;
  id: string | undefined;
  name: string;
  text: ArgumentText;
  extra: unknown;
  readings: number;
  announced?: true;
  /** The arguments with which it has been passed on. */
  sent?: JsonObject;
  /** Its name came again after that: a stray repeat, or the start of a second call to the same tool. */
  namedAgain?: true;
  /** It was given arguments that may belong to another call. */
  muddled?: true;
}

/** Gemini's compatible endpoint keeps its signatures here. They are held to the limits of arguments. */
export function opaqueOf(extra: unknown): JsonObject | undefined {
  const kept = extra ? new ArgumentText(JSON.stringify(extra)).read() : undefined;
  return kept && { openaiCompatible: { extra_content: kept } };
}

/** Puts calls together from their deltas. No server's index, id or name can be trusted by itself. */
export class ChatCalls {
  readonly #drafts: Draft[] = [];
  readonly #aliases: ReadonlySet<string>;

  /** A name that comes in pieces is whole when it is one of `aliases`. */
  constructor(aliases: ReadonlySet<string>) {
    this.#aliases = aliases;
  }

  /** Tells of the call that this delta names or completes, if any. */
  *add(delta: CallDelta): Generator<Piece> {
    const given = delta.function?.arguments ?? '';
    const piece = typeof given === 'string' ? given : JSON.stringify(given);
    const name = delta.function?.name?.trim() ?? '';
    if (!name && !piece && !delta.id && !delta.extra_content) return;
    let draft = this.#continued(delta, name, piece) ?? this.#begin(delta.index ?? undefined);
    if (draft.namedAgain && !name && piece.trim()) draft = this.#begin(draft.index, draft.name);
    if (draft.sent && name && !piece) draft.namedAgain = true;
    draft.id ||= delta.id ?? undefined;
    draft.extra ??= delta.extra_content;
    if (name !== draft.name) draft.name = (draft.name + name).slice(0, LONGEST_NAME);
    draft.text.append(piece);
    if (!draft.announced && this.#aliases.has(draft.name)) {
      draft.announced = true;
      yield { type: 'calling', alias: draft.name };
    }

    if (draft.sent || draft.muddled || !draft.name || !draft.text.isBetweenObjects) return;
    const mayBeWhole = name || /[}"]\s*$/.test(piece);
    const whole = mayBeWhole && draft.readings++ < MOST_EARLY_READINGS && draft.text.read();
    // An empty object may be a placeholder for arguments still to come.
    if (!whole || Object.keys(whole).length === 0) return;
    draft.sent = whole;
    yield { type: 'call', ...written(draft, whole) };
  }

  /** The calls that were waiting for the end of the reply. */
  finish(wasCutOff: boolean): WrittenCall[] {
    return this.#drafts.flatMap((draft) => {
      const whole = draft.muddled || (wasCutOff && !draft.text.text) ? undefined : draft.text.read();
      if (!draft.sent) return [written(draft, whole)];
      // A second object ran on after the call had gone. The model must hear that it was not run.
      const ranOn = !isDeepStrictEqual(whole, draft.sent) && /\}[\s,]*\{/.test(draft.text.text);
      return ranOn ? [written(draft, undefined)] : [];
    });
  }

  #begin(index: number | undefined, name = ''): Draft {
    const draft = { index, id: undefined, name, text: new ArgumentText(), extra: undefined, readings: 0 };
    checkCallCount(this.#drafts.push(draft));
    return draft;
  }

  /** The call that a delta belongs to, unless it begins a new one. */
  #continued({ index, id }: CallDelta, name: string, piece: string): Draft | undefined {
    const atIndex = this.#drafts.filter((draft) => index == null || (draft.index ?? index) === index);
    const withId = id
      ? (atIndex.length > 0 || name ? atIndex : this.#drafts).filter((draft) => draft.id === id)
      : [];
    const candidates = withId.length > 0 ? withId : atIndex;
    const draft = candidates.findLast((candidate) => name && candidate.name === name) ?? candidates.at(-1);
    if (!draft) return undefined;
    if (!name || !draft.name) {
      const open = candidates.filter(({ text }) => !text.isBetweenObjects);
      // With two calls unfinished and nothing to tell them apart, this piece could be either's.
      if (piece && open.length > 1) for (const each of open) each.muddled = true;
      return draft;
    }
    const hasOtherId = Boolean(id && draft.id && id !== draft.id);
    const { text, isBetweenObjects } = draft.text;
    // A name may come in pieces, but only before the arguments and without an id of its own.
    if (name !== draft.name) return !id && !text && !piece && index != null ? draft : undefined;
    if (!isBetweenObjects) return hasOtherId && /^\s*(\{|$)/.test(piece) ? undefined : draft;
    if (hasOtherId) return undefined;
    if (!draft.sent) return draft;
    const isRepeat = !piece.trim() || isDeepStrictEqual(new ArgumentText(piece).read(), draft.sent);
    return isRepeat ? draft : undefined;
  }
}

function written({ id, name, extra }: Draft, whole: JsonObject | undefined): WrittenCall {
  return { id, alias: name, arguments: whole, opaque: opaqueOf(extra) };
}
