import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A web server on loopback that records what it is sent. */
export async function serveWebhook(answer: (response: ServerResponse, request: IncomingMessage) => unknown) {
  const requests: { method?: string; path?: string; headers: IncomingMessage['headers']; body: any }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({
      method: request.method,
      path: request.url,
      headers: request.headers,
      body: body && JSON.parse(body),
    });
    answer(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    return new Promise<void>((resolve) => server.close(() => resolve()));
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as any).port}`, requests, close };
}
