import { expect, test } from 'vitest';
import { assemble } from '../../src/config/assemble.ts';
import { Field } from '../../src/config/field.ts';
import { readSettings } from '../../src/config/settings.ts';
import { refusalOf, VOICES } from './support.ts';

const env = {
  OPENAI_API_KEY: 'operator-key',
  COMPERE_LLM_API_KEY: 'operator-key',
  AZURE_API_KEY: 'operator-key',
};

async function fromNetwork(body: object) {
  const source = {
    label: 'The request',
    origin: 'network' as const,
    folder: '/',
    warn: () => {},
    variables: env,
  };
  const { servers, ...layer } = await readSettings(Field.root(body, source));
  return assemble('api', 'network', [{ ...layer, servers: servers?.map(({ value }) => value) }], {
    env,
    voices: VOICES,
  });
}

test('nothing is expanded, and every part knows where it came from', async () => {
  const entry = { name: 'a', url: 'https://a.test', api_key: '${OPENAI_API_KEY}' };
  const headers = { 'X-API-KEY': '${OPENAI_API_KEY}' };
  const agent = await fromNetwork({ base_url: 'https://llm.test', mcp_servers: [entry], tools: [entry] });
  expect(agent).toMatchObject({
    model: { origin: 'network' },
    servers: [{ origin: 'network', transport: { headers } }],
    webhooks: [{ origin: 'network', headers }],
  });
  expect(JSON.stringify(agent)).not.toContain('operator-key');
});

test("a provider that is only named gets the server's key, and a base URL never does", async () => {
  expect((await fromNetwork({ llm_name: 'gpt-4o' })).model).toMatchObject({
    provider: 'openai',
    origin: 'operator',
    apiKey: 'operator-key',
  });
  const { model } = await fromNetwork({
    provider: 'openai',
    llm_name: 'gpt-4o',
    base_url: 'https://llm.test',
  });
  expect(model).toMatchObject({ origin: 'network', baseUrl: 'https://llm.test', apiKey: undefined });
});

test.each([
  [
    { mcp_servers: [{ command: 'node' }] },
    'The request: mcp_servers[0].command cannot be given over the network',
  ],
  [{ mcp_servers: [{ url: 'https://a.test', envFile: '.env' }] }, 'does not go with "url"'],
  [{ llm_name: 'models/own.gguf' }, 'cannot be done over the network'],
  [{ llm_name: 'embedded/../own' }, 'cannot be done over the network'],
  [{ llm_name: 'claude-haiku-4-5' }, 'Set ANTHROPIC_API_KEY on the server, or use llm_model embedded'],
  [{ llm_name: 'llama3' }, 'or give llm_base_url'],
  [{ llm_name: 'openai/../files' }, 'in a way that no provider does'],
  [{ provider: 'azure', llm_name: 'x', base_url: 'https://llm.test' }, 'there is no key'],
])('refuses %j', async (body, message) => {
  expect(await refusalOf(fromNetwork(body))).toContain(message);
});
