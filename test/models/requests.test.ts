import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, vi } from 'vitest';
import { CompereError, explain } from '../../src/base/errors.ts';
import { FakeClock } from '../support/fake-clock.ts';
import {
  answered,
  CHOICES,
  chatReply,
  chunk,
  KEY,
  open,
  refusal,
  sse,
  textOf,
  tool,
  user,
} from './support.ts';

async function requestOf(choice, prompt?) {
  const { ask, requests } = await open(choice, () => refusal(401, 'Only the request matters'));
  await expect(ask(prompt)).rejects.toMatchObject({ code: 'unauthorized' });
  return requests[0];
}

it('tells the time beside each turn at which it has changed, and never rewrites what came before', async () => {
  const { ask, requests } = await open(CHOICES.compatible, () => chatReply());
  const turn = (text, time) => [
    { ...user(text), time },
    { role: 'assistant', parts: [{ type: 'text', text: 'Yes.' }] },
  ];
  const messages = [...turn('One', 'noon'), ...turn('Two', 'noon'), ...turn('Three', 'dusk')];
  for (const length of [3, 5]) await ask({ messages: messages.slice(0, length) });
  const [earlier, later] = requests.map(({ body }) => body.messages);
  expect(later.slice(0, earlier.length)).toEqual(earlier);
  expect(
    later.filter(({ role }) => role === 'user').map(({ content }) => content.replace(/^\[.*?\] /, '')),
  ).toEqual(['It is now noon.\n\nOne', 'Two', 'It is now dusk.\n\nThree']);
});

describe('settings', () => {
  it.each([
    ['openai', 'gpt-5-mini', { reasoning: { effort: 'minimal' } }],
    ['openai', 'gpt-5.2', { reasoning: { effort: 'none' } }],
    ['openai', 'o4-mini', { reasoning: { effort: 'low' } }],
    ['anthropic', 'claude-sonnet-5', { thinking: { type: 'disabled' } }],
    [
      'bedrock',
      'us.anthropic.claude-sonnet-5',
      { additionalModelRequestFields: { thinking: { type: 'disabled' } } },
    ],
    ['anthropic', 'claude-sonnet-5-5', { thinking: { type: 'between_tools' } }],
    [
      'bedrock',
      'us.anthropic.claude-sonnet-5-5',
      { additionalModelRequestFields: { thinking: { type: 'between_tools' } } },
    ],
    [
      'bedrock',
      'us.anthropic.claude-opus-5-5',
      { additionalModelRequestFields: { output_config: { effort: 'low' } } },
    ],
    ['bedrock', 'openai.gpt-oss-20b-1:0', { additionalModelRequestFields: { reasoning_effort: 'low' } }],
    ['google', 'gemini-2.5-flash', { generationConfig: { thinkingConfig: { thinkingBudget: 0 } } }],
    [
      'google',
      'gemini-3-flash-preview',
      { generationConfig: { thinkingConfig: { thinkingLevel: 'minimal' } } },
    ],
    ['groq', 'openai/gpt-oss-20b', { reasoning_effort: 'low' }],
    ['ollama', 'qwen3:4b', { reasoning_effort: 'none' }],
    ['compatible', 'Qwen3-1.7B.gguf', { chat_template_kwargs: { enable_thinking: false } }],
  ])('%s/%s thinks as little as it can', async (provider, name, expected) => {
    expect((await requestOf({ ...CHOICES[provider], name })).body).toMatchObject(expected);
  });

  it.each(['openai', 'compatible'])(
    'a model that does not think gets no such setting from %s',
    async (provider) => {
      expect((await requestOf({ ...CHOICES[provider], name: 'gpt-4o-mini' })).init.body).not.toMatch(
        /reasoning|think/,
      );
    },
  );

  it('marks the instruction and the last message for caching', async () => {
    const cached = { cache_control: { type: 'ephemeral' } };
    expect((await requestOf(CHOICES.anthropic)).body).toMatchObject({
      system: [cached],
      messages: [{ content: [cached] }],
    });
    const point = { cachePoint: { type: 'default' } };
    expect((await requestOf(CHOICES.bedrock)).body).toMatchObject({
      system: [{}, point],
      messages: [{ content: [{}, point] }],
    });
  });

  it("keeps the cap within a known model's limit", async () => {
    expect((await requestOf({ ...CHOICES.anthropic, maxTokens: 1_000_000 })).body.max_tokens).toBe(64_000);
  });

  it('gives Mistral its short call ids, and a reply after each result', async () => {
    const messages = [
      user('Go'),
      ...answered([{ type: 'call', id: 'call_1', tool: 'a', arguments: {} }]),
      user('And?'),
    ];
    const { body } = await requestOf(
      { ...CHOICES.compatible, name: 'mistral-small' },
      { messages, tools: [tool('a')] },
    );
    expect(body.messages.map(({ role }) => role).join()).toBe('system,user,assistant,tool,assistant,user');
    expect(body.messages[3].tool_call_id).toMatch(/^[a-z\d]{9}$/);
  });

  it('signs Bedrock requests with AWS credentials when there is no key', async () => {
    const aws = { region: 'eu-west-1', accessKeyId: 'AKID', secretAccessKey: KEY, sessionToken: 'token' };
    const { headers } = await requestOf({ ...CHOICES.bedrock, apiKey: undefined, aws });
    expect(headers.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=AKID\/\d+\/eu-west-1\/bedrock/);
    expect(headers['x-amz-security-token']).toBe('token');
  });

  it.each([
    ['azure', undefined, 'https://museum.openai.azure.com/openai/v1/responses'],
    [
      'dated azure',
      undefined,
      'https://museum.openai.azure.com/openai/deployments/desk/chat/completions?api-version=2024-10-21',
    ],
    ['anthropic', 'https://gate.example', 'https://gate.example/v1/messages'],
    ['anthropic', 'https://gate.example/claude/', 'https://gate.example/claude/v1/messages'],
    ['anthropic', 'https://gate.example/claude/v1', 'https://gate.example/claude/v1/messages'],
    ['groq', 'https://gate.example/groq/', 'https://gate.example/groq/openai/v1/chat/completions'],
    ['openai', 'https://gate.example/openai', 'https://gate.example/openai/responses'],
    ...['/', '/openai', '/openai/v1/', '/openai/deployments/desk/chat/completions?api-version=1'].map(
      (path) => [
        'azure',
        `https://hall.openai.azure.com${path}`,
        'https://hall.openai.azure.com/openai/v1/responses',
      ],
    ),
  ])('finds the address of %s from %s', async (provider, baseUrl, address) => {
    expect((await requestOf({ ...CHOICES[provider], baseUrl })).url.href).toBe(address);
  });

  it('refuses a region that is not one', async () => {
    await expect(
      open({ ...CHOICES.bedrock, aws: { region: 'a.example/' } }, chatReply),
    ).rejects.toMatchObject({ code: 'usage' });
  });
});

