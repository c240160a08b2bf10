import { randomUUID } from 'node:crypto';
import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  SharedV3ProviderMetadata,
} from '@ai-sdk/provider';
import { z } from 'zod';
import { CompereError } from '../../base/errors.ts';
import type { CallPart, ModelEvent, Opaque, Prompt } from '../../reasoning/model.ts';
import { ArgumentText, type WrittenCall } from './arguments.ts';
import { renameKeys, type ShownTools } from './catalogue.ts';
import { CallDelta, ChatCalls, opaqueOf } from './chat-calls.ts';
import { toolAlias } from './names.ts';
import type { Quirks } from './types.ts';

const MOST_CALLS = 128;
const UNREADABLE = 'The arguments were not one whole JSON object, so the tool was not run. Call it again.';
const FORBIDDEN = 'No tool may be called now. Answer in words.';

const ChatChunk = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      delta: z
        .object({
          content: z.string().nullish().catch(undefined),
          tool_calls: z.array(CallDelta).nullish(),
          extra_content: z.unknown().optional(),
        })
        .nullish(),
    }),
  ),
});

/** Turns the SDK's stream for one request into our events. */
export class Round {
  readonly #name: string;
  readonly #prompt: Prompt;
  readonly #tools: ShownTools;
  readonly #quirks: Quirks;
  readonly #chatCalls = new ChatCalls();
  /** Aliases of the calls that have begun and not ended, by id. */
  readonly #begun = new Map<string, string>();
  readonly #calls: CallPart[] = [];
  #reasoning = { text: '', fields: {} };
  #hasText = false;
  /** The chunk in hand was read here, so what the SDK makes of it is ignored. */
  #hasReadChunk = false;
  #chatEnding: LanguageModelV3FinishReason['unified'] | undefined;
  #ending: LanguageModelV3FinishReason | undefined;

  constructor(name: string, prompt: Prompt, tools: ShownTools, quirks: Quirks) {
    this.#name = name;
    this.#prompt = prompt;
    this.#tools = tools;
    this.#quirks = quirks;
  }

  *take(part: LanguageModelV3StreamPart): Generator<ModelEvent> {
    const { namespace, chatCompletions } = this.#quirks;
    switch (part.type) {
      case 'raw':
        return yield* this.#chatChunk(part.rawValue);
      case 'text-delta':
        if (!this.#hasReadChunk) yield* this.#text(part.delta, withoutItemId(part.providerMetadata));
        return;
      case 'text-end':
        return yield* this.#text('', withoutItemId(part.providerMetadata));
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        if (part.type === 'reasoning-delta') this.#reasoning.text += part.delta;
        Object.assign(this.#reasoning.fields, part.providerMetadata?.[namespace]);
        if (part.type === 'reasoning-end') yield* this.#endReasoning();
        return;
      case 'tool-input-start':
        if (chatCompletions || part.providerExecuted) return;
        this.#begun.set(part.id, part.toolName);
        return yield* this.#calling(part.toolName);
      case 'tool-call':
        if (chatCompletions || part.providerExecuted) return;
        this.#begun.delete(part.toolCallId);
        return yield this.#call({
          id: part.toolCallId,
          alias: part.toolName,
          arguments: new ArgumentText(part.input).read(),
          opaque: withoutItemId(part.providerMetadata),
        });
      case 'finish': {
        this.#ending = this.#chatEnding
          ? { unified: this.#chatEnding, raw: this.#chatEnding }
          : part.finishReason;
        const { inputTokens, outputTokens } = part.usage;
        return yield {
          type: 'usage',
          inputTokens: inputTokens.total ?? 0,
          outputTokens: outputTokens.total ?? 0,
        };
      }
      case 'error':
        if (!this.#hasReadChunk) throw part.error;
    }
  }

  /** Throws unless the provider said that the reply was over, and why. */
  *end(): Generator<ModelEvent> {
    const { unified = 'other', raw } = this.#ending ?? {};
    if (unified === 'error' || (unified === 'other' && !raw)) {
      const message = `The reply from ${this.#name} ended early${raw ? ` (${raw})` : ''}.`;
      throw new CompereError('failed', message, { remedy: 'Try again.', retryable: true });
    }
    for (const call of this.#chatCalls.finish(unified === 'length')) yield this.#call(call);
    for (const [id, alias] of this.#begun)
      yield this.#call({ id, alias, arguments: undefined, opaque: undefined });
    if (this.#hasText || this.#calls.length > 0) return;
    if (unified === 'content-filter') {
      throw new CompereError('refused', `The content filter of ${this.#name} blocked the reply.`, {
        remedy: 'Ask in another way.',
      });
    }
    if (unified === 'length') {
      throw new CompereError('failed', `${this.#name} ran out of tokens before it said anything.`, {
        remedy: 'Raise max_llm_tokens, or choose a model that thinks less.',
      });
    }
  }

  *#chatChunk(raw: unknown): Generator<ModelEvent> {
    const { delta, finish_reason: ending } = ChatChunk.safeParse(raw).data?.choices[0] ?? {};
    this.#hasReadChunk = Boolean(delta?.tool_calls?.length || delta?.extra_content);
    if (delta && this.#hasReadChunk) {
      yield* this.#endReasoning();
      yield* this.#text(delta.content ?? '', opaqueOf(delta.extra_content));
      for (const callDelta of delta.tool_calls ?? []) {
        const whole = this.#chatCalls.add(callDelta);
        this.#checkCallCount(this.#chatCalls.count);
        for (const alias of this.#chatCalls.announce((name) => this.#tools.has(name))) {
          yield* this.#calling(alias);
        }
        if (whole) yield this.#call(whole);
      }
    }
    if (ending) this.#chatEnding = CHAT_ENDINGS.get(ending) ?? 'stop';
  }

  *#text(text: string, opaque: Opaque | undefined): Generator<ModelEvent> {
    this.#hasText ||= text !== '';
    if (text || opaque) yield { type: 'text', text, ...(opaque && { opaque }) };
  }

  /** The namespace is there even when empty, to show which provider may be given this reasoning back. */
  *#endReasoning(): Generator<ModelEvent> {
    const { text, fields } = this.#reasoning;
    this.#reasoning = { text: '', fields: {} };
    if (!text && Object.keys(fields).length === 0) return;
    yield { type: 'reasoning', text, opaque: { [this.#quirks.namespace]: fields } };
  }

  /** A call that will be refused leaves no silence, and so is not announced. */
  *#calling(alias: string): Generator<ModelEvent> {
    const tool = this.#tools.get(alias)?.original.name;
    if (tool && this.#prompt.toolChoice === 'auto') yield { type: 'calling', tool };
  }

  #call({ id, alias, arguments: given, opaque }: WrittenCall): CallPart {
    this.#checkCallCount(this.#calls.length + 1);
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

  #checkCallCount(count: number): void {
    if (count <= MOST_CALLS) return;
    throw new CompereError('failed', `${this.#name} made more than ${MOST_CALLS} calls at once.`, {
      remedy: 'Ask for less at a time.',
    });
  }
}

const CHAT_ENDINGS = new Map<string, LanguageModelV3FinishReason['unified']>([
  ['length', 'length'],
  ['content_filter', 'content-filter'],
  ['error', 'error'],
]);

/** An OpenAI item id binds text or a call to stored reasoning, and nothing is stored. */
function withoutItemId(metadata: SharedV3ProviderMetadata | undefined): Opaque | undefined {
  const kept = Object.entries(metadata ?? {}).flatMap(([namespace, { itemId: _, ...fields }]) =>
    Object.keys(fields).length > 0 ? [[namespace, fields]] : [],
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
