import { expect, test } from 'vitest';
import { chatReply, open, refusal } from './support.ts';

const OPEN_ROUTER = 'https://openrouter.ai/api/v1';

test.each([
  [OPEN_ROUTER, 'openai/gpt-5-mini', { data_collection: 'deny' }],
  [OPEN_ROUTER, 'qwen/qwen3-4b:free', undefined],
  ['http://127.0.0.1:8080/v1', 'local', undefined],
])('%s is told whether %s may train', async (baseUrl, name, provider) => {
  const { ask, requests } = await open({ provider: 'compatible', baseUrl, name }, () => chatReply());
  await ask();
  expect(requests[0].body.provider).toEqual(provider);
});

test('a model that only such providers serve is not tried without the opt-out', async () => {
  const answer = () => refusal(404, 'No endpoints found matching your data policy');
  const { ask, requests } = await open({ provider: 'compatible', baseUrl: OPEN_ROUTER, name: 'a/b' }, answer);
  await expect(ask()).rejects.toThrow('may keep or train');
  expect(requests).toHaveLength(1);
});
