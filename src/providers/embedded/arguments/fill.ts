import { isObject, type JsonObject } from '../../../base/json.ts';
import { inWords } from '../../../base/words.ts';
import type { Judge } from '../decoding/judge.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Mention } from '../evidence/mentions.ts';
import { subjectTerms, textsIn, Vocabulary } from '../evidence/words.ts';
import {
  choicesIn,
  type Field,
  fieldsOf,
  narrowed,
  type Shape,
  takesNull,
  withNoEmptyLists,
} from '../grammar/shape.ts';
import { ASKS_FOR, WANTS } from '../prompt/checks.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import { ARGUMENT_TOKENS, type Draft, type Proposal, TooLong } from './draft.ts';
import { Request } from './request.ts';

/** How sure the model must be that a field is empty, to overrule the user's one plain mention of a value. */
const OVERRULING = 0.85;
/** Words that it copies or works out score about 0.8, and those that it makes up about 0.1. */
const LEAST_FAITH = 0.3;
/** How sure it must be that the user asked, in other words, for a value that they did not name. */
const ASKED_FOR = 0.85;
/** The share of an added line's words that the user must have said. */
const LEAST_ASKED = 0.5;

const VAGUE = /^\W*(?:something|another)\b/i;
const PLACEHOLDERS = 'new untitled unnamed example unknown txt';

export type Filled = { values: JsonObject } | { missing: Field; written: JsonObject } | { fault: string };

interface Call {
  draft: Draft;
  judge: Judge;
  tool: ListedTool;
  evidence: Evidence;
}

/** Has the model fill in a call field by field, and keeps only the values that the conversation bears out. */
export async function fillArguments(call: Call): Promise<Filled> {
  try {
    return await new Filler(call).fill();
  } catch (error) {
    if (!(error instanceof TooLong)) throw error;
    return { fault: `The arguments were longer than the model's limit of ${ARGUMENT_TOKENS} tokens.` };
  }
}

class Filler {
  readonly #call: Call;
  readonly #request: Request;
  #hasInferred = false;

  constructor(call: Call) {
    this.#call = call;
    this.#request = new Request(call.tool, call.evidence);
  }

  async fill(): Promise<Filled> {
    const { tool, draft } = this.#call;
    if (tool.shape.kind !== 'object') {
      const { value, choices } = await draft.proposeWhole(tool.shape);
      const isSound = isObject(value) && this.#faithIn({ value, choices }) >= LEAST_FAITH;
      return isSound
        ? { values: value }
        : { missing: { name: 'details', description: '', required: true, shape: tool.shape }, written: {} };
    }
    const values: JsonObject = {};
    for (const listed of tool.shape.fields) {
      // A schema may require every field, and take null for those that were not given.
      const field = { ...listed, required: listed.required && !takesNull(listed.shape) };
      const value = await (field.shape.kind === 'choice' ? this.#listedValue(field) : this.#freeValue(field));
      draft.written[field.name] = value ?? null;
      if (value === undefined && field.required) return { missing: field, written: draft.written };
      if (value !== undefined || listed.required) values[field.name] = value ?? null;
      this.#request.use(field.name, value);
    }
    return { values };
  }

  async #listedValue(field: Field): Promise<unknown> {
    const mentions = this.#request.mentionsOf(field.name);
    return mentions.length > 0 ? this.#namedValue(field, mentions) : this.#unnamedValue(field);
  }

