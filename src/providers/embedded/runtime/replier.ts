import { randomUUID } from 'node:crypto';
import { isObject, parseJson } from '../../../base/json.ts';
import type { CallPart, Message, ModelEvent, Prompt } from '../../../reasoning/model.ts';
import { jsonPattern } from '../grammar/json.ts';
import { END, either, literal } from '../grammar/pattern.ts';
import { layOut, splitExchanges } from '../prompt/layout.ts';
import { type ListedTool, listTools } from '../prompt/tool-list.ts';
import { CHAT, CHOICE, SPEECH_OPENING } from '../prompt/turns.ts';
import { allows, writeWithin } from './constrained.ts';
import type { Decoder } from './decoder.ts';
import type { Token } from './llama-types.ts';
import { speak } from './speech.ts';

/** The most in one call or one spoken reply. */
const REPLY_TOKENS = 384;
/** For the reply's opening, and for forced text that runs past the limit. */
const SPARE_TOKENS = 16;
/** The model calls a tool when it gives the offered ones at least this probability between them. */
const CALL_THRESHOLD = 0.65;

/** Answers prompts with either one call or speech. */
export class Replier {
  readonly #decoder: Decoder;
  readonly #speechTokens: number;

  constructor(decoder: Decoder, maxTokens = REPLY_TOKENS) {
    this.#decoder = decoder;
    this.#speechTokens = Math.min(maxTokens, REPLY_TOKENS);
  }

  async preload(prompt: Prompt, signal: AbortSignal): Promise<void> {
    // Some chat templates insist on a user's turn.
    const messages: Message[] = [...prompt.messages, { role: 'user', text: 'Hi' }];
    await this.#decoder.predict(this.#render({ ...prompt, messages }, listTools(prompt.tools)), signal);
    // What people have said never goes to the cache.
    if (prompt.messages.length === 0) await this.#decoder.save();
  }

  async *generate(prompt: Prompt, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const tools = listTools(prompt.tools);
    const input = this.#render(prompt, tools);
    const mayCall = tools.length > 0 && prompt.toolChoice === 'auto';
    const chosen = mayCall ? await this.#chooseCall(input, tools, signal) : undefined;
    let outputTokens = chosen?.tokens ?? 0;

    if (chosen && !calledSinceUserSpoke(prompt.messages, chosen.call.tool)) yield chosen.call;
    else {
      const before = [...input, ...this.#decoder.tokenize(tools.length > 0 ? SPEECH_OPENING : '')];
      for await (const { text, tokens } of speak(
        this.#decoder,
        { before, most: this.#speechTokens },
        signal,
      )) {
        outputTokens = tokens;
        yield { type: 'text', text };
      }
    }
    yield { type: 'usage', inputTokens: input.length, outputTokens };
  }

  #render(prompt: Prompt, tools: ListedTool[]): Token[] {
    const decoder = this.#decoder;
    const tokens = decoder.contextSize - REPLY_TOKENS - SPARE_TOKENS;
    return decoder.render(layOut(prompt, tools, { tokens, count: (text) => decoder.tokenize(text).length }));
  }

  /** The call that the model would make, or undefined if it would rather speak. */
  async #chooseCall(input: Token[], tools: ListedTool[], signal: AbortSignal) {
    const decoder = this.#decoder;
    const before = [...input, ...decoder.tokenize(CHOICE)];
    const calls = either(...tools.map(({ label, shape }) => literal(` ${label} `, jsonPattern(shape, END))));
    const openings = [...(await decoder.predict(before, signal))].filter(([token]) =>
      allows(calls, decoder.spell([token], before)),
    );
    const odds = openings.reduce((sum, [, probability]) => sum + probability, 0);
    if (odds < CALL_THRESHOLD) return undefined;

    // Speech stays possible, since a tool's name may begin like it.
    const pattern = either(calls, literal(` ${CHAT}\n`, END));
    const start = openings.slice(0, 1).map(([token]) => token);
    const { text, tokens, whole } = await writeWithin(
      decoder,
      { before, start, pattern, most: REPLY_TOKENS },
      signal,
    );
    const tool = tools.find(({ label }) => text.startsWith(` ${label} `));
    if (!tool) return undefined;
    const values = whole ? parseJson(text.slice(tool.label.length + 2)) : undefined;
    const call: CallPart = { type: 'call', id: `call_${randomUUID()}`, tool: tool.name, arguments: {} };
    if (isObject(values)) call.arguments = values;
    else call.fault = `The arguments were longer than the model's limit of ${REPLY_TOKENS} tokens.`;
    return { call, tokens };
  }
}

/** A small model that has made a call is apt to make it again without end, so each tool gets one turn. */
function calledSinceUserSpoke(messages: readonly Message[], tool: string): boolean {
  const exchange = splitExchanges(messages).at(-1) ?? [];
  return exchange.some(
    (message) => message.role === 'tool' && message.results.some((result) => result.tool === tool),
  );
}
