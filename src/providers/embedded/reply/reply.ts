import { inWords } from '../../../base/words.ts';
import { en } from '../../../language/books/en.ts';
import type { ModelEvent, Passage, Prompt } from '../../../reasoning/model.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import { answerIn } from '../documents/answer.ts';
import { type Evidence, evidenceIn, marked } from '../evidence/evidence.ts';
import { plainText } from '../evidence/results.ts';
import { subjectTerms } from '../evidence/words.ts';
import { spacedJson } from '../grammar/json.ts';
import { Chooser } from '../planning/chooser.ts';
import { type Call, type Move, Plan } from '../planning/plan.ts';
import { type ListedTool, listTools } from '../prompt/tool-list.ts';
import { assistant, DECLINED, missing, opening, reminded, type Turn } from '../prompt/turns.ts';
import { Caller, type Missing } from './caller.ts';
import { type Objection, objectionTo } from './sentence-check.ts';

const MOST_CALLS = 7;
const MOST_CHOICES_SAID = 10;
const QUOTED_CHARACTERS = 240;

/** It returns whether the reply is over. */
type Attempt = AsyncGenerator<ModelEvent, boolean>;

interface Parts {
  begin(turns: readonly Turn[]): Continuation;
  judge: Judge;
  prompt: Prompt;
  passages: readonly Passage[];
  turns: readonly Turn[];
  /** Tokens of speech. */
  most: number;
}

/** One reply. It tries the plan's moves in turn, until one passes its checks. */
export class Reply {
  readonly #parts: Parts;
  readonly #evidence: Evidence;
  readonly #tools: readonly ListedTool[];
  readonly #chooser: Chooser;
  readonly #caller: Caller;
  /** What the model reads before it chooses or fills in a call. */
  readonly #turns: readonly Turn[];
  #objection: Objection | undefined;
  #spoken = '';

  constructor(parts: Parts) {
    const { prompt, turns, judge, begin } = parts;
    const tools = listTools(prompt.tools);
    const evidence = evidenceIn(prompt, tools);
    const last = evidence.steps.at(-1);
    const mayCall = prompt.toolChoice === 'auto' && evidence.steps.length < MOST_CALLS && !last?.pending;
    this.#parts = parts;
    this.#evidence = evidence;
    this.#tools = mayCall ? tools : [];
    this.#turns =
      last?.goal && last.goal !== last.tool
        ? reminded(turns, evidence.isAnswer ? evidence.request : evidence.latest)
        : turns;
    const shared = { reply: begin(this.#turns), judge, tools, evidence };
    this.#chooser = new Chooser({ ...shared, instruction: prompt.system });
    this.#caller = new Caller(shared);
  }

  async *run(): AsyncGenerator<ModelEvent> {
    const tried = new Set<unknown>();
    for await (const move of new Plan(this.#chooser, this.#tools, this.#evidence).moves()) {
      const key = typeof move === 'string' || move.values ? move : move.tool;
      if (!tried.has(key) && (yield* this.#attempt(move))) return;
      tried.add(key);
    }
    yield* this.#fallBack();
  }

  async *#attempt(move: Move): Attempt {
    if (move === 'passages') return yield* this.#readPassages();
    if (move === 'say') return yield* this.#speak(this.#parts.turns);
    if (typeof move !== 'string') return yield* this.#call(move);
    yield await this.#declined();
    return true;
  }

  async *#readPassages(): Attempt {
    const { latest, previous } = this.#evidence;
    const { passages, judge } = this.#parts;
    const mayAsk = latest.includes('?') || subjectTerms(latest).length > 0;
    if (passages.length === 0 || !mayAsk) return false;
    const answer = await answerIn(passages, { question: latest, earlier: previous }, judge);
    if (answer) yield this.#line(answer);
    return answer !== undefined;
  }

  /** Voices each sentence that passes its check, and stops at the first that does not. */
  async *#speak(turns: readonly Turn[]): Attempt {
    const { begin, judge, most } = this.#parts;
    for await (const text of begin(turns).after(opening('say')).sentences(most)) {
      this.#objection = await objectionTo(text, this.#evidence, judge);
      // An answer that only runs on too far is still an answer.
      if (this.#objection) return this.#objection === 'fact' && subjectTerms(this.#spoken).length > 1;
      yield this.#line(text);
    }
    return true;
  }

  async *#call({ tool, values, goal, isForced = false, mayAsk = false }: Call): Attempt {
    if (mayAsk) yield { type: 'calling', tool: tool.name };
    const call = values ? this.#caller.with(tool, values) : await this.#caller.write(tool);
    if (call && 'missing' in call) return mayAsk && (yield* this.#ask(tool, call));
    if (call) yield { ...call, opaque: marked({ goal: goal?.name, isForced }) };
    return call !== undefined;
  }

  async *#ask(tool: ListedTool, { missing: { name, shape }, written }: Missing): Attempt {
    const choices = shape.kind === 'choice' ? shape.values.filter((value) => typeof value === 'string') : [];
    const begun = assistant(opening(tool.label) + spacedJson(written));
    if (choices.length > 1 && choices.length <= MOST_CHOICES_SAID)
      yield this.#line(en.lines.choice(inWords(name), choices));
    else yield* this.#speak([...this.#turns, begun, missing(name)]);
    if (!this.#spoken.includes('?')) yield this.#line(en.lines.field(inWords(name)));
    return true;
  }

  /** When the model's own words will not do, the tool's are given, or a plain refusal. */
  async *#fallBack(): AsyncGenerator<ModelEvent> {
    const { steps } = this.#evidence;
    const last = steps.findLast(({ acted }) => acted) ?? steps.at(-1);
    const quoted = last && plainText(last.text).slice(0, QUOTED_CHARACTERS);
    if (last?.pending) return yield this.#line(en.lines.stillRunning);
    if (last?.denied) return yield this.#line(en.lines.notDone);
    if (last && !last.ok) return yield this.#line(en.lines.toolFailed);
    const isAnswer =
      this.#objection === 'fact' && !last?.goal && !last?.isForced && plainText(last?.text ?? '') === quoted;
    if (last?.acted || isAnswer) return yield this.#line(en.lines.cameBack(quoted ?? ''));
    yield await this.#declined();
  }

  async #declined(): Promise<ModelEvent> {
    const { request, question } = await this.#chooser.kind();
    return this.#line(
      request >= 0.5 ? DECLINED.cannot : question >= 0.5 ? DECLINED.unknown : en.lines.noAnswer,
    );
  }

  #line(words: string): ModelEvent {
    const text = this.#spoken && !/^\s/.test(words) ? ` ${words}` : words;
    this.#spoken += text;
    return { type: 'text', text };
  }
}
