import { LLMock } from '@copilotkit/aimock';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { checkRequest, readRequest } from './strict.ts';
import { answered, CHOICES, callsOf, KEY, open, refusal, sse, textOf, tool, user } from './support.ts';

const mock = new LLMock({ port: 0, chunkSize: 5 });
beforeAll(() => mock.start());
afterAll(() => mock.stop());
afterEach(() => {
  mock.clearFixtures();
  vi.unstubAllEnvs();
});

function strictly(request) {
  checkRequest(request);
  return fetch(`${mock.url}${request.url.pathname}${request.url.search}`, request.init);
}

/** The same response in small pieces. Past `upTo`, if that is given, it goes silent. */
async function trickled(response, upTo?) {
  const bytes = Buffer.from(await response.arrayBuffer());
  const sent = upTo ? bytes.subarray(0, bytes.indexOf(upTo)) : bytes;
  const body = new ReadableStream({
    start(controller) {
      for (let at = 0; at < sent.length; at += 40) controller.enqueue(sent.subarray(at, at + 40));
      if (!upTo) controller.close();
    },
  });
  return new Response(body, response);
}
const reply = (response, options?) => mock.on({ predicate: () => true }, response, options);

const HOSTS = {
  openai: 'api.openai.com',
  azure: 'museum.openai.azure.com',
  anthropic: 'api.anthropic.com',
  google: 'generativelanguage.googleapis.com',
  groq: 'api.groq.com',
  bedrock: 'bedrock-runtime.us-east-1.amazonaws.com',
  ollama: '127.0.0.1:11434',
  compatible: '127.0.0.1:8080',
};
const VARIABLES =
  `OPENAI_API_KEY OPENAI_BASE_URL AZURE_API_KEY AZURE_RESOURCE_NAME ANTHROPIC_API_KEY ANTHROPIC_BASE_URL
  GOOGLE_GENERATIVE_AI_API_KEY GROQ_API_KEY AWS_BEARER_TOKEN_BEDROCK AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY
  AWS_SESSION_TOKEN AWS_REGION AWS_ENDPOINT_URL AWS_ENDPOINT_URL_BEDROCK_RUNTIME`.split(/\s+/);

/** As Pydantic writes it. */
const pack = tool('depot/pack', {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  additionalProperties: false,
  $defs: {
    Box: {
      type: 'object',
      properties: {
        size: { type: 'integer', enum: [1, 2, 3], default: 1 },
        inside: { type: 'array', items: { $ref: '#/$defs/Box' } },
      },
      required: ['size'],
    },
  },
  properties: {
    box: { anyOf: [{ $ref: '#/$defs/Box' }, { type: 'null' }], default: null, title: 'Box' },
    to: { type: 'string', format: 'uri', minLength: 1 },
    tags: { type: 'array' },
  },
  required: ['box'],
});

