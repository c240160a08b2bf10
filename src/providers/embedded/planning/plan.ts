import type { JsonObject } from '../../../base/json.ts';
import { SEARCH_DOCUMENTS } from '../../../reasoning/model.ts';
import { Request } from '../arguments/request.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { isEmpty } from '../evidence/results.ts';
import { Vocabulary } from '../evidence/words.ts';
import { choicesIn, fieldsOf } from '../grammar/shape.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import { entriesOf, waysInto } from './browsing.ts';
import { readersOf } from './changes.ts';
import type { Chooser } from './chooser.ts';

/** The model is surer than this of a plain order, and less sure of a question about the menu. */
const PLAIN = 0.97;
const SURE = 0.9;
const COMMAND = 0.85;
const LIKELY = 0.5;
/** Tools that do nearly the same share the model's vote, and a look does no harm. */
const WORTH_A_LOOK = 0.25;
/** How well a change must fit the request, by how it came up. One that cannot do it scores about 0.02. */
const FIT = { chosen: 0.2, runnerUp: 0.6, named: 0.75 };
/** The least chance for a tool that the model names when it is asked on the side. */
const NAMED = { first: 0.15, instead: 0.03 };
/** It is made to go on looking until a turn has this many calls. */
const MOST_LOOKS = 4;
const WRONG_VALUES = /not found|no such|could not find|not exist|invalid/i;
const DECLINING = ['unknown', 'cannot'] as const;

export interface Call {
  tool: ListedTool;
  /** Without them, the model fills in the call. */
  values?: JsonObject;
  /** The tool that will do what was asked, if that changes something. It may be this one. */
  goal?: ListedTool;
  /** Whether it is a look that the model did not choose. */
  isForced?: boolean;
  /** Whether a missing value is worth a question. If not, the call is dropped. */
  mayAsk?: boolean;
}

export type Move = Call | 'say' | 'passages' | 'decline';
type Moves = AsyncGenerator<Move>;

/**
 * What to try next, best first. A small model gives up too soon and loses its thread, so its own choice is
 * only the first move. The later ones are worked out only if the earlier ones fail their checks.
 */
export class Plan {
  readonly #chooser: Chooser;
  /** Those that may be called. */
  readonly #tools: readonly ListedTool[];
  /** The passages have been looked up already, so this tool only stands for reading them. */
  readonly #documents: readonly ListedTool[];
  readonly #evidence: Evidence;

  constructor(chooser: Chooser, tools: readonly ListedTool[], evidence: Evidence) {
    this.#chooser = chooser;
    this.#tools = tools.filter(({ label }) => label !== SEARCH_DOCUMENTS);
    this.#documents = tools.filter(({ label }) => label === SEARCH_DOCUMENTS);
    this.#evidence = evidence;
  }

