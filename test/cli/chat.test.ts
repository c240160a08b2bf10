import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { isAlive, officialServer, stdioMock } from '../support/mcp.ts';
import { obedientModel } from '../support/model-server.ts';
import { scratchFolder } from '../support/scratch.ts';

const lines = (...turns: unknown[]) =>
  turns.map((turn) => `${typeof turn === 'string' ? turn : JSON.stringify(turn)}\n`).join('');
const ofType = (events: any[], type: string) => events.filter((event) => event.type === type);

function mockServer(settings = {}) {
  const { entry, ...journal } = stdioMock();
  const { command, args } = entry.transport;
  return { flags: ['--tools', JSON.stringify([{ name: 'mock', command, args, ...settings }])], ...journal };
}

async function chat(flags: string[], input: string, env = {}) {
  return runCli(['chat', '--json', ...(await obedientModel()).flags, ...flags], { input, env });
}

test('works with the official everything, filesystem and memory servers at once', async () => {
  const folder = scratchFolder();
  const note = join(folder, 'note.txt');
  const server = (name: string, args: string[] = [], env = {}) => ({
    name,
    command: process.execPath,
    args: [officialServer(name), ...args],
    env,
    require_approval: 'never',
  });
  const tools = [
    server('everything'),
    server('filesystem', [folder]),
    server('memory', [], { MEMORY_FILE_PATH: join(folder, 'memory') }),
  ];
  const { code, events } = await chat(
    ['--tools', JSON.stringify(tools)],
    lines(
      ['sum', { a: 2, b: 3 }],
      ['write_file', { path: note, content: 'Tea at four' }],
      ['create_entities', { entities: [{ name: 'Kettle', entityType: 'thing', observations: [] }] }],
      ['read_graph'],
      ['image'],
    ),
  );
  expect(code).toBe(0);
  expect(events[0].tools).toEqual(
    expect.arrayContaining(['everything/echo', 'filesystem/read_text_file', 'memory/read_graph']),
  );
  expect(ofType(events, 'tool_result').map(({ ok }) => ok)).toEqual([true, true, true, true, true]);
  const replies = ofType(events, 'turn_end').map(({ text }) => text);
  expect(replies[0]).toBe('I got: The sum of 2 and 3 is 5.');
  expect(replies[3]).toContain('Kettle');
  expect(readFileSync(note, 'utf8')).toBe('Tea at four');
  expect(ofType(events, 'display')).toMatchObject([
    { operation: 'show_image', image_url: expect.stringMatching(/^data:image\/png/) },
  ]);
}, 60_000);

test('gives its events in order, takes CRLF and blank lines, and loads no model of its own', async () => {
  const cache = scratchFolder();
  const { events } = await chat([], '["get_video"]\r\n\r\n**Bye** now', { COMPERE_CACHE: cache });
  const types = events.map(({ type }) => type).filter((type, i, all) => type !== all[i - 1]);
  expect(types).toEqual([
    'ready',
    'tool_call',
    'tool_result',
    'display',
    'say',
    'turn_end',
    'say',
    'turn_end',
  ]);
  expect(events.slice(-2)).toEqual([
    { type: 'say', text: 'I got: Bye now' },
    { type: 'turn_end', text: 'I got: **Bye** now' },
  ]);
  expect(readdirSync(cache)).toEqual([]);
});

test('the next line answers a question, and the end of input declines one', async () => {
  const server = mockServer();
  const { code, events } = await chat(
    server.flags,
    lines(['count'], 'perhaps', 'yes', ['count'], 'no', ['ask'], 'yes', 'large', ['count']),
  );
  expect(code).toBe(0);
  expect(ofType(events, 'approval_request')[0]).toEqual({
    type: 'approval_request',
    id: ofType(events, 'tool_call')[0].id,
    tool: 'mock/count',
    arguments: {},
  });
  expect(ofType(events, 'input_request')[0]).toMatchObject({
    message: 'Which size?',
    schema: { type: 'object' },
  });
  expect(server.received('tools/call').map(({ name }) => name)).toEqual(['count', 'ask']);
  expect(events.at(-1).type).toBe('turn_end');
  expect(server.pids().filter(isAlive)).toEqual([]);
});