describe('a setting that is rejected is given up for good', () => {
  it.each([
    ['reasoning_effort', "Unrecognized request argument: 'reasoning_effort'", {}],
    ['stream_options', 'Unknown parameter: stream_options', { max_tokens: 99_999 }],
    ['max_tokens', 'max_tokens is too large: 99999. This model supports at most 4096', {}],
    [
      'max_tokens',
      "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
      { max_completion_tokens: 99_999 },
    ],
  ])('%s: %s', async (field, message, instead) => {
    const choice = { ...CHOICES.ollama, maxTokens: 99_999 };
    const { ask, requests } = await open(choice, ({ body }) =>
      field in body ? refusal(400, message) : chatReply(),
    );
    expect((await Promise.all([ask(), ask()])).map(textOf)).toEqual(['Hi.', 'Hi.']);
    requests.length = 0;
    await ask();
    expect(requests).toMatchObject([{ body: instead }]);
  });

  it('but only for the time being if the context had no room for it', async () => {
    const message = "The maximum context length is 4096 tokens, and 'max_tokens' is too large for it.";
    const { ask, requests } = await open({ ...CHOICES.compatible, maxTokens: 500 }, () =>
      refusal(400, message),
    );
    await expect(ask()).rejects.toThrow(/too long/);
    await expect(ask()).rejects.toThrow(/too long/);
    expect(requests.map(({ body }) => body.max_tokens)).toEqual([500, undefined, 500, undefined]);
  });
});

