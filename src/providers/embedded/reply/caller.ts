import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../../base/json.ts';
import type { CallPart } from '../../../reasoning/model.ts';
import { Draft } from '../arguments/draft.ts';
import { type Filled, fillArguments } from '../arguments/fill.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { isEmpty } from '../evidence/results.ts';
import { subjectTerms, Vocabulary } from '../evidence/words.ts';
import { fieldsOf } from '../grammar/shape.ts';
import type { Call } from '../planning/moves.ts';
import { entriesIn, withFullPaths } from '../planning/stores.ts';
import { KIND_OF_EDIT } from '../prompt/checks.ts';
import { type ListedTool, readerFor, replacesAll, requiredOf } from '../prompt/tool-list.ts';
import { opening } from '../prompt/turns.ts';
import { addsKnown, changesNothing, linesLost, removesUnseen } from './safeguards.ts';

export type Missing = Extract<Filled, { missing: unknown }>;

interface Parts {
  /** The conversation, up to where the reply begins. */
  now(tool: ListedTool): Promise<Continuation>;
  meaning(): Promise<string>;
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

  /** The call, or what is missing for it. Nothing, if the call would be wrong or this turn has made it already. */
  async write({ tool, values: given, before }: Call): Promise<CallPart | Missing | undefined> {
    const { steps, earlierSteps } = this.#parts.evidence;
    const filled = given
      ? { values: given }
      : await this.#fill(before ? withKeyOnly(before) : await this.#appending(tool));
    if ('missing' in filled) return filled;
    if ('fault' in filled) return { ...callOf(tool, {}), ...filled };
    const values = given ?? withFullPaths(filled.values, entriesIn([...earlierSteps, ...steps]));
    if (this.#made(tool, values)) return undefined;
    const isSound = tool.readOnly ? before || !this.#guessesPath(values) : await this.#isSafe(tool, values);
    return isSound ? callOf(tool, values) : undefined;
  }

  async #fill(tool: ListedTool): Promise<Filled> {
    const { now, judge, evidence } = this.#parts;
    const draft = new Draft((await now(tool)).after(opening(tool.label)));
    return fillArguments({ draft, judge, tool, evidence });
  }

  /** Asked to add to a text, the model tends to write over it. So it is given the text, and only goes on from there. */
  async #appending(tool: ListedTool): Promise<ListedTool> {
    const { tools, evidence } = this.#parts;
    const read = evidence.steps.at(-1);
    const isRead = read?.ok && read.tool === readerFor(tool, tools)?.name && !isEmpty(read.text);
    if (!isRead || !replacesAll(tool) || !(await this.#onlyAdds())) return tool;
    const shape = { kind: 'string', start: `${read.text.trimEnd()}\n` } as const;
    const fields = fieldsOf(tool.shape).map((field) =>
      field.name === requiredOf(tool)[1] && field.shape.kind === 'string' ? { ...field, shape } : field,
    );
    return { ...tool, shape: { kind: 'object', fields } };
  }

  async #onlyAdds(): Promise<boolean> {
    const { judge, meaning } = this.#parts;
    return (await judge.chance(KIND_OF_EDIT, await meaning(), 'add')) >= 0.5;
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

  /** Whether the call names a file that nobody has named and no listing has shown. */
  #guessesPath({ path }: JsonObject): boolean {
    const { known } = this.#parts.evidence;
    return typeof path === 'string' && subjectTerms(path).length > 0 && !known.quotes(posix.basename(path));
  }

  async #isSafe(tool: ListedTool, values: JsonObject): Promise<boolean> {
    const { tools, evidence } = this.#parts;
    if (removesUnseen(tool, values, tools, evidence) || addsKnown(tool, values, tools, evidence))
      return false;
    const reader = readerFor(tool, tools);
    if (!reader) return true;
    // It must have read a thing in this turn before it writes over it.
    const [key = ''] = requiredOf(tool);
    const read = this.#made(reader, { [key]: values[key] });
    return !!read && !changesNothing(tool, values, read) && this.#mayLose(linesLost(tool, values, read));
  }

  /** Only lines that the user spoke of may go, and none if they only asked to add. */
  async #mayLose(lines: string[]): Promise<boolean> {
    if (lines.length === 0) return true;
    const { evidence, meaning } = this.#parts;
    const request = new Vocabulary([evidence.request, await meaning()]);
    return lines.every((line) => request.shareOf(line) > 0) && !(await this.#onlyAdds());
  }
}

/** The tool with only the field that says what it changes. */
function withKeyOnly(tool: ListedTool): ListedTool {
  const fields = fieldsOf(tool.shape).filter(({ required }) => required);
  return { ...tool, shape: { kind: 'object', fields: fields.slice(0, 1) } };
}

function callOf(tool: ListedTool, values: JsonObject): CallPart {
  return { type: 'call', id: `call_${randomUUID()}`, tool: tool.name, arguments: values };
}
