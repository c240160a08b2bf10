import { isDeepStrictEqual } from 'node:util';
import { inWords } from '../../../base/words.ts';
import { en } from '../../../language/books/en.ts';
import {
  type Message,
  type ModelEvent,
  type Passage,
  type Prompt,
  SEARCH_DOCUMENTS,
} from '../../../reasoning/model.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import { answerIn } from '../documents/answer.ts';
import { type Evidence, evidenceIn } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { plainText } from '../evidence/results.ts';
import { subjectTerms, textsIn, Vocabulary } from '../evidence/words.ts';
import { spacedJson } from '../grammar/json.ts';
import { Chooser } from '../planning/chooser.ts';
import type { Call, Move } from '../planning/moves.ts';
import { plan } from '../planning/plan.ts';
import { isListing } from '../planning/stores.ts';
import { type ListedTool, listTools } from '../prompt/tool-list.ts';
import { assistant, corrected, DECLINED, missing, opening, reminded, type Turn } from '../prompt/turns.ts';
import { Caller, type Missing } from './caller.ts';
import { type Objection, objectionTo } from './sentence-check.ts';

const MOST_CALLS = 7;
const MOST_CHOICES_SAID = 10;
const QUOTED_CHARACTERS = 240;
/** A result of no more characters than this is an answer by itself. */
const SHORT_RESULT = 60;

/** It returns whether the reply is over. */
type Attempt = AsyncGenerator<ModelEvent, boolean>;

interface Parts {
  turnsFor(messages: readonly Message[]): Turn[];
  begin(turns: readonly Turn[]): Continuation;
  judge: Judge;
  prompt: Prompt;
  passages: readonly Passage[];
  /** Tokens of speech. */
  most: number;
}

/** One reply: a call, or speech. It tries the plan's moves in turn, until one passes its checks. */
export class Reply {
  readonly #parts: Parts;
  readonly #evidence: Evidence;
  readonly #tools: readonly ListedTool[];
  readonly #chooser: Chooser;
  readonly #caller: Caller;
  /** Those of this turn's steps that the plan has been given. */
  readonly #steps: Step[] = [];
  #objection: Objection | undefined;
  #spoken = '';