describe('failures', () => {
  async function onFakeClock(answer) {
    const clock = new FakeClock();
    const times = [];
    const timed = (_, count) => {
      times.push(clock.now());
      return answer(count);
    };
    const { ask } = await open(CHOICES.compatible, timed, clock);
    let outcome;
    ask().then(
      (events) => (outcome = textOf(events)),
      (error) => (outcome = error),
    );
    while (outcome === undefined) await clock.advance(50);
    expect(clock.pending).toBe(0);
    return { outcome, times };
  }

  it('are retried twice before the first output', async () => {
    const { outcome, times } = await onFakeClock(
      (count) => [refusal(500, 'Oops'), sse([]), chatReply()][count - 1],
    );
    expect(outcome).toBe('Hi.');
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(250);
    expect((await onFakeClock(() => refusal(500, 'Oops'))).times).toHaveLength(3);
  });

  it('wait as long as the provider asks, if that is short', async () => {
    const { times } = await onFakeClock((count) =>
      count > 1 ? chatReply() : refusal(429, 'Wait', { 'retry-after': '2' }),
    );
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);
  });

  it('are not retried after it', async () => {
    const { outcome, times } = await onFakeClock(() =>
      sse([chunk({ content: 'We op' }), { error: { message: 'GPU lost' } }]),
    );
    expect(outcome.message).toMatch(/GPU lost/);
    expect(times).toHaveLength(1);
  });

  it('include silence in mid-reply, though not a slow reader', async () => {
    const clock = new FakeClock();
    const { stream } = await open(
      CHOICES.groq,
      () => sse([chunk({ content: 'a' }), chunk({ content: 'b' })], { stayOpen: true }),
      clock,
    );
    const events = stream()[Symbol.asyncIterator]();
    await events.next();
    await clock.advance(600_000);
    expect((await events.next()).value.text).toBe('b');
    const stalled = events.next().catch((error) => error);
    await clock.advance(20_000);
    expect((await stalled).message).toMatch(/sent nothing for 20 seconds/);
  });

  it.each([
    ['length', /max_llm_tokens/],
    ['content_filter', /content filter/],
  ])('include a reply left empty by %s', async (ending, explanation) => {
    expect(explain((await onFakeClock(() => sse([chunk({}, ending)]))).outcome)).toMatch(explanation);
  });

  it('pass unchanged from the injected fetch', async () => {
    const error = new CompereError('refused', 'That address is not allowed.');
    expect((await onFakeClock(() => Promise.reject(error))).outcome).toBe(error);
  });

  it('name a server that is not running', async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const baseUrl = `http://127.0.0.1:${server.address().port}`;
    await once(server.close(), 'close');
    const { ask } = await open({ ...CHOICES.ollama, baseUrl }, ({ url, init }) => fetch(url, init));
    expect(explain(await ask().catch((error) => error))).toMatch(/127\.0\.0\.1.*ECONNREFUSED.*ollama serve/);
  });

  it('end at an abort while waiting to retry', async () => {
    const clock = new FakeClock();
    const controller = new AbortController();
    const { ask, requests } = await open(CHOICES.compatible, () => refusal(500, 'Oops'), clock);
    const outcome = ask({}, controller.signal).catch((error) => error);
    await vi.waitUntil(() => requests[0]?.init.signal.aborted, 10_000);
    controller.abort('interrupted');
    expect(await outcome).toBe('interrupted');
    expect(clock.pending).toBe(0);
  });
});

describe('a compatible server with no model named', () => {
  const nameless = { ...CHOICES.compatible, name: undefined };

  it('uses the first that it lists', async () => {
    const { model, requests } = await open(nameless, () =>
      Response.json({ data: [{ id: 'first' }, { id: 'second' }] }),
    );
    expect(model.name).toBe('compatible/first');
    expect(requests).toMatchObject([
      { url: { pathname: '/v1/models' }, headers: { authorization: `Bearer ${KEY}` } },
    ]);
  });

  it.each([
    [() => Response.json({ data: [] }), /lists no models.*--llm-model/],
    [() => refusal(404, 'Not here'), /ends in \/v1/],
    [() => refusal(401, `Bad ${KEY}`), /not accept the key: "Bad \[key\]"/],
  ])('says what to do when it cannot (%#)', async (answer, explanation) => {
    expect(explain(await open(nameless, answer).catch((error) => error))).toMatch(explanation);
  });
});
