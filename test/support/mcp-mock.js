// An MCP server of 2025 written on bare JSON-RPC, so that it starts fast and can misbehave to order.
// Run it as `node mcp-mock.js OPTIONS_JSON`. It serves stdio, or HTTP if the options have a `port`.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const SIZE_FORM = {
  type: 'object',
  properties: { size: { type: 'string', enum: ['small', 'large'] }, count: { type: 'integer', default: 1 } },
};
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const tool = (name) => ({ name, description: `Does ${name}.`, inputSchema: { type: 'object' } });

export function record(options, event) {
  if (options.journal) appendFileSync(options.journal, `${JSON.stringify({ pid: process.pid, ...event })}\n`);
}

/** One session. Takes a message and the way to answer it; `announce` reaches the standing stream. */
function createPeer(options, announce) {
  const questions = new Map();
  let count = 0;
  let visited = false;
  const ask = (send, params) =>
    new Promise((resolve) => {
      const id = randomUUID();
      questions.set(id, resolve);
      send({ id, method: 'elicitation/create', params });
    });
  const tools = {
    echo: ({ message }) => text(message),
    count: () => text(++count),
    env: () => text(JSON.stringify(process.env)),
    raw: ({ result }) => result,
    fail: ({ error }) => Promise.reject(error),
    hang: () => new Promise(() => {}),
    work: ({ ms }) => delay(ms, text('done')),
    crash() {
      console.error(`Out of bikes. ${process.env.LAST_WORDS ?? ''}`);
      process.exit(3);
    },
    progress(_args, send, { progressToken }) {
      for (const progress of [1, 2]) {
        send({ method: 'notifications/progress', params: { progressToken, progress, total: 2 } });
      }
      return text('done');
    },
    grow({ name }, send) {
      listed.push(tool(name));
      (options.announceApart ? announce : send)({ method: 'notifications/tools/list_changed' });
      return text('grown');
    },
    async ask({ message = 'Which size?', after = 0, schema = SIZE_FORM }, send) {
      await delay(after);
      return text(JSON.stringify(await ask(send, { message, requestedSchema: schema })));
    },
    link: async ({ url }, send) =>
      text(JSON.stringify(await ask(send, { mode: 'url', message: 'Pay', url, elicitationId: '1' }))),
    gated() {
      if (visited) return text('paid');
      visited = true;
      const elicitations = [
        { mode: 'url', message: 'Pay', url: 'https://shop.example/pay', elicitationId: '1' },
      ];
      return Promise.reject({ code: -32042, message: 'Visit first', data: { elicitations } });
    },
  };
  const listed = options.tools ?? Object.keys(tools).map(tool);
  const methods = {
    initialize: () =>
      options.initialize ?? {
        protocolVersion: options.revision ?? '2025-11-25',
        capabilities: { tools: { listChanged: true }, ...(options.resources && { resources: {} }) },
        serverInfo: { name: 'mock', version: '1' },
        instructions: 'Be brief.',
      },
    ping: () => ({}),
    'tools/list'({ cursor }) {
      if (options.pages)
        return options.pages[cursor ?? 'first'] ?? Promise.reject({ code: -32602, message: 'No page' });
      const from = Number(cursor ?? 0);
      const to = from + (options.pageSize ?? listed.length);
      return { tools: listed.slice(from, to), nextCursor: to < listed.length ? String(to) : undefined };
    },
    'tools/call': ({ name, arguments: args, _meta }, send) =>
      (tools[name] ?? (() => text(name)))(args, send, _meta),
    'resources/list': () => ({ resources: options.resources }),
    'resources/read': ({ uri }) => ({
      contents: [
        { uri, text: `Text of ${uri}` },
        { uri, blob: 'AAEC', mimeType: 'image/png' },
      ],
    }),
  };
  return async ({ id, method, params = {}, result }, send) => {
    record(options, { method, name: params.name, arguments: params.arguments });
    if (!method) return questions.get(id)?.(result);
    if (id === undefined) return;
    if (method === 'server/discover' && options.probe === 'exit') process.exit(1);
    if (method === 'server/discover' && options.probe === 'silence') return;
    if (method === 'server/discover' && options.probe === 'deaf') options.mute = true;
    if (options.mute) return;
    try {
      if (!methods[method])
        throw { code: options.probe === -32602 ? -32602 : -32601, message: 'Unknown method' };
      send({ id, result: await methods[method](params, send) });
    } catch (error) {
      send({ id, error });
    }
  };
}

