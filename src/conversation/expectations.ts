import { isObject } from '../base/json.ts';
import { namesIn } from '../base/names.ts';
import type { Agent } from '../config/agent.ts';
import type { Expectation } from '../hearing/types.ts';
import type { Fact, Fold } from '../history/facts.ts';
import { asksForNumber, choicesIn, digitsIn, questionIn } from '../language/questions.ts';
import type { LiveEvent } from '../protocol/events.ts';
import type { Field, Question } from '../protocol/questions.ts';
import type { Offer } from '../reasoning/engine.ts';
import { asSaid, toolNamesIn, valuesIn } from './tool-words.ts';

const MOST_PHRASES = 1000;
const LONGEST_PHRASE = 80;
const RECENT_RESULTS = 3;
const NAMES_A_RESULT = 50;
/** Characters that are read of a result, and kept of what the presenter said. */
const RESULT_START = 8000;
const SPEECH_END = 1000;

type Words = Pick<Agent, 'vocabulary' | 'suggestions'>;

/** Works out what the person is likely to say next, from the agent and from what has just happened. */
export class Expectations implements Fold {
  readonly #words: Words;
  #offer: Offer | undefined;
  #values: string[] = [];
  #toolNames: string[] = [];
  /** The latest first. */
  #results: string[] = [];
  /** What the presenter last said, if the person has not answered it. */
  #said: { reply: number; text: string } | undefined;

  constructor(words: Words) {
    this.#words = words;
  }

  apply(fact: Fact): void {
    if (fact.type === 'user_said' || fact.type === 'question_closed') this.#said = undefined;
    if (fact.type === 'tool_settled' && fact.ok)
      this.#results = [fact.text.slice(0, RESULT_START), ...this.#results].slice(0, RECENT_RESULTS);
  }

  /** Captions show all that is said aloud, where the log lacks fixed lines. */
  overhear(event: LiveEvent): void {
    if (event.type !== 'phrase') return;
    const before = this.#said?.reply === event.reply ? this.#said.text : '';
    this.#said = { reply: event.reply, text: `${before} ${event.text.trim()}`.slice(-SPEECH_END) };
  }

  /** Returns the offer that it was given. */
  learn(offer: Offer): Offer {
    if (offer === this.#offer) return offer;
    this.#offer = offer;
    this.#values = usable(valuesIn(offer));
    this.#toolNames = usable(toolNamesIn(offer));
    return offer;
  }

  /** `asking` is the open question, and `names` are those in the agent's documents. */
  next(asking?: { question: Question; field?: Field }, names: readonly string[] = []): Expectation {
    const { vocabulary = [], suggestions } = this.#words;
    const { question, field } = asking ?? {};
    // Even a slight bonus turns other short words into "yes", and a tool's own name can be consent too.
    if (question && (!field || field.type === 'boolean')) return { phrases: [] };
    const said = this.#said?.text ?? '';
    const asked = questionIn(said);
    const phrases = usable([
      ...(field?.options?.map(({ label }) => asSaid(label)) ?? choicesIn(asked)),
      ...namesIn(said),
      ...vocabulary,
      ...this.#results.flatMap((result) => namesIn(result).slice(0, NAMES_A_RESULT)),
      ...this.#values,
      ...suggestions,
      ...names,
      ...this.#toolNames,
    ]);
    const digits = (field && question && digitsOf(field, question)) || digitsIn(asked);
    const isNumeric = field?.type === 'number' || field?.type === 'integer';
    const isNumber = isNumeric || (!field?.options && (asksForNumber(asked) || (field && digits)));
    return isNumber ? { phrases, number: { digits } } : { phrases };
  }
}

/** The length that a field's pattern or its wording gives. */
function digitsOf({ name, label, description }: Field, question: Question): number | undefined {
  const { properties } = question.kind === 'form' ? question.schema : {};
  const schema = isObject(properties) && properties[name];
  const pattern = isObject(schema) ? String(schema.pattern) : '';
  return (
    Number(/^\^(?:\\d|\[0-9\])\{(\d+)\}\$$/.exec(pattern)?.[1]) || digitsIn(`${label} ${description ?? ''}`)
  );
}

/** Each once, without those that nobody could say, and no more than a recogniser should weigh. */
function usable(phrases: readonly string[]): string[] {
  const kept = new Map<string, string>();
  for (const written of phrases) {
    const phrase = written.replace(/\s+/g, ' ').replace(/^ |[ .!?]{1,9}$/g, '');
    const key = phrase.toLowerCase();
    if (phrase.length <= LONGEST_PHRASE && /\p{L}{2}/u.test(phrase) && !kept.has(key)) kept.set(key, phrase);
    if (kept.size === MOST_PHRASES) break;
  }
  return [...kept.values()];
}
