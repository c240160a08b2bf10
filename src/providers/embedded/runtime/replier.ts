import { randomUUID } from 'node:crypto';
import { isObject, parseJson } from '../../../base/json.ts';
import type { CallPart, Message, ModelEvent, Prompt } from '../../../reasoning/model.ts';
import { jsonPattern } from '../grammar/json.ts';
import { END, either, literal, type Pattern } from '../grammar/pattern.ts';
import { layOut, splitExchanges } from '../prompt/layout.ts';
import { type ListedTool, listTools } from '../prompt/tool-list.ts';
import { CHAT, CHOICE, SPEECH_OPENING } from '../prompt/turns.ts';
import { allows, type Written, writeWithin } from './constrained.ts';
import type { Decoder } from './decoder.ts';
import type { Token } from './llama-types.ts';
import { speak } from './speech.ts';

/** The most in one call or one spoken reply. */
const REPLY_TOKENS = 384;
/** For the reply's opening, and for forced text that runs past the limit. */
const SPARE_TOKENS = 16;
/** The share that the offered tools must win against speech. Names that the model makes up count for neither. */
const CALL_THRESHOLD = 0.85;
/** Numbers that the model copies from the conversation score about 0.8, and those that it makes up about 0.1. */
const LEAST_FAITH_IN_NUMBERS = 0.2;
/** In place of a call with made-up numbers, the model is set off with these words. */
const ASKING = 'For that, I need to know';

type Chosen = Written & { tool: ListedTool };

/** Answers prompts with either one call or speech. */
export class Replier {
  readonly #decoder: Decoder;

  constructor(decoder: Decoder) {
    this.#decoder = decoder;
  }

  /** Reads what comes before the conversation and keeps it for the next run. Nothing that was said is kept. */
  async prepare(prompt: Prompt, signal: AbortSignal): Promise<void> {
    await this.preload({ ...prompt, messages: [] }, signal);
    await this.#decoder.save();
  }

  async preload(prompt: Prompt, signal: AbortSignal): Promise<void> {
    // Some chat templates insist on a user's turn.
    const messages: Message[] = [...prompt.messages, { role: 'user', text: 'Hi' }];
    await this.#decoder.predict(this.#render({ ...prompt, messages }, listTools(prompt.tools)), signal);
  }

  /** `maxTokens` shortens only speech, since half a call is of no use. */
  async *generate(prompt: Prompt, signal: AbortSignal, maxTokens = REPLY_TOKENS): AsyncGenerator<ModelEvent> {
    const decoder = this.#decoder;
    const tools = listTools(prompt.tools);
    const input = this.#render(prompt, tools);
    const usage = (outputTokens: number) =>
      ({ type: 'usage', inputTokens: input.length, outputTokens }) as const;
    const mayCall = tools.length > 0 && prompt.toolChoice === 'auto';
    const chosen = mayCall
      ? yield* this.#chooseCall(input, tools, spentTools(prompt.messages), signal)
      : undefined;
    if (chosen && !isGuess(chosen)) return yield* [callOf(chosen), usage(chosen.tokens)];

    const before = [...input, ...decoder.tokenize(tools.length > 0 ? SPEECH_OPENING : '')];
    const start = decoder.tokenize(chosen ? ASKING : '');
    const most = Math.min(maxTokens, REPLY_TOKENS);
    let spoken = 0;
    for await (const { text, tokens } of speak(decoder, { before, start, most }, signal)) {
      spoken = tokens;
      yield { type: 'text', text };
    }
    yield usage(spoken);
  }

  #render(prompt: Prompt, tools: ListedTool[]): Token[] {
    const decoder = this.#decoder;
    const tokens = decoder.contextSize - REPLY_TOKENS - SPARE_TOKENS;
    return decoder.render(layOut(prompt, tools, { tokens, count: (text) => decoder.tokenize(text).length }));
  }

  /** Returns the call that the model would make, or undefined if it would rather speak or wants a spent tool. */
  async *#chooseCall(
    input: Token[],
    tools: ListedTool[],
    spent: string[],
    signal: AbortSignal,
  ): AsyncGenerator<ModelEvent, Chosen | undefined> {
    const decoder = this.#decoder;
    const before = [...input, ...decoder.tokenize(CHOICE)];
    const calls = either(...tools.map((tool) => literal(opening(tool), jsonPattern(tool.shape, END))));
    const pattern = either(calls, literal(` ${CHAT}\n`, END));
    const odds = [...(await decoder.predict(before, signal))];
    const within = (allowed: Pattern) =>
      odds.filter(([token]) => allows(allowed, decoder.spell([token], before)));
    const firsts = within(calls);
    if (total(firsts) <= CALL_THRESHOLD * total(within(pattern))) return undefined;

    // Speech stays possible, since a tool's name may begin like it.
    const start = firsts.slice(0, 1).map(([token]) => token);
    let chosen: Chosen | undefined;
    for await (const draft of writeWithin(decoder, { before, start, pattern, most: REPLY_TOKENS }, signal)) {
      const tool = tools.find((candidate) => draft.text.startsWith(opening(candidate)));
      if (!tool) continue;
      if (spent.includes(tool.name)) return undefined;
      if (!chosen) yield { type: 'calling', tool: tool.name };
      chosen = { ...draft, tool };
    }
    return chosen;
  }
}

function total(odds: [Token, number][]): number {
  return odds.reduce((sum, [, probability]) => sum + probability, 0);
}

function opening({ label }: ListedTool): string {
  return ` ${label} `;
}

function callOf({ tool, text, whole }: Chosen): CallPart {
  const call = { type: 'call', id: `call_${randomUUID()}`, tool: tool.name } as const;
  const values = whole ? parseJson(text.slice(opening(tool).length)) : undefined;
  if (isObject(values)) return { ...call, arguments: values };
  return {
    ...call,
    arguments: {},
    fault: `The arguments were longer than the model's limit of ${REPLY_TOKENS} tokens.`,
  };
}

function isGuess({ tool: { shape }, faithInNumbers }: Chosen): boolean {
  const fields = shape.kind === 'object' ? shape.fields : [];
  const needsNumber = fields.some((field) => field.required && field.shape.kind === 'number');
  return needsNumber && faithInNumbers < LEAST_FAITH_IN_NUMBERS;
}

/** The tools called since the user spoke. A small model is apt to repeat a call without end. */
function spentTools(messages: readonly Message[]): string[] {
  const exchange = splitExchanges(messages).at(-1) ?? [];
  return exchange.flatMap((message) =>
    message.role === 'tool' ? message.results.map(({ tool }) => tool) : [],
  );
}
