import { createMCPClient } from '@ai-sdk/mcp';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { type ModelMessage, stepCountIs, streamText, type ToolSet } from 'ai';
import { INSTRUCTION } from '../../script/lines.ts';
import type { Framework } from './framework.ts';

export const framework: Framework = async (urls) => {
  const model = createOpenAICompatible({ name: 'scripted', baseURL: urls.openai })('scripted');
  const client = await createMCPClient({ transport: { type: 'http', url: urls.mcp } });
  const tools = (await client.tools()) as ToolSet;
  return () => {
    const messages: ModelMessage[] = [];
    return async (content) => {
      messages.push({ role: 'user', content });
      const result = streamText({
        model,
        instructions: INSTRUCTION,
        messages,
        tools,
        stopWhen: stepCountIs(8),
      });
      let reply = '';
      for await (const text of result.textStream) reply += text;
      messages.push(...(await result.responseMessages));
      return reply;
    };
  };
};
