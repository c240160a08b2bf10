// An MCP server of 2026-07-28 on the official library. It is run as mcp-mock.js is.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { record } from './mcp-mock.js';

const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });

function build(state) {
  const server = new McpServer({ name: 'modern', version: '1' }, { instructions: 'Be brief.' });
  const add = (name, shape, run) => server.registerTool(name, { inputSchema: z.object(shape) }, run);
  const asking =
    (request) =>
    (args, { mcpReq }) =>
      mcpReq.inputResponses?.answer
        ? text(JSON.stringify(mcpReq.inputResponses.answer))
        : inputRequired({ inputRequests: { answer: request(args) } });
  const requestedSchema = {
    type: 'object',
    properties: {
      size: { type: 'string', enum: ['small', 'large'] },
      count: { type: 'integer', default: 1 },
    },
  };

  add('echo', { message: z.string() }, ({ message }) => text(message));
  add(
    'ask',
    { message: z.string().default('Which size?') },
    asking(({ message }) => inputRequired.elicit({ message, requestedSchema })),
  );
  add(
    'link',
    { url: z.string() },
    asking(({ url }) => inputRequired.elicitUrl({ message: 'Pay', url })),
  );
  add('progress', {}, async (_args, { mcpReq }) => {
    for (const progress of [1, 2]) {
      const params = { progressToken: mcpReq._meta.progressToken, progress, total: 2 };
      await mcpReq.notify({ method: 'notifications/progress', params });
    }
    return text('done');
  });
  add('work', { ms: z.number(), ticket: z.string() }, (args) => {
    record(state, { method: 'tools/call', arguments: args });
    return delay(args.ms, text('done'));
  });
  add('hang', {}, async (_args, { mcpReq }) => {
    state.hanging = true;
    await once(mcpReq.signal, 'abort');
    state.hanging = false;
    return text('cancelled');
  });
  add('grow', { name: z.string() }, ({ name }) => {
    state.grown.push(name);
    add(name, {}, () => text(name));
    state.changed?.();
    return text('grown');
  });
  if (state.header) {
    add('route', { region: z.string().meta({ 'x-mcp-header': state.header }) }, ({ region }) => text(region));
  }
  for (const name of state.grown) add(name, {}, () => text(name));
  return server;
}

export async function serveModern(port = 0, journal = undefined) {
  const state = { journal, grown: [], hanging: false, changed: () => handler.notify.toolsChanged() };
  const handler = createMcpHandler(() => build(state), { legacy: 'reject' });
  const server = createServer(toNodeHandler(handler));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    state,
    port: server.address().port,
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    async close() {
      server.close().closeAllConnections();
      await handler.close();
    },
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { port, journal } = JSON.parse(process.argv[2] ?? '{}');
  record({ journal }, { method: 'start' });
  if (port !== undefined) console.log((await serveModern(port, journal)).url);
  else serveStdio(() => build({ journal, grown: [] }), { legacy: 'reject' });
}
