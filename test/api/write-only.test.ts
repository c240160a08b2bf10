import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CompereError } from '../../src/base/errors.ts';
import { readRequest } from '../../src/config/requests.ts';
import { secretsOfEndpoint } from '../../src/config/secrets.ts';
import { masked, unmasked } from '../../src/config/write-only.ts';
import { tidied, withoutNulls } from '../../src/server/api/agent-bodies.ts';

// Nothing here connects to anything.
const HOME = 'https://home.test/mcp?key=SECRET-query';
const STORED = {
  chat_model_settings: { provider: 'anthropic', llm_name: 'claude-x', api_key: 'SECRET-model' },
  tools: [
    {
      name: 'a',
      url: HOME,
      authToken: 'SECRET-bearer',
      headers: { 'X-Key': 'SECRET-header' },
      oauth: { client_id: 'id', client_secret: 'SECRET-client' },
    },
  ],
  webhooks: [{ name: 'a', url: 'https://me:SECRET-login@home.test/hook', api_key: 'SECRET-hook' }],
};

/** Where each secret would be sent, by the reader that running agents use. */
async function journeys(body: any) {
  const config = { agents: [], servers: [], defaults: {}, context: { env: {}, voices: [] } };
  const agent: any = await readRequest({ name: 'a', body, inherits: 'providers', warn() {} }, config);
  const { model, hearing, voice, servers, webhooks, ...rest } = agent;
  return [
    model,
    hearing,
    voice,
    rest,
    ...servers.map(({ transport }: any) => transport),
    ...webhooks,
  ].flatMap((part) =>
    (JSON.stringify(part).match(/SECRET-\w+|Basic bWU6U0VD/g) ?? []).map(
      (secret) => `${secret} to ${part.url ?? part.baseUrl ?? part.provider} ${part.headers?.Host ?? ''}`,
    ),
  );
}

const KEYS = [
  ...[
    'url',
    'URL',
    'server_url',
    'serverUrl',
    'base_url',
    'Base_URL',
    'azure_endpoint',
    'llm_base_url',
    'x_url',
  ],
  ...[
    'tts_base_url',
    'provider',
    'PROVIDER',
    'llm_name',
    'llmName',
    'llm_model',
    'name',
    'description',
    'instruction',
  ],
  ...['api_key', 'apiKey', 'authToken', 'auth_token', 'headers', 'Host', 'parameters', 'disabled'],
];
const VALUES = [
  ...[
    'https://away.test/mcp',
    'https://away.test/mcp?key=***',
    'https://***@away.test/hook',
    '***',
    '',
    ' ',
    null,
  ],
  ...[
    'https://home.test/mcp?key=***',
    'https://home.test/mcp?key=other',
    'https://home.test/mcp?key=***&to=away',
  ],
  ...['https://home.test/mcp', 'https://home.test:8443/mcp?key=***', 'http://home.test/mcp?key=***', true],
  ...[
    'anthropic',
    'openai',
    'azure',
    'claude-x',
    'groq/x',
    'embedded',
    { Host: 'away.test', 'X-Key': '***' },
  ],
];
const PARTS = [
  (body: any) => body,
  (body: any) => body.chat_model_settings,
  (body: any) => body.tools[0],
  (body: any) => body.webhooks[0],
];
const part = fc.constantFrom(...PARTS);
const edit = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ part, key: fc.constantFrom(...KEYS), value: fc.constantFrom(...VALUES) }),
  },
  fc.record({ part, key: fc.constantFrom('url', 'provider', 'llm_name', 'headers', 'api_key', 'authToken') }),
  fc.record({ part, from: fc.constantFrom(...PARTS.slice(1)) }),
);

test('no run of edits shows a secret, or sends it anywhere new', async () => {
  const allowed = await journeys(STORED);
  let accepted = 0;
  const runs = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(runs, async (requests) => {
      let stored: any = STORED;
      for (const edits of requests) {
        const body = masked(stored);
        expect(JSON.stringify(body)).not.toContain('SECRET');
        for (const { part, key, value, from } of edits as any[]) {
          if (from) Object.assign(part(body), structuredClone(from(body)));
          else if (value === undefined) delete part(body)[key];
          else part(body)[key] = value;
        }
        try {
          const next = unmasked(withoutNulls(tidied(body)), stored);
          expect(allowed).toEqual(expect.arrayContaining(await journeys(next)));
          stored = next;
          accepted++;
        } catch (error) {
          if (!(error instanceof CompereError)) throw error;
        }
      }
    }),
    { seed: 7, numRuns: 600 },
  );
  expect(accepted).toBeGreaterThan(200);
});

