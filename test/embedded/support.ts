import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { collect } from '../../src/base/flow.ts';
import { packageFile } from '../../src/base/package.ts';
import type { CallPart, Message, Model, OfferedTool, Prompt } from '../../src/reasoning/model.ts';
import { systemPrompt } from '../../src/reasoning/system-prompt.ts';

export const never = new AbortController().signal;

/** The definitions that a real stdio server gives. */
async function toolsOf(server: string, script: string): Promise<OfferedTool[]> {
  const client = new Client({ name: 'test', version: '1' });
  const command = { command: process.execPath, args: [packageFile(script)] };
  await client.connect(new StdioClientTransport({ ...command, stderr: 'ignore' }));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.map(({ name, description = '', inputSchema, annotations }) => ({
    readOnly: annotations?.readOnlyHint === true,
    name: `${server}/${name}`,
    description,
    inputSchema,
  }));
}

export async function demoTools(): Promise<OfferedTool[]> {
  const lists = ['video', 'calculator'].map((name) => toolsOf(name, `examples/servers/${name}/server.js`));
  return (await Promise.all(lists)).flat();
}

/** A prompt as the default agent would send it. */
export function promptOf(tools: OfferedTool[], ...messages: Message[]): Prompt {
  const instruction = 'You are Maya, a friendly and helpful presenter.';
  const system = systemPrompt({ instruction }, { tools, instructions: [], unavailable: [] }, 1000);
  return { system, tools, messages, toolChoice: 'auto' };
}

export const user = (text: string): Message => ({ role: 'user', text });
export const said = (text: string): Message => ({ role: 'assistant', parts: [{ type: 'text', text }] });

/** A call and its result. */
export function called(tool: string, values: CallPart['arguments'], text: string, ok = true): Message[] {
  return [
    { role: 'assistant', parts: [{ type: 'call', id: '1', tool, arguments: values }] },
    { role: 'tool', results: [{ id: '1', tool, ok, text }] },
  ];
}

export async function ask(model: Pick<Model, 'generate'>, prompt: Prompt) {
  const events = await collect(model.generate(prompt, never));
  const pieces = events.filter((event) => event.type === 'text').map(({ text }) => text);
  const call = events.find((event) => event.type === 'call');
  return { pieces, text: pieces.join(''), call, usage: events.find((event) => event.type === 'usage')! };
}

export const TEXT = { type: 'string' };

/** A tool whose fields are all required. */
export function tool(name: string, fields: Record<string, object>, readOnly = false, description = '') {
  return { name, description, readOnly, inputSchema: { properties: fields, required: Object.keys(fields) } };
}
