import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { loadCases } from '../../src/config/eval-cases.ts';
import { createServer } from '../../src/index.ts';
import { operationsInText } from '../../src/tools/operations.ts';
import { workspace } from '../config/support.ts';

const blocks = readdirSync(packageFile('docs'))
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) =>
    [...readFileSync(packageFile(`docs/${page}`), 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms)].map(
      ([, language, text]) => ({ page, language, text: text! }),
    ),
  );
const blockWith = (words: string) => blocks.find(({ text }) => text.includes(words))!.text;

const FLAGS = { interactive_profiles: 'config', conversationSettings: 'settings', mcpServers: 'mcpConfig' };
const configs = blocks.flatMap(({ page, language, text }) => {
  const flag = Object.entries(FLAGS).find(([key]) => text.includes(key))?.[1];
  if (flag) return { page, flag, text };
  if (language !== 'yaml' || text.startsWith('cases:')) return [];
  // It is a part of a profile.
  return { page, flag: 'config', text: `interactive_profiles:\n  default:\n${text.replace(/^/gm, '    ')}` };
});

test.each(configs)('the $flag example in $page loads with no warning', async ({ text, flag }) => {
  const needed = ['OPENAI_API_KEY', 'GROQ_API_KEY', ...(text.match(/(?<=\$\{)\w+/g) ?? [])];
  const { load, warnings } = workspace(
    { example: text },
    Object.fromEntries(needed.map((name) => [name, 'set'])),
  );
  const profile = /interactive_profiles:\s+(\w+)/.exec(text)?.[1];
  expect(await load({ [flag]: 'example', profile })).not.toEqual(await load());
  expect(warnings).toEqual([]);
});

test('the cases in evals are read', async () => {
  const { context, warnings } = workspace({ 'cases.yml': blockWith('cases:') });
  expect([(await loadCases('cases.yml', context)).length, warnings]).toEqual([3, []]);
});

test('the program in embedding starts a session', async () => {
  const { env } = workspace();
  // As written, but on a free port and with no language model to load.
  const program = blockWith('createServer({')
    .replace(/import .*/, '')
    .replace('4747', '0, env');
  const withoutModel = program.replace(/(guide|members): \{/g, "$& mode: 'ttt',");
  const log = vi.fn();
  const run = new Function('createServer', 'env', 'console', `return (async () => {${withoutModel}})()`);
  await run(createServer, { ...process.env, ...env }, { log });
  expect(log.mock.calls).toEqual([[expect.stringContaining('/c/')]]);
}, 120_000);

test('the server in building-servers shows a map', async () => {
  const { cwd } = workspace({ 'museum.mjs': blockWith('serveStdio') });
  symlinkSync(packageFile('node_modules'), join(cwd, 'node_modules'), 'junction');
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args: ['museum.mjs'], cwd }));
  const { content }: any = await client.callTool({ name: 'show_map', arguments: { floor: 2 } });
  expect(operationsInText(content[0].text)?.displays).toEqual([
    { operation: 'show_image', image_url: 'https://example.com/floor-2.png' },
  ]);
});