  /** The model chooses between the values that the user named, and none. */
  async #namedValue(field: Field, mentions: Mention[]): Promise<unknown> {
    const { draft } = this.#call;
    const wanted = new Map<unknown, Mention>();
    // The last word on a value counts: "With sugar. No, without sugar."
    for (const mention of mentions) {
      if (await this.#isRefused(mention)) wanted.delete(mention.value);
      else wanted.set(mention.value, mention);
    }
    if (wanted.size === 0) return undefined;
    if (await this.#isPassingMention(field, [...wanted.values()])) return undefined;
    return draft.pick(field, [...wanted.keys()]);
  }

  /** A value may be named without being asked for, or only sound like one. Other words are all that can show it. */
  async #isPassingMention(field: Field, mentions: Mention[]): Promise<boolean> {
    const { draft, judge, evidence } = this.#call;
    const plain = mentions.find((mention) => this.#request.isPlain(mention));
    if (!plain) return (await draft.chanceOfNull(field)) > 0.5;
    if (!this.#request.saysMore || (await draft.chanceOfNull(field)) < OVERRULING) return false;
    return (await judge.chance(WANTS, [evidence.request, inWords(`${plain.value}`)])) < 0.5;
  }

  /** A value that nobody named must have been asked for in other words, or come from the call before. */
  async #unnamedValue(field: Field): Promise<unknown> {
    const { draft, evidence } = this.#call;
    const earlier = evidence.earlierSteps.slice(-2).map((step) => step.arguments[field.name]);
    const mayCarryOver =
      earlier.some((value) => value !== undefined) && (field.required || this.#followsUp());
    // The "big" of "a big latte" gives its size, and not a lot of sugar too.
    const isSpent = this.#hasInferred && new Vocabulary([this.#request.otherWords]).shareOf(field.name) === 0;
    if (!field.required && !mayCarryOver && (isSpent || !this.#request.saysMore)) return undefined;
    if ((await draft.chanceOfNull(field)) > 0.5) return undefined;
    const values = choicesIn(field.shape).filter((value) => value !== null);
    const value = await draft.pick(field, values);
    if (field.required && (values.length === 1 || typeof value === 'boolean')) return value;
    if (mayCarryOver && earlier.includes(value)) return value;
    if (!(await this.#isAskedFor(field, value))) return undefined;
    this.#hasInferred = true;
    return value;
  }

  async #freeValue(field: Field): Promise<unknown> {
    const { draft, evidence } = this.#call;
    const isLeftEmpty = (await draft.chanceOfNull(field)) > 0.5;
    if (isLeftEmpty && !field.required) return undefined;
    const named = this.#request.mentionsOf(field.name).map(({ value }) => value);
    const proposal = await this.#propose({ ...field, shape: narrowed(field.shape, named) });
    const value = this.#withoutGuesses(proposal.value, field.shape);
    const text = textsIn(value).join(' ');
    if (text.trim() === '' || this.#isPlaceholder(text, field)) return undefined;
    if (field.shape.kind === 'string' && field.shape.start)
      return this.#wasGiven(text.slice(field.shape.start.length)) ? value : undefined;
    if (evidence.asked.holds(text)) return value;
    if (!field.required) return (await this.#isAskedFor(field, value)) ? value : undefined;
    return !isLeftEmpty && this.#faithIn({ ...proposal, value }) >= LEAST_FAITH ? value : undefined;
  }

  /** The model tends to leave a list empty, and so to save a person without what was said of them. */
  async #propose(field: Field): Promise<Proposal> {
    const { draft, evidence } = this.#call;
    const first = await draft.propose(field);
    if (!JSON.stringify(first.value).includes('[]')) return first;
    const fuller = await draft.propose({ ...field, shape: withNoEmptyLists(field.shape) });
    const added = textsIn(fuller.value).filter((text) => !textsIn(first.value).includes(text));
    return evidence.asked.holds(added.join('\n')) ? fuller : first;
  }

  /** Left to go on with a list, the model is sure of an item that it made up. */
  #wasGiven(addition: string): boolean {
    const { asked, known } = this.#call.evidence;
    return (asked.shareOf(addition) >= LEAST_ASKED || known.quotes(addition)) && !VAGUE.test(addition);
  }

  /** "new_branch" names no branch, although the user did say "a new branch". */
  #isPlaceholder(text: string, { name }: Field): boolean {
    const generic = new Vocabulary([this.#call.tool.label, name, PLACEHOLDERS]);
    return subjectTerms(text).length > 0 && generic.holds(text);
  }

  /** Leaves out the optional parts of a nested value that nothing in the conversation gave. */
  #withoutGuesses(value: unknown, shape: Shape): unknown {
    if (shape.kind === 'array' && Array.isArray(value))
      return value.map((item) => this.#withoutGuesses(item, shape.items));
    if (shape.kind !== 'object' || !isObject(value)) return value;
    const isKept = ({ name, required }: Field) =>
      name in value && (required || this.#call.evidence.asked.holds(textsIn(value[name]).join(' ')));
    return Object.fromEntries(
      shape.fields
        .filter(isKept)
        .map((field) => [field.name, this.#withoutGuesses(value[field.name], field.shape)]),
    );
  }

  /** The probability that the model gave to the words that it did not copy, such as "Asia" in "Asia/Tokyo". */
  #faithIn({ value, choices }: Proposal): number {
    const { tool, evidence } = this.#call;
    // A new record is easily filled with what other records say.
    const lacking = (tool.verb === 'create' ? evidence.asked : evidence.known).lacking(
      textsIn(value).join(' '),
    );
    const isNew = (piece: string) => lacking.some((word) => word.includes(piece) || piece.startsWith(word));
    return choices
      .filter(({ text }) => inWords(text) && isNew(inWords(text)))
      .reduce((faith, { probability }) => faith * probability, 1);
  }

  async #isRefused(mention: Mention): Promise<boolean> {
    const words = this.#request.doubtfulWords(mention);
    return (
      words !== undefined &&
      (await this.#call.judge.chance(WANTS, [words, inWords(`${mention.value}`)])) < 0.5
    );
  }

  async #isAskedFor({ name }: Field, value: unknown): Promise<boolean> {
    const { otherWords, saysMore } = this.#request;
    const text = textsIn(value).join(', ');
    return (
      saysMore &&
      (await this.#call.judge.chance(ASKS_FOR, [otherWords, `${inWords(name)} = ${text}`])) >= ASKED_FOR
    );
  }

  /** Whether the user left a required value to the call before, as in "Make that a small one". */
  #followsUp(): boolean {
    const { tool, evidence, draft } = this.#call;
    return fieldsOf(tool.shape).some(({ name, required, shape }) => {
      if (!required) return false;
      if (shape.kind === 'choice') return !this.#request.namesAny(name);
      return !evidence.asked.holds(textsIn(draft.written[name]).join(' '));
    });
  }
}
