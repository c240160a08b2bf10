// What the providers' own documents and clients say that they send and take.
import { describe, expect, it } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import {
  answered,
  CHOICES,
  chatReply,
  chunk,
  eventStream,
  hasty,
  open,
  refusal,
  sse,
  textOf,
  tool,
  user,
} from './support.ts';

/** How a model ends when it is given this answer every time, and how often it asked. */
async function outcome(provider: string, answer) {
  const { ask, requests } = await open(CHOICES[provider], answer, hasty);
  return [await ask({ tools: [tool('a')] }).then(textOf, explain), requests.length];
}
const failing = (status, error) => () => Response.json({ error }, { status });

describe('retries', () => {
  const retryInfo = (retryDelay) => ({
    code: 429,
    message: 'Quota',
    status: 'RESOURCE_EXHAUSTED',
    details: [{ retryDelay }],
  });
  it.each([
    ['a lock', 'openai', () => refusal(409, 'Busy'), 3],
    ['a failed model', 'bedrock', () => refusal(424, 'Model error'), 3],
    ['overload', 'anthropic', () => refusal(529, 'Overloaded'), 3],
    ['a server that says not to', 'anthropic', () => refusal(500, 'No', { 'x-should-retry': 'false' }), 1],
    ['a late date', 'groq', () => refusal(429, 'Wait', { 'retry-after': new Date(60_000).toUTCString() }), 1],
    ['a near date', 'groq', () => refusal(429, 'Wait', { 'retry-after': new Date(1000).toUTCString() }), 3],
    ['a long wait in milliseconds', 'azure', () => refusal(429, 'Wait', { 'retry-after-ms': '9000' }), 1],
    ['a long wait in the body', 'google', failing(429, retryInfo('38s')), 1],
    ['a short wait in the body', 'google', failing(429, retryInfo('1.5s')), 3],
  ])('%s at %s', async (_, provider, answer, tries) => {
    expect((await outcome(provider, answer))[1]).toBe(tries);
  });
});

describe('errors', () => {
  const tooLarge = 'Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 6294';
  const stopped = (stopReason) => () => eventStream([['messageStop', { stopReason }]]);
  const claudeStopped = (stop_reason) => () =>
    sse([
      { type: 'message_start', message: { usage: { input_tokens: 1 } } },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 0 } },
      { type: 'message_stop' },
    ]);
  it.each([
    ['groq', failing(413, { message: tooLarge, code: 'rate_limit_exceeded' }), /Lower context_tokens/, 1],
    ['groq', () => sse([{ ...chunk({}, 'stop'), x_groq: { error: 'over_capacity' } }]), /over_capacity/, 3],
    [
      'dated azure',
      failing(400, { message: 'Filtered', code: 'content_filter' }),
      /content filter.*another way/,
      1,
    ],
    ['bedrock', stopped('malformed_tool_use'), /ended early: malformed_tool_use/, 3],
    ['bedrock', stopped('model_context_window_exceeded'), /too long/, 1],
    ['bedrock', stopped('guardrail_intervened'), /content filter/, 1],
    ['anthropic', claudeStopped('model_context_window_exceeded'), /too long/, 1],
    ['anthropic', claudeStopped('refusal'), /content filter/, 1],
    [
      'google',
      () => sse([{ candidates: [{ finishReason: 'UNEXPECTED_TOOL_CALL' }] }]),
      /UNEXPECTED_TOOL_CALL/,
      3,
    ],
    ['google', () => sse([{ promptFeedback: { blockReason: 'SAFETY' } }]), /content filter/, 1],
    ['compatible', () => Response.json({ error: 'Unexpected endpoint or method.' }), /not found.*address/, 1],
    ['compatible', () => new Response('<html>Welcome</html>'), /not a Chat Completions reply/, 3],
    ['compatible', () => sse([chunk({ content: 'We op' }, 'abort')]), /ended early: abort/, 1],
    [
      'compatible',
      () => new Response('error: {"code":400,"message":"exceeds the context size"}\n\ndata: [DONE]\n\n'),
      /too long.*context_tokens/,
      1,
    ],
  ])('%s: case %#', async (provider, answer, explanation, tries) => {
    expect(await outcome(provider, answer)).toEqual([expect.stringMatching(explanation), tries]);
  });
});

describe('Chat Completions', () => {
  it.each([
    [
      "Azure's filter results",
      () => sse([{ choices: [] }, chunk({ content: 'Hi.' }), { choices: [{ finish_reason: 'stop' }] }]),
    ],
    [
      "Mistral's parts",
      () =>
        sse([
          chunk(
            {
              content: [
                { type: 'thinking', thinking: [] },
                { type: 'text', text: 'Hi.' },
              ],
            },
            'stop',
          ),
        ]),
    ],
    ['a refusal', () => sse([chunk({ content: null, refusal: 'Hi.' }, 'stop')])],
    [
      'comments and empty events',
      () => new Response(`: ping\n\ndata:\n\ndata: ${JSON.stringify(chunk({ content: 'Hi.' }, 'stop'))}`),
    ],
    [
      'a reply that is not streamed',
      () => Response.json({ choices: [{ message: { content: 'Hi.' }, finish_reason: 'stop' }] }),
    ],
  ])('reads %s', async (_, answer) => expect(await outcome('compatible', answer)).toEqual(['Hi.', 1]));

  const usage = { prompt_tokens: 70, completion_tokens: 7 };
  it.each(['groq', 'dated azure', 'ollama'])('counts the tokens of %s', async (provider) => {
    const { ask } = await open(CHOICES[provider], ({ body }) => {
      const counts =
        provider === 'groq' ? { x_groq: { usage } } : body.stream_options?.include_usage && { usage };
      return sse([chunk({ content: 'Hi.' }, 'stop'), { choices: [], ...counts }]);
    });
    expect((await ask()).at(-1)).toEqual({ type: 'usage', inputTokens: 70, outputTokens: 7 });
  });

  it('estimates them for a server that gives none', async () => {
    const { ask } = await open(CHOICES.compatible, () => chatReply('word '.repeat(60)));
    const { inputTokens, outputTokens } = (await ask({ messages: [user('word '.repeat(600))] })).at(-1);
    expect([inputTokens, outputTokens]).toEqual([expect.closeTo(1000, -2), expect.closeTo(100, -2)]);
  });

  it.each(['ollama', 'groq'])('gives %s its reasoning under the name that it reads', async (provider) => {
    const { ask, requests } = await open(CHOICES[provider], () =>
      sse([chunk({ reasoning: 'Hm.' }), chunk({ content: 'Hi.' }, 'stop')]),
    );
    await ask({ messages: [user('One'), ...answered(await ask()), user('Two')] });
    expect(requests[1].body.messages[2]).toEqual({ role: 'assistant', content: 'Hi.', reasoning: 'Hm.' });
  });

  it('tells Ollama in words the limits that it drops from a schema', async () => {
    const { ask, requests } = await open(CHOICES.ollama, () => chatReply());
    await ask({ tools: [tool('a', { properties: { n: { type: 'integer', maximum: 5 } } })] });
    expect(requests[0].body.tools[0].function.parameters.properties.n).toEqual({
      type: 'integer',
      description: '(maximum: 5)',
    });
  });

  it('passes over a listed model that cannot chat', async () => {
    const data = [{ id: 'text-embedding-nomic-embed-text-v1.5' }, { id: 'qwen3-4b' }];
    const { model } = await open({ ...CHOICES.compatible, name: undefined }, () => Response.json({ data }));
    expect(model.name).toBe('compatible/qwen3-4b');
  });
});
