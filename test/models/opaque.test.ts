import { expect, it } from 'vitest';
import { answered, CHOICES, chunk, eventStream, open, refusal, sse, tool, user } from './support.ts';

const tools = [tool('lamp/dim')];

/** The body of the request that follows a reply made of these events. */
async function nextRequest(choice, events, encode = sse) {
  const { ask, requests } = await open(choice, () => encode(events));
  await ask({ tools, messages: [user('Dim it'), ...answered(await ask({ tools })), user('Thanks')] });
  return requests[1].body;
}

it('Gemini gets its thought signatures back, on text and on calls', async () => {
  const parts = [
    { text: 'Dimming.', thoughtSignature: 'on-text' },
    { functionCall: { name: 'lamp__dim', args: { to: 2 } }, thoughtSignature: 'on-call' },
    { functionCall: { name: 'lamp__dim', args: { to: 3 } } },
  ];
  const body = await nextRequest(CHOICES.google, [
    { candidates: [{ content: { parts }, finishReason: 'STOP' }] },
  ]);
  expect(body.contents[1].parts).toMatchObject(parts);
  expect(body.contents[1].parts[2].thoughtSignature).toBeUndefined();
});

it('a Gemini signature that follows the text comes as empty text', async () => {
  const said = (part, finishReason?) => ({ candidates: [{ content: { parts: [part] }, finishReason }] });
  const { ask } = await open(CHOICES.google, () =>
    sse([said({ text: 'Hi.' }), said({ text: '', thoughtSignature: 's' }, 'STOP')]),
  );
  expect((await ask())[1]).toEqual({ type: 'text', text: '', opaque: { google: { thoughtSignature: 's' } } });
});

it('Gemini gets them back through its compatible endpoint too', async () => {
  const signed = (thought_signature) => ({ extra_content: { google: { thought_signature } } });
  const call = {
    id: 'x',
    type: 'function',
    function: { name: 'lamp__dim', arguments: '{"to":2}' },
    ...signed('on-call'),
  };
  const body = await nextRequest({ ...CHOICES.compatible, name: 'gemini-3-flash-preview' }, [
    chunk({ content: 'Dimming.', ...signed('on-text') }),
    chunk({ tool_calls: [call] }, 'stop'),
  ]);
  expect(body.messages[2]).toEqual({
    role: 'assistant',
    content: 'Dimming.',
    tool_calls: [call],
    ...signed('on-text'),
  });
});

it('a compatible server gets its own reasoning back', async () => {
  const body = await nextRequest(CHOICES.compatible, [
    chunk({ reasoning_content: 'Too ' }),
    chunk({ reasoning_content: 'bright.' }),
    chunk(
      { tool_calls: [{ index: 0, id: 'x', function: { name: 'lamp__dim', arguments: '{"to":2}' } }] },
      'tool_calls',
    ),
  ]);
  expect(body.messages[2]).toMatchObject({ content: null, reasoning_content: 'Too bright.' });
});

it('Anthropic gets signed and redacted thinking back', async () => {
  const block = (index, content_block, ...deltas) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  const body = await nextRequest(CHOICES.anthropic, [
    { type: 'message_start', message: { usage: { input_tokens: 1 } } },
    ...block(
      0,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: 'Bright. ' },
      { type: 'signature_delta', signature: 's' },
    ),
    ...block(1, { type: 'redacted_thinking', data: 'hidden' }),
    ...block(
      2,
      { type: 'tool_use', id: 'x', name: 'lamp__dim', input: {} },
      { type: 'input_json_delta', partial_json: '{"to":2}' },
    ),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ]);
  expect(body.messages[1].content).toEqual([
    { type: 'thinking', thinking: 'Bright. ', signature: 's' },
    { type: 'redacted_thinking', data: 'hidden' },
    { type: 'tool_use', id: 'x', name: 'lamp__dim', input: { to: 2 } },
  ]);
});

it.each(['openai', 'azure'])('%s stores nothing, and gets its encrypted reasoning back', async (provider) => {
  const item = (output_index, begun, done) => [
    { type: 'response.output_item.added', output_index, item: begun },
    { type: 'response.output_item.done', output_index, item: { ...begun, ...done } },
  ];
  const call = { type: 'function_call', call_id: 'x', name: 'lamp__dim', arguments: '{"to":2}' };
  const body = await nextRequest({ ...CHOICES[provider], name: 'gpt-5-mini' }, [
    ...item(0, { type: 'reasoning', id: 'rs_1' }, { encrypted_content: 'sealed' }),
    ...item(1, { ...call, id: 'fc_1' }, { status: 'completed' }),
    { type: 'response.completed', response: { usage: { input_tokens: 1, output_tokens: 1 } } },
  ]);
  expect(body).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    tools: [{ strict: false }],
  });
  expect(body.input.slice(2, 4)).toEqual([
    { type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed', summary: [] },
    call,
  ]);
});

it('Bedrock gets signed and redacted reasoning back', async () => {
  const block = (contentBlockIndex, ...deltas) => [
    ...deltas.map((delta) => ['contentBlockDelta', { contentBlockIndex, delta }]),
    ['contentBlockStop', { contentBlockIndex }],
  ];
  const toolUse = { toolUseId: 'x', name: 'lamp__dim' };
  const events = [
    ...block(0, { reasoningContent: { text: 'Bright. ' } }, { reasoningContent: { signature: 's' } }),
    ...block(1, { reasoningContent: { redactedContent: 'hidden' } }),
    ['contentBlockStart', { contentBlockIndex: 2, start: { toolUse } }],
    ...block(2, { toolUse: { input: '{"to":2}' } }),
    ['messageStop', { stopReason: 'tool_use' }],
  ];
  const body = await nextRequest(CHOICES.bedrock, events, eventStream);
  expect(body.messages[1].content).toEqual([
    { reasoningContent: { reasoningText: { text: 'Bright. ', signature: 's' } } },
    { reasoningContent: { redactedContent: 'hidden' } },
    { toolUse: { ...toolUse, input: { to: 2 } } },
  ]);
});

it.each([CHOICES.google, { ...CHOICES.compatible, name: 'gemini-3-flash-preview' }])(
  "Gemini, as $provider, is told that another model's call has no signature",
  async (choice) => {
    const { ask, requests } = await open(choice, () => refusal(401, 'No'));
    const call = { type: 'call', id: 'x', tool: 'lamp/dim', arguments: {} };
    await ask({ tools, messages: [user('Dim it'), ...answered([call])] }).catch(() => {});
    expect(requests[0].init.body).toContain('skip_thought_signature_validator');
  },
);
