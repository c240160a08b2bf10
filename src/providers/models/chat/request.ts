import type { LanguageModelV3Message, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { JsonObject } from '../../../base/json.ts';
import type { Quirks, WireRequest } from '../types.ts';

type AssistantMessage = Extract<LanguageModelV3Message, { role: 'assistant' }>;

/** The body of a Chat Completions request. */
export function chatRequest(model: string, { messages, tools, mayCall, quirks }: WireRequest): JsonObject {
  const functions = tools.map(({ name, description, inputSchema: parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  return {
    model,
    stream: true,
    messages: messages.flatMap((message) => chatMessages(message, quirks)),
    ...(tools.length > 0 && { tools: functions, tool_choice: mayCall ? undefined : 'none' }),
    ...(quirks.asksForUsage && { stream_options: { include_usage: true } }),
    [quirks.capField ?? 'max_tokens']: quirks.cap,
    ...quirks.leastThinking,
  };
}

function chatMessages(message: LanguageModelV3Message, quirks: Quirks): JsonObject[] {
  switch (message.role) {
    case 'system':
      return [{ role: 'system', content: message.content }];
    case 'user':
      return [{ role: 'user', content: textOf(message.content, 'text') }];
    case 'assistant':
      return [assistantMessage(message, quirks)];
    case 'tool':
      return message.content.flatMap((part) =>
        part.type === 'tool-result' && 'value' in part.output
          ? { role: 'tool', tool_call_id: part.toolCallId, content: part.output.value }
          : [],
      );
  }
}

function assistantMessage({ content }: AssistantMessage, { namespace, takesExtras }: Quirks): JsonObject {
  const extras = (part?: { providerOptions?: SharedV3ProviderOptions }) =>
    takesExtras ? part?.providerOptions?.openaiCompatible : undefined;
  const calls = content
    .filter((part) => part.type === 'tool-call')
    .map((call) => ({
      id: call.toolCallId,
      type: 'function',
      function: { name: call.toolName, arguments: JSON.stringify(call.input) },
      ...extras(call),
    }));
  // Servers differ in their name for reasoning, and read it only under the one that they wrote it in.
  const field = content.findLast(({ type }) => type === 'reasoning')?.providerOptions?.[namespace]?.field;
  return {
    role: 'assistant',
    content: textOf(content, 'text') || null,
    ...(typeof field === 'string' && { [field]: textOf(content, 'reasoning') }),
    ...(calls.length > 0 && { tool_calls: calls }),
    ...extras(content.findLast((part) => part.type === 'text' && extras(part))),
  };
}

function textOf(parts: { type: string; text?: string }[], wanted: 'text' | 'reasoning'): string {
  return parts.map(({ type, text }) => (type === wanted ? text : '')).join('');
}