describe.each(Object.entries(CHOICES))('%s', (_, choice) => {
  it('streams text in pieces, then its usage', async () => {
    reply({ content: 'We open at nine.' });
    const { ask, model } = await open(choice, async (request) => trickled(await strictly(request)));
    const events = await ask();
    expect(model.name).toBe(`${choice.provider}/${choice.name}`);
    expect(textOf(events)).toBe('We open at nine.');
    expect(events.filter(({ type }) => type === 'text').length).toBeGreaterThan(1);
    expect(events.at(-1)).toEqual({
      type: 'usage',
      inputTokens: expect.any(Number),
      outputTokens: expect.any(Number),
    });
  });

  it('calls a tool whose schema has recursive references, and reads the result', async () => {
    const box = { size: 2, inside: [{ size: 1 }] };
    mock.on({ hasToolResult: true }, { content: 'Packed.' });
    reply({ toolCalls: [{ name: 'depot__pack', arguments: { box } }] });
    const { ask, requests, warnings } = await open(choice, strictly);
    const first = await ask({ tools: [pack] });
    expect(callsOf(first)).toMatchObject([{ tool: 'depot/pack', arguments: { box } }]);
    const second = await ask({ tools: [pack], messages: [user('Pack'), ...answered(first, 'Box 17')] });
    expect(textOf(second)).toBe('Packed.');
    expect(requests[1].init.body).toContain('Box 17');
    const { schema } = readRequest(requests[0]).tools[0];
    expect(schema.properties.box.properties.inside.items.required).toEqual(['size']);
    expect(warnings).toEqual([expect.stringContaining('depot/pack')]);
  });

  it('announces each call once, before it is whole', async () => {
    const toolCalls = ['first', 'second'].map((to) => ({ name: 'depot__pack', arguments: { to } }));
    reply({ toolCalls });
    const { ask } = await open(choice, strictly);
    const events = (await ask({ tools: [pack] })).filter(({ tool }) => tool === 'depot/pack');
    expect(events.map(({ type }) => type).sort()).toEqual(['call', 'call', 'calling', 'calling']);
    expect(events[0]).toEqual({ type: 'calling', tool: 'depot/pack' });
    expect(events.at(-1).type).toBe('call');
  });

  it('announces a call without waiting for more of the stream', async () => {
    reply({ toolCalls: [{ name: 'depot__pack', arguments: { to: '#'.repeat(50) } }] });
    // Gemini sends its calls whole, in its last event.
    const upTo = choice.provider === 'google' ? undefined : '#';
    const { stream } = await open(choice, async (request) => trickled(await strictly(request), upTo));
    let first;
    for await (first of stream({ tools: [pack] })) if (first.type !== 'reasoning') break;
    expect(first).toEqual({ type: 'calling', tool: 'depot/pack' });
  });

  it('announces no call that is forbidden', async () => {
    reply({ toolCalls: [{ name: 'depot__pack', arguments: {} }] });
    const events = await (await open(choice, strictly)).ask({ tools: [pack], toolChoice: 'none' });
    expect(events.filter(({ tool }) => tool)).toMatchObject([{ type: 'call', fault: expect.any(String) }]);
  });

  it('preloads by asking for a connection, and makes no request', async () => {
    const { model, requests, preconnected } = await open(choice, strictly);
    await model.preload();
    expect(preconnected.map((address) => new URL(address).host)).toEqual([HOSTS[choice.provider]]);
    expect(requests).toEqual([]);
  });

  it('tells apart parallel calls to tools with awkward names', async () => {
    const long = 'x'.repeat(80);
    const names = [
      'a/shop.find',
      'a/shop_find',
      'b/shop_find',
      `a/${long}1`,
      `a/${long}2`,
      '店/検索',
      '店/予約',
      '9/go',
    ];
    const { ask } = await open(choice, (request) => {
      reply({ toolCalls: readRequest(request).tools.map(({ name }, n) => ({ name, arguments: { n } })) });
      return strictly(request);
    });
    const events = await ask({ tools: names.map((name) => tool(name)) });
    const calls = callsOf(events);
    expect(calls.map((call) => [call.tool, call.arguments, call.fault])).toEqual(
      names.map((name, n) => [name, { n }, undefined]),
    );
    expect(new Set(calls.map(({ id }) => id)).size).toBe(names.length);

    // Tools that have gone keep their aliases, and so are refused under their own names.
    const again = await ask({ tools: [tool('c/other')], messages: [user('Go'), ...answered(events)] });
    expect(callsOf(again).map((call) => call.tool)).toEqual(names);
  });

  it('passes on a call to an unknown tool, for the gate to refuse', async () => {
    reply({ toolCalls: [{ name: 'made_up', arguments: {} }] });
    const { ask } = await open(choice, strictly);
    expect(callsOf(await ask({ tools: [pack] }))).toMatchObject([{ tool: 'made_up', arguments: {} }]);
  });

  const call = { type: 'call', id: `functions.pack:0/${'x'.repeat(80)}`, tool: 'depot/pack', arguments: {} };
  const ragged = [
    { role: 'assistant', parts: [{ type: 'text', text: 'Welcome.' }] },
    user('One'),
    user(' '),
    { role: 'assistant', parts: [{ type: 'reasoning', text: 'Musing', opaque: { elsewhere: {} } }] },
    user('Two \ud83d'),
    ...answered([{ type: 'text', text: '' }, call], ''),
    ...answered([call], 'Box 17'),
    { role: 'note', text: 'The van has come.' },
    { role: 'assistant', parts: [{ type: 'text', text: 'It is here.' }] },
    { role: 'assistant', parts: [{ type: 'text', text: 'Shall I go on? ' }] },
  ];

  it.each([
    ['with tools', { tools: [pack] }],
    ['with none', { tools: [] }],
    ['with calls forbidden', { tools: [pack], toolChoice: 'none' }],
  ])('takes a ragged history, %s', async (_, prompt) => {
    reply({ content: 'Fine.' });
    const { ask, requests } = await open(choice, strictly);
    expect(textOf(await ask({ ...prompt, messages: ragged }))).toBe('Fine.');
    const sent = requests[0].init.body;
    for (const text of ['Welcome.', 'One', 'Two', 'Box 17', 'The van has come.', 'go on?'])
      expect(sent).toContain(text);
    expect(sent).not.toContain('Musing');
    if (prompt.tools.length > 0) expect(readRequest(requests[0]).forbidsCalls).toBe('toolChoice' in prompt);
  });

  it('greets with no history at all', async () => {
    reply({ content: 'Welcome.' });
    expect(textOf(await (await open(choice, strictly)).ask({ system: '', messages: [] }))).toBe('Welcome.');
  });

  it('sends the cap on a reply', async () => {
    reply({ content: 'Hi.' });
    const { ask, requests } = await open({ ...choice, maxTokens: 321 }, strictly);
    await ask();
    expect(requests[0].init.body).toMatch(/"max\w*[tT]okens":321/);
  });

  it('stops at an abort, with its reason, and leaves nothing running', async () => {
    reply({ content: 'word '.repeat(500) }, { latency: 10 });
    const clock = new FakeClock();
    const { stream, requests } = await open(choice, strictly, clock);
    const controller = new AbortController();
    const events = stream({}, controller.signal)[Symbol.asyncIterator]();
    await events.next();
    const next = events.next();
    controller.abort('interrupted');
    await expect(next).rejects.toBe('interrupted');
    expect(requests[0].init.signal.aborted).toBe(true);
    expect(clock.pending).toBe(0);
  });

  it.each([
    [401, `Incorrect API key provided: ${KEY}`, 'unauthorized', /not accept the key.*Check the key/],
    [404, 'No such model', 'refused', /not found.*(Check the model's name|ollama pull)/],
    [429, 'Slow down', 'refused', /rate limit.*Wait/],
    [400, 'prompt is too long: 9 tokens > 8 maximum', 'refused', /too long.*new conversation/],
    [503, 'Overloaded', 'failed', /Overloaded.*Try again/],
  ])('explains a %i without the key', async (status, message, code, explanation) => {
    const { ask, requests } = await open(choice, () => refusal(status, message, { 'retry-after': '30' }));
    const error = await ask().catch((thrown) => thrown);
    expect(error.code).toBe(code);
    expect(explain(error)).toMatch(explanation);
    expect(`${error.stack} ${JSON.stringify(error.cause)}`).not.toContain(KEY);
    expect(requests).toHaveLength(1);
  });

  it('fails when the stream ends early', async () => {
    reply({ content: 'word '.repeat(100) });
    const { ask, requests } = await open(choice, async (request) => {
      const whole = await strictly(request);
      const bytes = await whole.arrayBuffer();
      return new Response(bytes.slice(0, bytes.byteLength / 2), whole);
    });
    await expect(ask()).rejects.toMatchObject({ name: 'CompereError', code: 'failed' });
    expect(requests).toHaveLength(1);
  });

  it('fails when the stream stalls', async () => {
    const clock = new FakeClock();
    const { ask, requests } = await open(choice, () => sse([], { stayOpen: true }), clock);
    const outcome = ask().catch((error) => error);
    await vi.waitUntil(() => requests.length, 10_000);
    await clock.advance(180_000);
    expect(await outcome).toMatchObject({ code: 'timeout' });
    expect(clock.pending).toBe(0);
  });

  it.each([KEY, undefined])('takes nothing from the environment when its key is %s', async (apiKey) => {
    for (const name of VARIABLES) vi.stubEnv(name, 'from-the-environment');
    const { ask, requests } = await open({ ...choice, apiKey }, () => refusal(401, 'No'));
    await expect(ask()).rejects.toMatchObject({ code: 'unauthorized' });
    const [{ url, headers, init }] = requests;
    expect(url.host).toBe(HOSTS[choice.provider]);
    expect(JSON.stringify([url, headers])).not.toContain('from-the-environment');
    expect(JSON.stringify(headers).includes(KEY)).toBe(apiKey === KEY);
    expect(url.href + init.body).not.toContain(KEY);
  });
});