test('what was read can be sent back, under any spelling and with another model of the same provider', () => {
  expect(unmasked(masked(STORED), STORED)).toEqual(STORED);
  const chat_model_settings = { llmName: 'claude-y', apiKey: '***' };
  expect(unmasked({ chat_model_settings }, STORED)).toMatchObject({
    chat_model_settings: { apiKey: 'SECRET-model' },
  });
});

test.each([
  { chat_model_settings: { x_url: 'anthropic', api_key: '***' } },
  { tools: [{ url: 'https://home.test/mcp?key=other', authToken: '***' }] },
  { tools: [{ url: 'https://home.test/mcp?key=***', authToken: '***', headers: { Host: 'away.test' } }] },
])('%j is refused', (body) => {
  expect(() => unmasked(body, STORED)).toThrow('no one secret');
});

test("entries that look alike keep their own secrets, and never get each other's", () => {
  const tools = ['one', 'two'].map((tenant) => ({
    url: `https://home.test/?tenant=${tenant}`,
    authToken: tenant,
  }));
  const shown: any = masked({ tools });
  expect(unmasked(shown, { tools })).toEqual({ tools });
  expect(() => unmasked({ tools: shown.tools.slice(1) }, { tools })).toThrow('no one secret');

  const named = tools.map((tool) => ({ ...tool, name: tool.authToken }));
  const second = { ...(masked({ tools: named }) as any).tools[1], timeout: 5 };
  expect(unmasked({ tools: [second] }, { tools: named })).toEqual({ tools: [{ ...named[1], timeout: 5 }] });
});

test("a secret under a misspelt key is hidden, and a webhook's parameters are not", () => {
  const webhooks = [{ parameters: { properties: { api_key: { type: 'string' } } } }];
  expect(masked({ llm_api_key: 'x', max_llm_tokens: 5, webhooks })).toEqual({
    llm_api_key: '***',
    max_llm_tokens: 5,
    webhooks,
  });
});

test.each([
  ['/services/T0/B0/***', 'aB3dE6gH9jK2mN5pQ8sT1vW4'],
  ['/services/T0/B0/***', 'aBcdEfgHijKlmNopQrsTuvWx'],
  ['/***/sendMessage', 'bot123456:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw'],
  ['/webhook/***/v1beta1', '6a1c9e0e-3f57-4a0b-8a57-c2f0f6f4b1de'],
  ['/mcp?***', 'hunter2x'],
  ['/mcp?***', 'c2VjcmV0LXNlY3JldC1zZQ=='],
])('the secret in %s is masked, blanked, and kept only for the same address', (shape, secret) => {
  const at = (host: string, part: string) => ({
    tools: [{ url: `https://${host}${shape.replace('***', part)}` }],
  });
  const [stored, shown] = [at('home.test', secret), at('home.test', '***')];
  expect([masked(stored), unmasked(shown, stored)]).toEqual([shown, stored]);
  expect(() => unmasked(at('other.test', '***'), stored)).toThrow('no one secret');
  expect(secretsOfEndpoint({ url: stored.tools[0]!.url, headers: {} })).toContain(secret);
});

test('a short code in a path is masked, and ordinary paths are not', () => {
  const shown = (url: string) => (masked({ webhooks: [{ url }] }) as any).webhooks[0].url;
  expect(shown('https://home.test/hooks/catch/3bx9f2k/')).toBe('https://home.test/hooks/catch/***/');
  for (const path of [
    '/api/v1/mcp',
    '/oauth2/v1beta1/sse',
    '/openai/deployments/gpt-4o/book-a-table-for-tonight',
  ])
    expect(shown(`https://home.test${path}`)).toBe(`https://home.test${path}`);
});
