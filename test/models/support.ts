import { crc32 } from 'node:zlib';
import { systemClock } from '../../src/base/clock.ts';
import { collect } from '../../src/base/flow.ts';
import { loadRemoteModel } from '../../src/providers/models/index.ts';

export const KEY = 'secret-key-1234';

/** Each provider with its usual address. Requests never get there: every test supplies the `fetch`. */
export const CHOICES = {
  openai: { provider: 'openai', name: 'gpt-5-mini' },
  azure: { provider: 'azure', name: 'desk', azure: { resourceName: 'museum' } },
  'dated azure': {
    provider: 'azure',
    name: 'desk',
    azure: { resourceName: 'museum', apiVersion: '2024-10-21' },
  },
  anthropic: { provider: 'anthropic', name: 'claude-haiku-4-5' },
  google: { provider: 'google', name: 'gemini-3-flash-preview' },
  groq: { provider: 'groq', name: 'llama-3.3-70b-versatile' },
  bedrock: {
    provider: 'bedrock',
    name: 'us.anthropic.claude-haiku-4-5-20251001-v1:0',
    aws: { region: 'us-east-1' },
  },
  ollama: { provider: 'ollama', name: 'qwen3:4b' },
  compatible: { provider: 'compatible', name: 'local', baseUrl: 'http://127.0.0.1:8080/v1' },
};

export const user = (text) => ({ role: 'user', text });
export const tool = (name, inputSchema = { type: 'object' }) => ({
  name,
  description: 'Does it.',
  inputSchema,
});
export const textOf = (events) => events.map((event) => (event.type === 'text' ? event.text : '')).join('');
export const callsOf = (events) => events.filter(({ type }) => type === 'call');

/** The messages that record a reply and answer each of its calls. */
export function answered(events, text = 'Done.') {
  const results = callsOf(events).map(({ id, tool }) => ({ id, tool, ok: true, text }));
  // Through JSON, as the log stores them.
  const parts = JSON.parse(
    JSON.stringify(events.filter(({ type }) => type !== 'usage' && type !== 'calling')),
  );
  return [{ role: 'assistant', parts }, ...(results.length > 0 ? [{ role: 'tool', results }] : [])];
}

/** Loads a model whose requests are recorded and given to `answer`. */
export async function open(choice, answer, clock = systemClock) {
  const requests = [];
  const warnings = [];
  const fetch = async (url, init) => {
    const headers = Object.fromEntries(new Headers(init.headers));
    const request = { url: new URL(url), headers, body: JSON.parse(init.body ?? 'null'), init };
    requests.push(request);
    return answer(request, requests.length);
  };
  const preconnected = [];
  fetch.preconnect = (address) => preconnected.push(address);
  const context = { fetch, clock, warn: (message) => warnings.push(message) };
  const model = await loadRemoteModel({ origin: 'operator', apiKey: KEY, ...choice }, context);
  const stream = (prompt = {}, signal = new AbortController().signal) =>
    model.generate(
      { system: 'Be brief.', messages: [user('Hello')], tools: [], toolChoice: 'auto', ...prompt },
      signal,
    );
  return {
    model,
    requests,
    warnings,
    preconnected,
    stream,
    ask: (prompt?, signal?) => collect(stream(prompt, signal)),
  };
}

const frame = (event) => Buffer.from(`data: ${JSON.stringify(event)}\n\n`);

/** Server-sent events, a chunk each. With `stayOpen`, the stream then goes silent. */
export function sse(events, { stayOpen = false } = {}) {
  const body = new ReadableStream({
    start(controller) {
      for (const event of events) controller.enqueue(frame(event));
      if (!stayOpen) controller.close();
    },
  });
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
}

export const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
export const chatReply = (content = 'Hi.') => sse([chunk({ content }), chunk({}, 'stop')]);

export function refusal(status, message, headers = {}) {
  const error = { message, type: 'error', code: status, status: 'ERROR' };
  return Response.json({ type: 'error', message, error }, { status, headers });
}

/** AWS's binary framing: two lengths, a checksum, string headers, the payload, and a second checksum. */
export function eventStream(events) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const checked = (...parts) => Buffer.concat([...parts, number(crc32(Buffer.concat(parts)))]);
  const header = (name, value) => [
    name.length,
    ...Buffer.from(name),
    7,
    0,
    value.length,
    ...Buffer.from(value),
  ];
  const frames = events.map(([type, fields]) => {
    const headers = Buffer.from([...header(':message-type', 'event'), ...header(':event-type', type)]);
    const payload = Buffer.from(JSON.stringify(fields));
    const lengths = [16 + headers.length + payload.length, headers.length].map(number);
    return checked(checked(...lengths), headers, payload);
  });
  return new Response(Buffer.concat(frames));
}

/** A clock at the epoch, on which the waits between tries take no time. */
export const hasty = {
  now: () => 0,
  after: (delay, action) => systemClock.after(delay > 2000 ? delay : 0, action),
};
