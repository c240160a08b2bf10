import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../../base/json.ts';
import type { CallPart } from '../../../reasoning/model.ts';
import { Draft } from '../arguments/draft.ts';
import { type Filled, fillArguments } from '../arguments/fill.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { Vocabulary } from '../evidence/words.ts';
import { guessesPath, readerInstead } from '../planning/browsing.ts';
import { changesNothing, linesLost, readersOf, removesUnseen, withKeyOnly } from '../planning/changes.ts';
import { KIND_OF_EDIT } from '../prompt/checks.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import { opening } from '../prompt/turns.ts';

export type Missing = Extract<Filled, { missing: unknown }>;

interface Parts {
  /** The conversation, up to where the reply begins. */
  reply: Continuation;
  judge: Judge;
  tools: readonly ListedTool[];
  evidence: Evidence;
}

/** Turns the choice of a tool into a call that is safe to make. */
export class Caller {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Nothing, if this turn has made that call already. */
  with(tool: ListedTool, values: JsonObject): CallPart | undefined {
    return this.#made(tool, values) ? undefined : callOf(tool, values);
  }

  /** The call, or the reading that must come before it, or what is missing. Nothing, if the call would be wrong. */
  async write(tool: ListedTool): Promise<CallPart | Missing | undefined> {
    const { tools, evidence } = this.#parts;
    const readers = readersOf(tool, tools);
    const key = readers[0] && (await this.#fill(withKeyOnly(tool)));
    let read: Step | undefined;
    if (readers[0] && key && 'values' in key) {
      // It must have read a thing in this turn before it writes over it.
      read = readers.map((reader) => this.#made(reader, key.values)).find(Boolean);
      if (!read) return callOf(readers[0], key.values);
    }

    const filled = await this.#fill(tool);
    if ('missing' in filled) return filled;
    if ('fault' in filled) return { ...callOf(tool, {}), ...filled };
    const { values } = filled;
    if (tool.readOnly && guessesPath(values, evidence)) return undefined;
    if (changesNothing(tool, values, read, evidence) || removesUnseen(tool, values, tools, evidence))
      return undefined;
    if (read && !(await this.#mayLose(linesLost(tool, values, read)))) return undefined;
    const reader = readerInstead(tool, values, tools);
    return reader ? this.with(reader, { path: values.path }) : this.with(tool, values);
  }

  #fill(tool: ListedTool): Promise<Filled> {
    const { reply, judge, evidence } = this.#parts;
    return fillArguments({ draft: new Draft(reply.after(opening(tool.label))), judge, tool, evidence });
  }

  /** The same call earlier in this turn, unless a change since then makes it worth repeating. */
  #made({ name }: ListedTool, values: JsonObject): Step | undefined {
    const { steps } = this.#parts.evidence;
    const changedAt = steps.findLastIndex(({ acted }) => acted);
    return steps.findLast(
      (step, at) =>
        (step.acted || at > changedAt) && step.tool === name && isDeepStrictEqual(step.arguments, values),
    );
  }

  /** Only lines that the user spoke of may go, and none if they only asked to add. */
  async #mayLose(lines: string[]): Promise<boolean> {
    const { judge, evidence } = this.#parts;
    if (lines.length === 0) return true;
    const request = new Vocabulary([evidence.request]);
    if (!lines.every((line) => request.shareOf(line) > 0)) return false;
    return (await judge.chance(KIND_OF_EDIT, [evidence.previous.at(-1), evidence.latest], 'add')) < 0.5;
  }
}

function callOf(tool: ListedTool, values: JsonObject): CallPart {
  return { type: 'call', id: `call_${randomUUID()}`, tool: tool.name, arguments: values };
}