const encode = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });
const event = (message) => `data: ${encode(message)}\n\n`;
const openStream = (response, headers) =>
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers }).flushHeaders();

/** Streamable HTTP at `path`, or SSE there if `sse` is set. `guard` may answer a request first. */
export async function serveHttp(options = {}) {
  const { path = '/mcp', sse = false, guard, lostStatus = 404 } = options;
  const sessions = new Map();
  const requests = [];
  const startSession = (stream) => {
    const session = { id: randomUUID(), stream };
    session.peer = createPeer(options, (message) => session.stream?.write(event(message)));
    sessions.set(session.id, session);
    return session;
  };

  function serveSse(request, response, url, body) {
    if (request.method === 'GET' && url.pathname === path) {
      openStream(response);
      if (!options.mute) response.write(`event: endpoint\ndata: /post?id=${startSession(response).id}\n\n`);
      return;
    }
    const session = url.pathname === '/post' && sessions.get(url.searchParams.get('id'));
    response.writeHead(session ? 202 : 404).end();
    if (session) session.peer(body, (message) => session.stream.write(event(message)));
  }

  function serveStreamable(request, response, url, body) {
    if (url.pathname !== path) return response.writeHead(404).end('<html>Not found</html>');
    if (body?.method === 'server/discover') {
      if (options.probe === 'silence') return;
      if (options.probe === 'reset') return request.socket.destroy();
      if (options.probe !== -32602) return response.writeHead(options.probe ?? 400).end('Bad request');
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(encode({ id: body.id, error: { code: -32602, message: 'Invalid params' } }));
    }
    const session =
      body?.method === 'initialize' ? startSession() : sessions.get(request.headers['mcp-session-id']);
    if (!session) return response.writeHead(lostStatus).end('No valid session');
    if (request.method === 'GET') return openStream((session.stream = response));
    if (request.method === 'DELETE') return sessions.delete(session.id) && response.end();
    if (body.id === undefined || !body.method) response.writeHead(202).end();
    else openStream(response, { 'mcp-session-id': session.id });
    if (options.resumable && body.method === 'tools/call') response.write('id: 1\nretry: 60000\ndata:\n\n');
    session.peer(body, (message) => response[message.method ? 'write' : 'end'](event(message)));
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://mock');
    const body = request.method === 'POST' ? await json(request).catch(() => ({})) : undefined;
    requests.push({ method: request.method, url: request.url, headers: request.headers, body });
    if (guard?.(request, response, body)) return;
    (sse ? serveSse : serveStreamable)(request, response, url, body);
  });
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const origin = `http://127.0.0.1:${port}`;
  return {
    port,
    origin,
    url: origin + path,
    sessions,
    requests,
    received: (method) => requests.filter(({ body }) => body?.method === method),
    async close() {
      server.close().closeAllConnections();
      await delay(0);
    },
  };
}

async function main(options) {
  record(options, { method: 'start' });
  if (options.helper) {
    const script = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)';
    record(options, {
      method: 'start',
      pid: spawn(process.execPath, ['-e', script], { stdio: 'inherit' }).pid,
    });
  }
  if (options.stubborn) {
    process.on('SIGTERM', () => {});
    setInterval(() => {}, 1000);
  }
  if (options.port !== undefined) return console.log((await serveHttp(options)).url);
  const send = (message) => process.stdout.write(`${options.noise ?? ''}${encode(message)}\n`);
  const peer = createPeer(options, send);
  for await (const line of createInterface(process.stdin)) peer(JSON.parse(line), send);
  if (!options.stubborn) process.exit();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await main(JSON.parse(process.argv[2] ?? '{}'));