test('"always" holds in the next chat, until it is revoked', async () => {
  const { flags } = mockServer();
  const env = { COMPERE_HOME: scratchFolder() };
  const questions = async (input: string) =>
    ofType((await chat(flags, input, env)).events, 'approval_request').length;
  expect(await questions(lines(['count'], 'always'))).toBe(1);
  expect(await questions(lines(['count']))).toBe(0);
  expect((await runCli(['approvals', 'list', '--json'], { env })).events).toMatchObject([
    [{ tool: 'mock/count' }],
  ]);
  expect((await runCli(['approvals', 'revoke', 'mock/count'], { env })).code).toBe(0);
  expect(await questions(lines(['count']))).toBe(1);
}, 60_000);

test('goes on after a time-out, a crash and a dead server', async () => {
  const server = JSON.parse(mockServer({ timeout: 2, require_approval: 'never' }).flags[1]!);
  const tools = JSON.stringify([...server, { name: 'ghost', command: 'no-such-command' }]);
  const { code, events } = await chat(['--tools', tools], lines(['hang'], ['crash'], 'Still there?'));
  expect(code).toBe(0);
  expect(ofType(events, 'warning')[0].message).toContain('no-such-command');
  expect(ofType(events, 'tool_result')[1].error).toContain('Out of bikes');
  expect(ofType(events, 'turn_end').map(({ text }) => text)).toEqual([
    expect.stringContaining('timed out after 2 s'),
    'I got: The server exited with code 3. The outcome is unknown: the call may have run.',
    'I got: Still there?',
  ]);
});

test('SIGTERM in mid-call ends the chat and its servers', async () => {
  const server = mockServer({ require_approval: 'never' });
  const cli = startCli(['chat', '--json', ...(await obedientModel()).flags, ...server.flags]);
  cli.type('["hang"]');
  await eventually(() => expect(server.received('tools/call')).toHaveLength(1));
  cli.child.kill();
  expect(ofType((await cli.exited).events, 'tool_result')).toMatchObject([{ ok: false }]);
  expect(server.pids().filter(isAlive)).toEqual([]);
});

test('as text, the presenter is on stdout and nothing from a model can drive the terminal', async () => {
  const { flags } = await obedientModel();
  const { stdout } = await runCli(['chat', '--tools', '[]', ...flags], { input: 'Ring \u0007 it\n' });
  expect(stdout).toMatch(/^Maya: I got: Ring +it\n$/);
});

test.each([
  [['--tools', 'https://x.test/mcp'], '[{"url":"https://x.test/mcp"}]'],
  [['--llm-model', 'gpt-4o-mini'], 'OPENAI_API_KEY'],
  [['--colour'], 'unknown option'],
])('%j is bad usage, and stores nothing', async (flags, remedy) => {
  const home = join(scratchFolder(), 'home');
  const { code, stderr } = await runCli(['chat', ...flags], { env: { COMPERE_HOME: home } });
  expect([code, existsSync(home)]).toEqual([2, false]);
  expect(stderr).toContain(remedy);
});

test('says what a call will do, takes a yes in its own words, and warns of a claim with no call', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'todo.txt');
  const tools = [{ name: 'files', command: process.execPath, args: [officialServer('filesystem'), folder] }];
  const { events } = await chat(
    ['--tools', JSON.stringify(tools)],
    lines(['write_file', { path, content: 'milk' }], 'Yes, replace it', 'I deleted invoice 1041.'),
  );
  const said = ofType(events, 'say').map(({ text }) => text);
  expect(said.join(' ')).toContain('Replace all of todo.txt with one line?');
  expect(readFileSync(path, 'utf8')).toBe('milk');
  expect(ofType(events, 'warning').at(-1).message).toMatch(/^No successful call backs.*invoice 1041/);
});
