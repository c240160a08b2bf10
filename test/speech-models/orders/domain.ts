import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { z } from 'zod';

export type Fields = Record<string, string | number>;

export interface Order {
  name: string;
  /** What a right call holds. */
  fields: Fields;
  sound(): Promise<Int16Array>;
}

/** An agent's one tool, and spoken requests for it. */
export interface Domain {
  tool: { name: string; description: string; shape: Record<string, z.ZodType>; result: string };
  orders: Order[];
}

/** Serves the tool over MCP until the running test ends, and gives its address. */
export async function serveTool({ name, description, shape, result }: Domain['tool']): Promise<string> {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'shop', version: '1' });
    server.registerTool(name, { description, inputSchema: z.object(shape) }, () => ({
      content: [{ type: 'text', text: result }],
    }));
    return server;
  });
  const http = createServer(toNodeHandler(handler)).listen(0, '127.0.0.1');
  await once(http, 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
}
