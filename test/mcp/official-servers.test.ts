import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import {
  callContext,
  callText,
  commandEntry,
  officialServer,
  serveEverything,
  testPool,
  toolNames,
  urlEntry,
} from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

const EVERYTHING = {
  stdio: async () => commandEntry(process.execPath, [officialServer('everything')]),
  sse: async () => urlEntry((await serveEverything('sse')).origin),
  'streamable-http': async () => urlEntry(`${(await serveEverything('streamableHttp')).origin}/mcp`),
};

test.for(Object.entries(EVERYTHING))('the everything server works over %s', async ([transport, start]) => {
  const { connect, warnings } = await testPool();
  const source = await connect(await start());
  const call = (tool: string, args = {}) => source.call(tool, args, callContext());
  expect(source.facts).toMatchObject({ transport, revision: '2025-11-25' });
  expect(source.instructions).toBeTruthy();
  expect(await callText(source, 'get-sum', { a: 2, b: 3 })).toBe('The sum of 2 and 3 is 5.');
  expect((await call('get-structured-content', { location: 'Chicago' })).structured).toMatchObject({
    temperature: 36,
  });
  expect((await call('get-tiny-image')).content).toContainEqual(
    expect.objectContaining({ mediaType: 'image/png' }),
  );

  const progress = vi.fn();
  await callText(source, 'trigger-long-running-operation', { duration: 0.1, steps: 2 }, { progress });
  expect(progress).toHaveBeenCalledWith({ progress: 1, total: 2 });

  const { uri } = JSON.parse((await callText(source, 'list_resources')).split('\n')[0]!);
  expect(await callText(source, 'read_resource', { uri })).toMatch(/\w/);

  expect(await toolNames(source)).not.toContain('simulate-research-query');
  const ask = async () => ({ action: 'accept', content: { name: 'Ann' } });
  expect(
    JSON.stringify(await source.call('trigger-elicitation-request', {}, callContext({ ask }))),
  ).toContain('Ann');
  expect(warnings.filter((warning) => !warning.includes('not MCP'))).toEqual([]);
});

test('a call to the everything server fails when the server is killed', async () => {
  const { child, origin } = await serveEverything('streamableHttp');
  const source = await (await testPool()).connect(urlEntry(`${origin}/mcp`));
  const progress = () => child.kill('SIGKILL');
  const call = callText(source, 'trigger-long-running-operation', { duration: 60, steps: 600 }, { progress });
  await expect(call).rejects.toThrow(/outcome is unknown/);
});

test('the filesystem server works', async () => {
  const folder = realpathSync(scratchFolder());
  const source = await (await testPool()).connect(
    commandEntry(process.execPath, [officialServer('filesystem'), folder]),
  );
  const path = join(folder, 'note.txt');
  await callText(source, 'write_file', { path, content: 'Opens at nine' });
  expect(await callText(source, 'read_text_file', { path })).toBe('Opens at nine');
  expect((await source.call('read_text_file', { path: `${path}.gone` }, callContext())).ok).toBe(false);
});

test('the memory server works', async () => {
  const env = { MEMORY_FILE_PATH: join(scratchFolder(), 'memory.jsonl') };
  const source = await (await testPool()).connect(
    commandEntry(process.execPath, [officialServer('memory')], { env }),
  );
  await callText(source, 'create_entities', {
    entities: [{ name: 'Ann', entityType: 'visitor', observations: ['Likes maps'] }],
  });
  expect(await callText(source, 'search_nodes', { query: 'maps' })).toContain('Ann');
});
