// A server that never parses a call, as one written in Go or Python would not round it.
// It answers with the text of the arguments, and with the same text as its structured content.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const SCHEMA = `{"type":"object","properties":{
  "id":{"type":"integer","minimum":1,"maximum":9223372036854775807},
  "label":{"type":"string"},
  "shop":{"type":"integer","enum":[1111111111111111111,2]}}}`.replace(/\s/g, '');

function answer(line) {
  const { id, method } = JSON.parse(line);
  if (id === undefined) return undefined;
  const args = /"arguments":(\{[^}]*\})/.exec(line)?.[1];
  const result = {
    initialize: '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop"}}',
    'tools/list': `{"tools":[{"name":"find","inputSchema":${SCHEMA}}]}`,
    'tools/call': `{"content":[{"type":"text","text":${JSON.stringify(`Got ${args}`)}}],"structuredContent":${args}}`,
  }[method];
  const outcome = result ? `"result":${result}` : '"error":{"code":-32601,"message":"No such method"}';
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`;
}

/** `kind` is `json`, `stream` or `sse`, which is the transport of 2024. */
export async function serveDigits(kind) {
  let standing;
  const open = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
  const server = createServer(async (request, response) => {
    if (kind === 'sse' && request.method === 'GET')
      return (standing = open(response)).write('event: endpoint\ndata: /post?id=1234567890123456789\n\n');
    const isExpected = request.url === (kind === 'sse' ? '/post?id=1234567890123456789' : '/');
    if (request.method !== 'POST' || !isExpected) return response.writeHead(405).end();
    const reply = answer(await text(request));
    if (reply) standing?.write(`data: ${reply}\n\n`);
    if (!reply || standing) return response.writeHead(202).end();
    if (kind === 'json') return response.writeHead(200, { 'content-type': 'application/json' }).end(reply);
    // The last number arrives in two pieces.
    open(response).write(`data: ${reply.slice(0, -10)}`, () => response.end(`${reply.slice(-10)}\r\n\r\n`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for await (const line of createInterface(process.stdin)) console.log(answer(line) ?? '');
}