  async *moves(): Moves {
    const last = this.#evidence.steps.at(-1);
    if (this.#evidence.isNews) return yield 'say';
    if (!last) return yield* this.#opening();
    const goal = this.#named(last.goal);
    if (last.denied) yield* this.#afterDenial(last);
    else if (goal && !(last.acted && last.tool === goal.name)) yield* this.#towards(goal, last);
    else if (last.ok && !this.#foundNothing(last)) return yield* this.#afterResult(last);
    else yield* this.#lookFurther(last);
    yield last.ok && last.isForced && !last.goal ? 'decline' : 'say';
  }

  async *#opening(): Moves {
    const chooser = this.#chooser;
    if (this.#tools.length === 0) yield 'passages';
    const { option, probability } = await chooser.best([
      ...this.#tools,
      ...this.#documents,
      'say',
      'unknown',
      'cannot',
    ]);
    const tool = this.#tools.find((one) => one === option);
    const isClear = probability >= (tool?.readOnly ? WORTH_A_LOOK : LIKELY);
    if (tool && isClear) yield* this.#ifAskedFor(tool, probability);
    yield 'passages';
    if (option === 'say' && probability >= SURE) yield option;
    const { request, question } = await chooser.kind();
    const isRequest = request >= LIKELY;
    const mayKnow = option === 'say' || (option === 'unknown' && probability < LIKELY);
    if (!isRequest && (mayKnow || (tool && !tool.readOnly))) yield 'say';
    if (isRequest || question >= LIKELY || tool?.readOnly)
      yield* this.#overlooked(isRequest, option === 'cannot');
    if (tool && !isClear) yield* this.#ifAskedFor(tool, probability);
    if (option === 'say' || (!isRequest && question < LIKELY)) yield 'say';
  }

  /** It may try the same thing differently, but not go round the refusal with another tool. */
  async *#afterDenial(last: Step): Moves {
    const { option } = await this.#chooser.best([
      ...this.#tools.filter(({ name }) => name === last.tool),
      'say',
    ]);
    if (typeof option !== 'string') yield { tool: option, goal: option, mayAsk: true };
  }

  /** After a look or an error on the way to a change. */
  async *#towards(goal: ListedTool, last: Step): Moves {
    const { steps } = this.#evidence;
    const own = this.#tools.filter(({ server }) => server === goal.server);
    const hasFailed = !last.ok && last.tool === goal.name;
    if (readersOf(goal, own).length > 0) yield* this.#intoFolder(last, goal);
    if (!last.ok && !hasFailed && !steps.some(({ ok }) => ok)) yield* this.#browse(goal.server, goal);
    // An error may name the way out, as in "Use git_add to stage changes first".
    const advised = own.filter((tool) => !last.ok && tool !== goal && last.text.includes(tool.label));
    const placeOf = ({ label }: ListedTool) => last.text.indexOf(label);
    for (const tool of advised.sort((a, b) => placeOf(a) - placeOf(b))) yield { tool, goal };
    // After any other error, such as a time-out, a second try might do the thing twice.
    if (hasFailed && !WRONG_VALUES.test(last.text)) return;

    const changes = this.#changesOf(goal.server);
    const { option, probability } = await this.#chooser.best([...changes, 'say']);
    // What it found may show that there is nothing to do, or that another tool suits better.
    if (option === 'say' && probability >= PLAIN && !hasFailed) yield option;
    if (typeof option !== 'string' && option !== goal && (await this.#chooser.fits(option, FIT.named)))
      yield { tool: option, goal: option };
    yield { tool: goal, goal, mayAsk: !hasFailed };
    for await (const tool of this.#chooser.named(changes, NAMED.instead)) {
      if (await this.#chooser.fits(tool, FIT.runnerUp)) yield { tool, goal: tool };
    }
    if (!hasFailed) yield 'decline';
  }

  async *#afterResult(last: Step): Moves {
    const hasActed = this.#evidence.steps.some(({ acted }) => acted);
    const tool = this.#named(last.tool);
    if (tool && new Request(tool, this.#evidence).isNextItem) yield { tool, goal: tool, mayAsk: true };
    if (!hasActed) yield* this.#changes(tool?.server, true);
    if (!hasActed) yield* this.#intoFolder(last);
    const { option, probability } = await this.#chooser.best([
      ...this.#tools,
      'say',
      ...(hasActed ? [] : DECLINING),
    ]);
    if (option === 'unknown') yield* this.#lookFurther(last);
    if (typeof option !== 'string' && (!hasActed || probability >= LIKELY))
      yield* this.#ifAskedFor(option, probability);
    const isDeclined = option === 'unknown' || option === 'cannot';
    if (!isDeclined) yield 'say';
    // It may have claimed a change that it has not made, or have looked and then given up.
    yield* this.#changes(tool?.server, option === 'cannot');
    if (isDeclined) yield 'decline';
  }

  async *#intoFolder(last: Step, goal?: ListedTool): Moves {
    const entry = await this.#chooser.entry(last, entriesOf(last, this.#tools));
    if (entry) yield { ...entry, goal, isForced: true };
  }

  async *#lookFurther(last: Step): Moves {
    const { steps } = this.#evidence;
    const tool = this.#named(last.tool);
    if (!tool?.readOnly || steps.length >= MOST_LOOKS || !(last.ok || WRONG_VALUES.test(last.text))) return;
    const isDescribed = fieldsOf(tool.shape).some((field) => field.description && field.required);
    if (!last.ok && steps.length === 1 && isDescribed) yield { tool };
    if (!last.ok) yield* this.#browse(tool.server);
    else yield* this.#changes(tool.server, true);
    for await (const server of this.#chooser.servers()) yield* this.#looks(server, true);
  }

  /** Tools that the model passed over in the conversation. */
  async *#overlooked(isRequest: boolean, isRefused: boolean): Moves {
    if (!this.#tools.some(({ readOnly }) => readOnly || isRequest)) return;
    for await (const server of this.#chooser.servers()) {
      if (!isRequest) yield* this.#looks(server, true);
      else {
        yield* this.#changes(server, isRefused);
        return yield* this.#looks(server, false);
      }
    }
  }

  /** Changes that the model did not choose. They need a plain command, and two opinions. */
  async *#changes(server: string | undefined, isRefused = false): Moves {
    const chooser = this.#chooser;
    const tools = this.#changesOf(server);
    const isOpen = ({ name }: ListedTool) =>
      !this.#evidence.steps.some((step) => step.acted && step.tool === name);
    if (tools.length === 0 || (await chooser.kind()).request < COMMAND) return;
    for await (const tool of chooser.named(tools, NAMED.first)) {
      if (isOpen(tool) && (await chooser.fits(tool, FIT.named))) yield* this.#change(tool);
    }
    for await (const { option } of chooser.ranked(isRefused ? [] : tools.filter(isOpen), 3)) {
      if (await chooser.fits(option, FIT.runnerUp)) yield* this.#change(option);
    }
  }

  async *#looks(server: string, mayBrowse: boolean): Moves {
    if (mayBrowse) yield* this.#browse(server);
    const tools = this.#tools.filter((tool) => tool.server === server && tool.readOnly);
    for await (const tool of this.#chooser.named(tools, NAMED.first)) yield { tool };
  }

  #browse(server: string, goal?: ListedTool): Call[] {
    const isNew = ({ name }: ListedTool) =>
      !this.#evidence.steps.some((step) => step.ok && step.tool === name);
    const ways = waysInto(this.#tools.filter((tool) => tool.server === server));
    return ways.filter(({ tool }) => isNew(tool)).map((way) => ({ ...way, goal, isForced: true }));
  }

  async *#ifAskedFor(tool: ListedTool, probability: number): Moves {
    if (tool.readOnly) return yield { tool, mayAsk: this.#evidence.steps.length === 0 };
    if (probability < PLAIN && (await this.#chooser.isOnlyTalk(tool))) return;
    if (probability >= SURE || (await this.#chooser.fits(tool, FIT.chosen))) yield* this.#change(tool);
  }

  /** It looks before it changes anything by name, or it would make a second "Ben" beside "Ben Okafor". */
  async *#change(goal: ListedTool): Moves {
    const { steps, earlierSteps } = this.#evidence;
    const takesNames = fieldsOf(goal.shape).some(
      ({ required, shape }) => required && shape.kind !== 'number' && choicesIn(shape).length === 0,
    );
    // What it reads in any case, it need not look for again.
    const seen = readersOf(goal, this.#tools).length > 0 ? [...earlierSteps, ...steps] : steps;
    if (takesNames && !this.#hasLookedAt(goal.server, seen)) yield* this.#browse(goal.server, goal);
    yield { tool: goal, goal, mayAsk: !steps.some(({ acted }) => acted) };
  }

  #changesOf(server: string | undefined): ListedTool[] {
    return this.#tools.filter((tool) => tool.server === server && !tool.readOnly);
  }

  /** A look that it was sent on may bring much, and nothing about what was asked. */
  #foundNothing(last: Step): boolean {
    const { latest, previous } = this.#evidence;
    const found = new Vocabulary([last.text, `${last.arguments.path ?? ''}`]);
    if (last.acted || entriesOf(last, this.#tools).length > 0) return false;
    return isEmpty(last.text) || (last.isForced && found.shareOf(`${previous.at(-1) ?? ''} ${latest}`) === 0);
  }

  #hasLookedAt(server: string, steps: readonly Step[]): boolean {
    return steps.some((step) => step.ok && this.#named(step.tool)?.server === server);
  }

  #named(name: string | undefined): ListedTool | undefined {
    return this.#tools.find((tool) => tool.name === name);
  }
}
