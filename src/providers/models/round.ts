import { randomUUID } from 'node:crypto';
import { CompereError } from '../../base/errors.ts';
import type { CallPart, ModelEvent, Prompt } from '../../reasoning/model.ts';
import { tokensIn, tokensOf } from '../../reasoning/tokens.ts';
import { renameKeys, type ShownTools } from './catalogue.ts';
import { checkCallCount, tooMuch } from './failures.ts';
import { toolAlias } from './names.ts';
import type { End, Ending, Piece, WrittenCall } from './types.ts';

/** Of text and reasoning together. */
const MOST_CHARACTERS = 2_000_000;
const UNREADABLE = 'The arguments were not one whole JSON object, so the tool was not run. Call it again.';
const FORBIDDEN = 'No tool may be called now. Answer in words.';

/** Turns the pieces of one reply into our events. */
export class Round {
  readonly #name: string;
  readonly #prompt: Prompt;
  readonly #tools: ShownTools;
  readonly #namespace: string;
  readonly #calls: CallPart[] = [];
  #thought = { text: '', fields: {} };
  #written = '';
  #hasText = false;
  #end: End | undefined;

  constructor(name: string, prompt: Prompt, tools: ShownTools, namespace: string) {
    this.#name = name;
    this.#prompt = prompt;
    this.#tools = tools;
    this.#namespace = namespace;
  }

  *take(pieces: Iterable<Piece>): Generator<ModelEvent> {
    for (const piece of pieces) {
      if ('text' in piece) this.#written += piece.text;
      if (this.#written.length > MOST_CHARACTERS) throw tooMuch(`${MOST_CHARACTERS} characters`);
      yield* this.#piece(piece);
    }
  }

  /** Throws unless the provider said that the reply was over, and either gave one or meant to give none. */
  *end(): Generator<ModelEvent> {
    const end = this.#end;
    if (!end || end.ending === 'broken') throw this.#failure('broken');
    for (const call of end.lastCalls) yield this.#call(call);
    yield this.#usage(end);
    if (end.ending !== 'stop' && !this.#hasText && this.#calls.length === 0) throw this.#failure(end.ending);
  }

  *#piece(piece: Piece): Generator<ModelEvent> {
    switch (piece.type) {
      case 'text': {
        const { text, opaque } = piece;
        this.#hasText ||= /\S/.test(text);
        if (text || opaque) yield { type: 'text', text, ...(opaque && { opaque }) };
        return;
      }
      case 'thought':
        this.#thought.text += piece.text;
        Object.assign(this.#thought.fields, piece.fields);
        if (piece.isLast) yield* this.#endThought();
        return;
      case 'calling':
        return yield* this.#calling(piece.alias);
      case 'call':
        return yield this.#call(piece);
      case 'error':
        throw piece.error;
      case 'end':
        this.#end = piece;
    }
  }

  /** The namespace is there even when empty, to show which provider may be given this reasoning back. */
  *#endThought(): Generator<ModelEvent> {
    const { text, fields } = this.#thought;
    this.#thought = { text: '', fields: {} };
    if (!text && Object.keys(fields).length === 0) return;
    yield { type: 'reasoning', text, opaque: { [this.#namespace]: fields } };
  }

  /** A call that will be refused leaves no silence, and so is not announced. */
  *#calling(alias: string): Generator<ModelEvent> {
    const tool = this.#tools.get(alias)?.original.name;
    if (tool && this.#prompt.toolChoice === 'auto') yield { type: 'calling', tool };
  }

  #call({ id, alias, arguments: given, opaque }: WrittenCall): CallPart {
    checkCallCount(this.#calls.length + 1);
    const earlier = this.#prompt.messages
      .flatMap((message) => (message.role === 'assistant' ? message.parts : []))
      .filter((part) => part.type === 'call')
      .concat(this.#calls);
    const shown = this.#tools.get(alias);
    const originalNames = new Map([...(shown?.renamed ?? [])].map(([name, legal]) => [legal, name]));
    const fault = this.#prompt.toolChoice === 'none' ? FORBIDDEN : !given && UNREADABLE;
    const call: CallPart = {
      type: 'call',
      id: id && earlier.every((other) => other.id !== id) ? id : `call_${randomUUID().replaceAll('-', '')}`,
      tool:
        shown?.original.name ??
        earlier.find(({ tool }) => toolAlias(tool) === alias)?.tool ??
        (alias || 'unnamed'),
      arguments: renameKeys(given ?? {}, originalNames),
      ...(fault && { fault }),
      ...(opaque && { opaque }),
    };
    this.#calls.push(call);
    return call;
  }

  /** Caps on spending count these, so what a server leaves out is estimated. */
  #usage({ inputTokens, outputTokens }: End): ModelEvent {
    if (inputTokens && inputTokens > 0) {
      return { type: 'usage', inputTokens, outputTokens: Math.max(outputTokens ?? 0, 0) };
    }
    const { system, messages, tools } = this.#prompt;
    return {
      type: 'usage',
      inputTokens: tokensIn(system) + tokensOf(messages) + tokensOf(tools),
      outputTokens: tokensIn(this.#written) + tokensOf([{ role: 'assistant', parts: this.#calls }]),
    };
  }

  /** One that quotes the provider is thrown as its errors are, to be diagnosed and cleaned with them. */
  #failure(ending: Exclude<Ending, 'stop'>): Error {
    switch (ending) {
      case 'filter':
        return new CompereError('refused', `The content filter of ${this.#name} blocked the reply.`, {
          remedy: 'Ask in another way.',
        });
      case 'length':
        return new CompereError('failed', `${this.#name} ran out of tokens before it said anything.`, {
          remedy: 'Raise max_llm_tokens, or choose a model that thinks less.',
        });
      case 'context':
        return new Error('The context window is full');
      default:
        return new Error(`The reply ended early${this.#end?.reason ? `: ${this.#end.reason}` : ''}`);
    }
  }
}