  constructor(parts: Parts) {
    const { prompt, judge, begin, turnsFor } = parts;
    const listed = listTools(prompt.tools);
    const evidence = evidenceIn(prompt, listed);
    // The passages have been looked up already.
    const tools =
      prompt.toolChoice === 'auto' ? listed.filter(({ label }) => label !== SEARCH_DOCUMENTS) : [];
    const shared = {
      now: async (tool?: ListedTool) => begin(await this.#turns(tool)),
      judge,
      tools,
      evidence,
    };
    this.#parts = parts;
    this.#evidence = evidence;
    this.#tools = tools;
    this.#chooser = new Chooser({
      ...shared,
      instruction: prompt.system,
      opening: begin(turnsFor(prompt.messages.slice(0, evidence.steps[0]?.at))),
    });
    this.#caller = new Caller({ ...shared, meaning: () => this.#meaning() });
  }

  async *run(): AsyncGenerator<ModelEvent> {
    const { steps, isNews } = this.#evidence;
    const mayPlan = !isNews && !steps.at(-1)?.pending && (steps.length === 0 || this.#tools.length > 0);
    if (mayPlan && (yield* this.#followPlan())) return;
    const isUntold = isNews || this.#steps.length < steps.length;
    this.#steps.push(...steps.slice(this.#steps.length));
    if (isUntold && (yield* this.#speak(await this.#turns()))) return;
    yield this.#line(await this.#lastResort());
  }

  /**
   * The model's process keeps no conversation, so each reply goes through the turn's plan from its start. A
   * move that led to a call gets that call's step, and the moves between those are known to have failed.
   */
  async *#followPlan(): Attempt {
    const steps = this.#steps;
    const moves = plan({ chooser: this.#chooser, tools: this.#tools, evidence: this.#evidence, steps });
    let next = await moves.next();
    while (!next.done) {
      const move = next.value;
      const made = this.#evidence.steps[steps.length];
      if (!made && (yield* this.#attempt(move))) return true;
      const step = made && ledTo(move, made) ? made : undefined;
      if (step) steps.push(step);
      next = await moves.next(step);
    }
    return false;
  }

  async *#attempt(move: Move): Attempt {
    if (move === 'passages') return yield* this.#readPassages();
    if (move === 'say') return yield* this.#speak(await this.#turns());
    return this.#steps.length < MOST_CALLS && (yield* this.#call(move));
  }

  /** What the model reads after the plan's steps so far. A listing is of no use for a `next` call elsewhere. */
  async #turns(next?: ListedTool): Promise<Turn[]> {
    const { turnsFor, prompt } = this.#parts;
    const { steps, isNews } = this.#evidence;
    const isBeside = (step: Step) => next && isListing(step) && !step.tool.startsWith(`${next.server}/`);
    const count = this.#steps.findLastIndex((step) => !isBeside(step)) + 1;
    const turns = turnsFor(prompt.messages.slice(0, steps[count]?.at));
    const last = steps[count - 1];
    if (!last?.readOnly || last.pending || isNews) return turns;
    const meaning = await this.#meaning();
    if (next && !last.ok && next.name === last.tool) return corrected(turns, meaning);
    const isOnTopic = new Vocabulary([last.tool, last.text, ...textsIn(last.arguments)]).shareOf(meaning) > 0;
    return next || !isOnTopic ? reminded(turns, meaning) : turns;
  }

  async #meaning(): Promise<string> {
    return (await this.#chooser.understanding()).meaning;
  }

  async *#readPassages(): Attempt {
    const { passages, judge } = this.#parts;
    const answer = passages.length > 0 && (await answerIn(passages, await this.#meaning(), judge));
    if (answer) yield this.#line(answer);
    return Boolean(answer);
  }

  /** Voices each sentence that passes its check, and stops at the first that does not. */
  async *#speak(turns: readonly Turn[]): Attempt {
    const { begin, judge, most } = this.#parts;
    for await (const text of begin(turns).after(opening('say')).sentences(most)) {
      this.#objection = await objectionTo(text, this.#evidence, judge);
      // An answer that only runs on too far is still an answer.
      if (this.#objection) return subjectTerms(this.#spoken).length > 1 && this.#objection === 'fact';
      yield this.#line(text);
    }
    return true;
  }

  async *#call(move: Call): Attempt {
    const { tool, mayAsk = false } = move;
    if (mayAsk) yield { type: 'calling', tool: tool.name };
    const call = await this.#caller.write(move);
    if (call && 'missing' in call) return mayAsk && (yield* this.#ask(tool, call));
    if (call) yield call;
    return call !== undefined;
  }

  async *#ask(tool: ListedTool, { missing: { name, shape }, written }: Missing): Attempt {
    const choices = shape.kind === 'choice' ? shape.values.filter((value) => typeof value === 'string') : [];
    const begun = assistant(opening(tool.label) + spacedJson(written));
    if (choices.length > 1 && choices.length <= MOST_CHOICES_SAID)
      yield this.#line(en.lines.choice(inWords(name), choices));
    else yield* this.#speak([...(await this.#turns()), begun, missing(name)]);
    if (!this.#spoken.includes('?')) yield this.#line(en.lines.field(inWords(name)));
    return true;
  }

  /** When the model's own words will not do, the tool's are given, or a plain refusal. */
  async #lastResort(): Promise<string> {
    const { steps } = this.#evidence;
    const last = steps.at(-1);
    if (last?.pending) return en.lines.stillRunning;
    if (last?.denied) return en.lines.notDone;
    if (last && !last.ok && (!last.readOnly || !steps.some(({ ok }) => ok))) return en.lines.toolFailed;
    const result = plainText(last?.text ?? '');
    const isAnswer = steps.length === 1 && this.#objection === 'fact' && result.length <= SHORT_RESULT;
    if (last?.acted || isAnswer) return en.lines.cameBack(result.slice(0, QUOTED_CHARACTERS));
    const { action, question } = (await this.#chooser.understanding()).chances;
    return action >= 0.5 ? DECLINED.cannot : question + action >= 0.5 ? DECLINED.unknown : en.lines.noAnswer;
  }

  #line(words: string): ModelEvent {
    const text = this.#spoken && !/^\s/.test(words) ? ` ${words}` : words;
    this.#spoken += text;
    return { type: 'text', text };
  }
}

function ledTo(move: Move, step: Step): boolean {
  if (typeof move === 'string' || move.tool.name !== step.tool) return false;
  return !move.values || isDeepStrictEqual(move.values, step.arguments);
}
