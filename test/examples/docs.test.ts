import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { operationsInText } from '../../src/tools/operations.ts';
import { workspace } from '../config/support.ts';

const blocks = ['configuration', 'migrating', 'building-servers'].flatMap((page) =>
  [...readFileSync(packageFile(`docs/${page}.md`), 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms)].map(
    ([, language, text]) => ({ page, language, text: text! }),
  ),
);

const FLAGS = { interactive_profiles: 'config', conversationSettings: 'settings', mcpServers: 'mcpConfig' };
const configs = Object.entries(FLAGS).flatMap(([key, flag]) =>
  blocks.filter(({ text }) => text.includes(key)).map((block) => ({ ...block, flag })),
);

test.each(configs)('the $flag example in $page loads with no warning', async ({ text, flag }) => {
  const needed = ['OPENAI_API_KEY', 'GROQ_API_KEY', 'ORDERS_TOKEN', 'TEAM_TOKEN', 'BOOKING_KEY'];
  const { load, warnings } = workspace(
    { example: text },
    Object.fromEntries(needed.map((name) => [name, 'set'])),
  );
  const { servers, webhooks } = await load({ [flag]: 'example' });
  expect(['orders', 'time', 'team', 'book_table']).toContain([...servers, ...webhooks][0]?.name);
  expect(warnings).toEqual([]);
});

test('the server in building-servers shows a map', async () => {
  const { cwd } = workspace({ 'museum.mjs': blocks.find(({ language }) => language === 'js')!.text });
  symlinkSync(packageFile('node_modules'), join(cwd, 'node_modules'), 'junction');
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args: ['museum.mjs'], cwd }));
  const { content }: any = await client.callTool({ name: 'show_map', arguments: { floor: 2 } });
  expect(operationsInText(content[0].text)?.displays).toEqual([
    { operation: 'show_image', image_url: 'https://example.com/floor-2.png' },
  ]);
});
