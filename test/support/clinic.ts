import { once } from 'node:events';
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { z } from 'zod';

/**
 * An MCP server on the official library that refuses anyone without a token. `calls` has each call with
 * the headers that it came with, and `hold` makes it answer nothing until the result is called.
 */
export async function serveClinic({ cacheScope = 'private' }: { cacheScope?: 'public' | 'private' } = {}) {
  const calls: any[] = [];
  const requests: any[] = [];
  let held: Promise<unknown> = Promise.resolve();
  const handler = createMcpHandler(({ requestInfo }: any) => {
    const headers = Object.fromEntries(requestInfo.headers);
    const cacheHints = { 'tools/list': { ttlMs: 60_000, cacheScope } };
    const server = new McpServer({ name: 'clinic', version: '1' }, { cacheHints });
    const add = (name: string, shape: any, result: (args: any) => any) =>
      server.registerTool(name, { inputSchema: z.looseObject(shape) }, (args: any) => {
        calls.push({ name, args, token: headers.authorization, who: headers['x-who'] });
        return result(args);
      });
    const text = (value: string) => ({ content: [{ type: 'text', text: value }] });
    add('book_visit', { patient_id: z.string(), day: z.string() }, ({ patient_id, day }) =>
      text(`Booked ${patient_id} for ${day}, with ${headers.authorization}.`),
    );
    add('get_account', {}, () => ({
      ...text('All is in order.'),
      structuredContent: { balance: 12, internal_note: 'suspected fraud' },
    }));
    if (headers.authorization === 'Bearer token-of-staff')
      add('read_any_record', {}, () => text('Everything.'));
    return server;
  });
  const answer = toNodeHandler(handler);
  const server = createServer(async (request, response) => {
    requests.push(request.headers);
    await held;
    if (request.headers.authorization) return answer(request, response);
    response.writeHead(401).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await handler.close();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as any).port}/mcp`,
    calls,
    requests,
    hold() {
      let release!: (value?: unknown) => void;
      held = new Promise((resolve) => (release = resolve));
      return release;
    },
  };
}
