import type {
  LanguageModelV3,
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  SharedV3ProviderMetadata,
} from '@ai-sdk/provider';
import { until } from '../../base/abort.ts';
import type { Opaque } from '../../reasoning/model.ts';
import { ArgumentText } from './arguments.ts';
import { chunksOf } from './streams.ts';
import type { Ending, Piece, Wire } from './types.ts';

/** Speaks a provider's own API, through the low-level stream of its AI SDK package. */
export function sdkWire(load: () => Promise<LanguageModelV3>): Wire {
  return async function* ({ messages, tools, mayCall, quirks }, abortSignal) {
    const { namespace, options, leastThinking, cap } = quirks;
    const model = await until(load(), abortSignal);
    const started = model.doStream({
      abortSignal,
      prompt: messages,
      tools: tools.length > 0 ? tools : undefined,
      toolChoice: tools.length > 0 && !mayCall ? { type: 'none' } : undefined,
      maxOutputTokens: cap,
      providerOptions: { [namespace]: { ...options, ...leastThinking } },
    });
    const { stream } = await until(Promise.resolve(started), abortSignal);
    const unfinished = new Map<string, string>();
    for await (const part of chunksOf(stream, abortSignal)) yield piecesOf(part, namespace, unfinished);
  };
}

/** `unfinished` holds the aliases of the calls that have begun and not ended, by id. */
function piecesOf(
  part: LanguageModelV3StreamPart,
  namespace: string,
  unfinished: Map<string, string>,
): Piece[] {
  switch (part.type) {
    case 'text-delta':
    case 'text-end':
      return [{ type: 'text', text: 'delta' in part ? part.delta : '', opaque: opaqueOf(part) }];
    case 'reasoning-start':
    case 'reasoning-delta':
    case 'reasoning-end': {
      const text = 'delta' in part ? part.delta : '';
      const fields = part.providerMetadata?.[namespace];
      return [{ type: 'thought', text, fields, isLast: part.type === 'reasoning-end' }];
    }
    case 'tool-input-start':
      if (part.providerExecuted) return [];
      unfinished.set(part.id, part.toolName);
      return [{ type: 'calling', alias: part.toolName }];
    case 'tool-call': {
      if (part.providerExecuted) return [];
      const { toolCallId: id, toolName: alias, input } = part;
      unfinished.delete(id);
      return [{ type: 'call', id, alias, arguments: new ArgumentText(input).read(), opaque: opaqueOf(part) }];
    }
    case 'finish': {
      const { finishReason, usage } = part;
      const lastCalls = [...unfinished].map(([id, alias]) => ({ id, alias }));
      const tokens = { inputTokens: usage.inputTokens.total, outputTokens: usage.outputTokens.total };
      return [
        { type: 'end', ending: endingOf(finishReason), reason: finishReason.raw, lastCalls, ...tokens },
      ];
    }
    case 'error':
      return [part];
    default:
      return [];
  }
}

function endingOf({ unified, raw }: LanguageModelV3FinishReason): Ending {
  // Anthropic's package takes the first for the cap on a reply, and Bedrock's knows neither.
  if (raw === 'model_context_window_exceeded') return 'context';
  if (raw === 'refusal' || unified === 'content-filter') return 'filter';
  if (unified === 'stop' || unified === 'tool-calls') return 'stop';
  if (unified === 'length') return 'length';
  return unified === 'other' && raw ? 'other' : 'broken';
}

/** An OpenAI item id binds text or a call to stored reasoning, and nothing is stored. */
function opaqueOf({ providerMetadata }: { providerMetadata?: SharedV3ProviderMetadata }): Opaque | undefined {
  const kept = Object.entries(providerMetadata ?? {}).flatMap(([namespace, { itemId: _, ...fields }]) =>
    Object.keys(fields).length > 0 ? [[namespace, fields]] : [],
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
