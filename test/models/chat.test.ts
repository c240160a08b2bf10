import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LLMock } from '@copilotkit/aimock';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { officialServer } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serveWebhook } from '../support/webhook.ts';
import { checkRequest } from './strict.ts';
import { CHOICES, KEY } from './support.ts';

const mock = new LLMock({ port: 0 });
mock.on({ hasToolResult: true }, { content: 'A table for **five** is booked.' });
mock.on(
  { userMessage: 'Book' },
  {
    toolCalls: [
      { name: 'everything__get-sum', arguments: { a: 2, b: 3 } },
      { name: 'webhook__book_table', arguments: { day: 'Friday' } },
    ],
  },
);
beforeAll(() => mock.start());
afterAll(() => mock.stop());

/** Each provider's variables for its address and its key. */
const VARIABLES = {
  openai: ['OPENAI_BASE_URL', 'OPENAI_API_KEY'],
  azure: ['AZURE_OPENAI_ENDPOINT', 'AZURE_OPENAI_API_KEY'],
  anthropic: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY'],
  google: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'],
  groq: ['GROQ_BASE_URL', 'GROQ_API_KEY'],
  bedrock: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', 'AWS_BEARER_TOKEN_BEDROCK'],
  ollama: ['OLLAMA_HOST'],
  compatible: [undefined, 'COMPERE_LLM_API_KEY'],
};

it.each(Object.keys(VARIABLES))(
  '%s uses a real MCP server and a webhook in one turn',
  async (provider) => {
    const hook = await serveWebhook((response) => response.end('Table 12'));
    const front = await serveWebhook(async (response, { url }) => {
      const body = JSON.stringify(front.requests.at(-1).body);
      const answer = await fetch(mock.url + url, { method: 'POST', body });
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') });
      response.end(Buffer.from(await answer.arrayBuffer()));
    });
    const home = scratchFolder();
    const { name } = CHOICES[provider];
    const trusted = { require_approval: 'never' };
    const profile = {
      ...(provider === 'compatible'
        ? { llm_model: name, llm_base_url: `${front.url}/v1` }
        : { llm_model: `${provider}/${name}` }),
      tools: [
        { name: 'everything', command: process.execPath, args: [officialServer('everything')], ...trusted },
      ],
      webhooks: [
        {
          name: 'book_table',
          description: 'Books.',
          url: hook.url,
          parameters: [{ name: 'day' }],
          ...trusted,
        },
      ],
    };
    writeFileSync(join(home, 'config.yml'), JSON.stringify({ interactive_profiles: { default: profile } }));
    // Every provider has a key of its own here, and may be sent only that one.
    const env = { PATH: process.env.PATH, COMPERE_HOME: home, AWS_REGION: 'us-east-1' };
    for (const [each, [address, key]] of Object.entries(VARIABLES)) {
      if (address) env[address] = front.url;
      if (key) env[key] = `${KEY}-${each}`;
    }

    const chat = promisify(execFile)(process.execPath, [packageFile('dist/cli/main.js'), 'chat', '--json'], {
      env,
    });
    chat.child.stdin.end('Book a table for two and three more.\n');
    const events = (await chat).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const ofType = (wanted) => events.filter(({ type }) => type === wanted);

    expect(ofType('error')).toEqual([]);
    expect(
      ofType('tool_result')
        .map(({ tool, ok }) => `${tool} ${ok}`)
        .sort(),
    ).toEqual(['everything/get-sum true', 'webhook/book_table true']);
    expect(ofType('say').at(-1).text).toBe('A table for five is booked.');
    expect(hook.requests).toMatchObject([{ body: { day: 'Friday' } }]);
    expect(front.requests).toHaveLength(2);
    for (const { path, headers, body } of front.requests) {
      checkRequest({ url: new URL(path, front.url), body });
      if (provider === 'azure') expect(path).toBe('/openai/v1/responses');
      expect(JSON.stringify(headers).match(new RegExp(`${KEY}-\\w+`, 'g'))).toEqual(
        provider === 'ollama' ? null : [`${KEY}-${provider}`],
      );
    }
    expect(JSON.stringify(front.requests[1].body)).toMatch(/sum of 2 and 3 is 5.*Table 12/);
  },
  60_000,
);
