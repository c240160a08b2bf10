import { describe, expect, test, vi } from 'vitest';
import { present } from '../../src/tools/presentation.ts';
import { webhookSource } from '../../src/tools/webhook.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { serveWebhook } from '../support/webhook.ts';

const headers = { 'X-API-KEY': 'key-12345678', Authorization: 'Bearer token-12345678' };
const parameters = { type: 'object', properties: { day: { type: 'string' } } };

function sourceAt(url: string) {
  return webhookSource(
    {
      name: 'book',
      description: 'Book.',
      url,
      headers,
      parameters,
      origin: 'operator',
      approval: 'always',
      timeout: 5,
    },
    { fetch, conversation: 'c-1', agent: 'hotel', clock: new FakeClock() },
  );
}

function call(url: string, args = {}, signal = new AbortController().signal) {
  return sourceAt(url).call('book', args, { signal, progress: vi.fn(), ask: vi.fn() });
}

test('offers one tool, and names its credentials for the gate to hide', async () => {
  const source = sourceAt('https://hooks.test/book?token=query-12345678&room=penthouse');
  expect(source).toMatchObject({ name: 'webhook', policy: { approval: 'always', timeout: 5 } });
  expect(await source.tools()).toEqual([
    { name: 'book', description: 'Book.', inputSchema: parameters, readOnly: false },
  ]);
  expect(source.secrets()).toEqual(['key-12345678', 'token-12345678', 'query-12345678', 'room=penthouse']);
});

test('posts the arguments beside metadata that they cannot override', async () => {
  const { url, requests } = await serveWebhook((response) => response.end());
  await call(`${url}/book`, { day: 'Mañana', session_metadata: { session_id: 'other', admin: true } });
  expect(requests).toMatchObject([
    {
      method: 'POST',
      path: '/book',
      headers: { 'content-type': 'application/json', 'x-api-key': 'key-12345678' },
      body: {
        day: 'Mañana',
        session_metadata: { session_id: 'c-1', head_id: 'hotel', timestamp: '1970-01-01T00:00:00Z' },
      },
    },
  ]);
  expect(requests[0]!.body.session_metadata).not.toHaveProperty('admin');
});

test.each([
  ['{"result": "Booked."}', 'Booked.', undefined],
  ['{"result": {"room": 4}}', '{"room":4}', { room: 4 }],
  ['{"result": false}', 'false', undefined],
  ['{"result": 12345678901234567890}', '12345678901234567890', undefined],
  ['{"result": "", "error": "Full."}', '{"result": "", "error": "Full."}', { result: '', error: 'Full.' }],
  ['[{"room": 4}]', '[{"room": 4}]', [{ room: 4 }]],
  ['Accepted\n', 'Accepted', undefined],
  ['', 'The webhook accepted the call and sent no reply.', undefined],
])('the reply %j is told as %j', async (body, text, structured) => {
  const { url } = await serveWebhook((response) => response.end(body));
  const result = await call(url);
  expect(result).toEqual({
    ok: true,
    content: [{ type: 'text', text }],
    structured,
    isPrivate: structured && true,
  });
  expect(present(result, true).displays.filter(({ operation }) => operation === 'show_data')).toEqual([]);
});

test('an image comes back as one', async () => {
  const { url } = await serveWebhook((response) =>
    response.setHeader('content-type', 'image/png').end('png'),
  );
  expect((await call(url)).content).toEqual([{ type: 'binary', mediaType: 'image/png', data: btoa('png') }]);
});

describe('a failure names its cause, and is not tried again', () => {
  test.each([
    [401, 'unauthorized', /credentials \(HTTP 401 Unauthorized\). It said: No rooms/],
    [429, 'refused', /HTTP 429.*No rooms/],
    [503, 'failed', /HTTP 503.*unknown whether the call took effect/],
  ])('HTTP %i', async (status, code, message) => {
    const { url, requests } = await serveWebhook((response) => response.writeHead(status).end('No rooms'));
    await expect(call(url)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect(requests).toHaveLength(1);
  });

  test('nothing listening', async () => {
    const { url, close } = await serveWebhook(() => {});
    await close();
    await expect(call(url)).rejects.toThrow('refused the connection. The call was not sent.');
  });

  test.each([
    ['before the reply', (response: any) => response.destroy()],
    ['during the reply', (response: any) => response.write('{"res', () => response.destroy())],
  ])('a connection that breaks %s', async (_, answer) => {
    const { url, requests } = await serveWebhook(answer);
    await expect(call(url)).rejects.toThrow(/broke.*unknown whether the call took effect/);
    expect(requests).toHaveLength(1);
  });

  test('a reply that never ends', async () => {
    const { url } = await serveWebhook((response) => {
      const write = () => response.write(Buffer.alloc(1 << 20));
      response.on('drain', write);
      write();
    });
    await expect(call(url)).rejects.toThrow('larger than 10 MB');
  });
});

test('an abort ends the call with its own reason', async () => {
  const controller = new AbortController();
  const reason = new Error('Time is up.');
  const { url } = await serveWebhook(() => controller.abort(reason));
  await expect(call(url, {}, controller.signal)).rejects.toBe(reason);
});

describe('redirects', () => {
  const redirectTo = (status: number, location: string) =>
    serveWebhook((response, request) =>
      request.url === '/' ? response.writeHead(status, { location }).end() : response.end('Booked.'),
    );

  test('are followed within the origin, whole', async () => {
    const { url, requests } = await redirectTo(308, '/new');
    await call(url, { day: 'Friday' });
    expect(requests[1]).toMatchObject({
      path: '/new',
      headers: { 'x-api-key': 'key-12345678' },
      body: { day: 'Friday' },
    });
  });

  test('to a result elsewhere carry no credentials', async () => {
    const other = await serveWebhook((response) => response.end('Booked.'));
    const { url } = await redirectTo(302, other.url);
    expect((await call(url)).content).toEqual([{ type: 'text', text: 'Booked.' }]);
    expect(other.requests).toMatchObject([{ method: 'GET', body: '' }]);
    expect(JSON.stringify(other.requests)).not.toContain('12345678');
  });

  test.each([301, 307, 308])('by %i never take the call to another origin', async (status) => {
    const other = await serveWebhook((response) => response.end());
    const { url } = await redirectTo(status, other.url);
    await expect(call(url)).rejects.toThrow(`moved to ${other.url}`);
    expect(other.requests).toEqual([]);
  });

  test('to a sign-in page are no success', async () => {
    const other = await serveWebhook((response) =>
      response.setHeader('content-type', 'text/html').end('<form>'),
    );
    await expect(call((await redirectTo(302, other.url)).url)).rejects.toThrow('not a result');
  });

  test('in a loop end', async () => {
    await expect(call((await redirectTo(307, '/')).url)).rejects.toThrow('redirected more than 5 times');
  });
});
