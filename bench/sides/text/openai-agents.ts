import {
  Agent,
  type AgentInputItem,
  MCPServerStreamableHttp,
  OpenAIProvider,
  Runner,
  setTracingDisabled,
} from '@openai/agents';
import { INSTRUCTION } from '../../script/lines.ts';
import type { Framework } from './framework.ts';

// Traces would be sent to OpenAI.
setTracingDisabled(true);

export const framework: Framework = async (urls) => {
  const modelProvider = new OpenAIProvider({ apiKey: 'scripted', baseURL: urls.openai, useResponses: false });
  const runner = new Runner({ modelProvider, tracingDisabled: true });
  const server = new MCPServerStreamableHttp({ url: urls.mcp, cacheToolsList: true });
  await server.connect();
  const agent = new Agent({
    name: 'guide',
    model: 'scripted',
    instructions: INSTRUCTION,
    mcpServers: [server],
  });
  return () => {
    let history: AgentInputItem[] = [];
    return async (content) => {
      const result = await runner.run(agent, [...history, { role: 'user', content }], { stream: true });
      let reply = '';
      for await (const text of result.toTextStream()) reply += text;
      await result.completed;
      history = result.history;
      return reply;
    };
  };
};
