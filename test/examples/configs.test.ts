import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { LLMock } from '@copilotkit/aimock';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { workspace } from '../config/support.ts';
import { serveWebhook } from '../support/webhook.ts';

const example = (name: string) => packageFile(`examples/configs/${name}`);

/** An MCP server that answers only to its token. */
async function serveTickets() {
  const handle = toNodeHandler(
    createMcpHandler(() => {
      const server = new McpServer({ name: 'box-office', version: '1' });
      server.registerTool('prices', { description: 'Ticket prices.' }, () => ({
        content: [{ type: 'text', text: 'Nine.' }],
      }));
      return server;
    }),
  );
  const server = createServer((request, response) =>
    request.headers.authorization === 'Bearer tickets-token'
      ? handle(request, response)
      : response.writeHead(403).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as any).port}/mcp`;
}

/** Stands in for every provider. It makes one call, then answers. */
async function serveModel(tool: string, args: object) {
  const model = new LLMock({ port: 0 });
  model.on({ hasToolResult: true }, { content: 'Here you are.' });
  model.on({ hasToolResult: false }, (request: any) => {
    const { name } = request.tools
      .map((offered: any) => offered.function)
      .find(({ name }: any) => name.endsWith(tool));
    return { toolCalls: [{ name, arguments: JSON.stringify(args) }] };
  });
  await model.start();
  onTestFinished(() => model.stop());
  return model.url;
}

/** One turn through the real command, in which the model calls `tool`. */
async function chat(
  flags: (urls: { model: string; tickets: string }) => string[],
  tool: string,
  args = {},
  answer = '',
) {
  const [model, tickets] = await Promise.all([serveModel(tool.split('/')[1]!, args), serveTickets()]);
  const booking = await serveWebhook((response) => response.end('{"result": "Booked."}'));
  const { run } = workspace(
    {},
    {
      OPENAI_API_KEY: 'openai-key',
      OPENAI_BASE_URL: model,
      GEMINI_API_KEY: 'gemini-key',
      GOOGLE_GEMINI_BASE_URL: model,
      OLLAMA_HOST: model,
      TICKETS_URL: tickets,
      TICKETS_TOKEN: 'tickets-token',
      BOOKING_URL: booking.url,
      BOOKING_KEY: 'booking-key',
    },
  );
  const { code, events, stderr } = await run(
    ['chat', '--json', ...flags({ model, tickets })],
    `Please do.\n${answer}`,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });

  const of = (type: string) => events.filter((event) => event.type === type);
  expect([...of('warning'), ...of('error')]).toEqual([]);
  expect(of('tool_result')).toMatchObject([{ tool, ok: true }]);
  expect(of('approval_request')).toHaveLength(answer ? 1 : 0);
  expect(of('turn_end').at(-1).text).toContain('Here you are.');
  return { tools: of('ready')[0].tools.sort(), displays: of('display'), booked: booking.requests };
}

test('every example file is run below', () => {
  expect(readdirSync(example('')).sort()).toEqual(['config.yml', 'mcp.jsonc', 'settings.jsonc']);
});

test('no config: the demo video', async () => {
  const { tools, displays } = await chat(({ model }) => ['--llm-base-url', `${model}/v1`], 'video/get_video');
  expect(tools).toHaveLength(4);
  expect(displays).toMatchObject([{ operation: 'show_video' }]);
});

test("Mirako's flags", async () => {
  const flags = ({ tickets }: { tickets: string }) => [
    ...['--avatar', 'leo', '--voice', 'john', '--model', 'metis-2.5', '--llm-model', 'gemini-2.5-flash'],
    ...[
      '--instruction',
      'Sell tickets.',
      '--tools',
      JSON.stringify([{ url: tickets, authToken: 'tickets-token' }]),
    ],
  ];
  expect((await chat(flags, 'box-office/prices', {}, 'yes\n')).tools).toEqual(['box-office/prices']);
});

test('config.yml: default', async () => {
  const { tools, displays } = await chat(
    ({ model }) => ['--config', example('config.yml'), '--llm-base-url', `${model}/v1`],
    'calculator/calculate_margin',
    { revenue: 80, cost: 50 },
  );
  expect(tools).toEqual(['calculator/calculate_margin', 'calculator/forecast_revenue']);
  expect(displays).toMatchObject([{ message: expect.stringContaining('37.5%') }]);
});

test('config.yml: ollama', async () => {
  const { tools } = await chat(
    () => ['ollama', '--config', example('config.yml')],
    'video/get_video',
    {},
    'yes\n',
  );
  expect(tools).toEqual(['video/get_video']);
});

test.each([
  ['config.yml: museum', ['museum', '--config', example('config.yml')]],
  ['settings.jsonc', ['--settings', example('settings.jsonc')]],
])('%s', async (_, flags) => {
  const { tools, booked } = await chat(
    () => flags,
    'webhook/book_tour',
    { day: 'Friday', people: 2 },
    'yes\n',
  );
  expect(tools).toEqual(['tickets/prices', 'webhook/book_tour']);
  expect(booked).toMatchObject([
    { headers: { 'x-api-key': 'booking-key' }, body: { day: 'Friday', people: 2 } },
  ]);
});

test('mcp.jsonc', async () => {
  const { tools } = await chat(
    () => ['--mcp-config', example('mcp.jsonc'), '-l', 'gpt-4o-mini'],
    'video/get_video',
  );
  expect(tools).toEqual(expect.arrayContaining(['calculator/calculate_roi', 'video/get_video']));
});
